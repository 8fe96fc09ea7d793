"""Writes the reference part of docs/commands.md from the commands themselves: `./dev docs`."""

import inspect
import re
from pathlib import Path

import click

from headrace.cli import SECTIONS, headrace

PAGE = Path(__file__).parents[2] / "docs/commands.md"
MARK = "<!-- The rest of this page is written by `./dev docs`. -->\n"
EVERYWHERE = {"--json", "--config", "--help"}
RANGE = re.compile(r"  \[\S*x[<>]\S*\]")


def page():
    root, parts = click.Context(headrace), [PAGE.read_text().partition(MARK)[0] + MARK]
    for title, names in SECTIONS.items():
        parts.append(f"## {title}\n")
        parts += [
            entry(path, command) for name in names for path, command in leaves(name, headrace.get_command(root, name))
        ]
    return "\n".join(parts)


def leaves(path, command):
    if not isinstance(command, click.Group) or command.invoke_without_command:
        yield path, command
    for name, beneath in getattr(command, "commands", {}).items():
        yield from leaves(f"{path} {name}", beneath)


def entry(path, command):
    context = click.Context(command)
    arguments = [
        piece for each in command.params if isinstance(each, click.Argument) for piece in each.get_usage_pieces(context)
    ]
    words, _, examples = inspect.cleandoc(command.help).partition("\b\n")
    flags = [each for each in command.params if isinstance(each, click.Option) and not EVERYWHERE & set(each.opts)]
    options = [each.get_help_record(context) for each in flags]
    lines = [f"### `{' '.join([path, *arguments])}`", "", " ".join(words.split()), ""]
    if any(options):
        lines += [*(f"- `{flag}`: {RANGE.sub('', meaning)}" for flag, meaning in filter(None, options)), ""]
    if shown := [line.strip() for line in examples.splitlines() if line.strip().startswith("headrace")]:
        lines += ["```text", *shown, "```", ""]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page())
