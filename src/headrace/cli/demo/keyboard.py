"""A question on the terminal that holds nothing up, since its answer may as well come from the board."""

import os
import select
import sys
import termios

import click

ANSWERS = {b"": True, b"y": True, b"yes": True, b"n": False, b"no": False}


class Keyboard:
    def __init__(self) -> None:
        self._unanswered: str | None = None
        self._showing = False

    def agrees(self, question: str) -> bool | None:
        """None until a person has answered, so ask again."""
        if self._unanswered not in (None, question):
            termios.tcflush(sys.stdin, termios.TCIFLUSH)  # what was typed for that question must not answer this one
        if not self._showing:
            click.echo(f"{question} [Y/n]: ", nl=False)
        self._unanswered, self._showing = question, True
        if not select.select([sys.stdin], [], [], 0)[0]:
            return None
        typed = os.read(sys.stdin.fileno(), 1024)  # a terminal gives one line, where `sys.stdin` would read ahead
        if not typed:
            raise click.Abort
        self._unanswered, self._showing = None, False
        return ANSWERS.get(typed.strip().lower())

    def make_room(self) -> None:
        """Takes the question off the screen until it is asked again."""
        if self._showing:
            click.echo("\r\x1b[K", nl=False)
        self._showing = False
