"""The demo's person, and its narration of the journal."""

from dataclasses import dataclass, field

import click

from headrace.actions import gate
from headrace.cli.demo.agent import SOLUTIONS
from headrace.cli.output import say
from headrace.cli.patches import say_patch
from headrace.context import Context
from headrace.model.item import Item
from headrace.model.records import Entry
from headrace.model.refusal import Refusal
from headrace.model.workflow import CANCELLED, DONE, FAILED, GATE, PICKED_UP, READY, covers
from headrace.reports.gate import diff
from headrace.reports.lines import line

LOOK_EVERY = 0.05
PATIENCE = 120.0  # seconds with nothing in the journal, and nothing to ask


@dataclass
class Story:
    context: Context
    asks: bool  # a person is at the terminal
    quiet: bool = False
    finished: list[int] = field(default_factory=list)
    landed: list[int] = field(default_factory=list)
    _seen: int = 0
    _ordered: bool = False

    def tell(self) -> None:
        """Until every milestone that may be built has come to an end."""
        clock = self.context.clock
        heard_at = clock.awake()
        while True:
            items = self.context.store.items.everything()
            if self._narrate() | self._act(items):
                heard_at = clock.awake()
            if len(items) >= len(SOLUTIONS) and all(item.finished for item in items):
                return
            stuck = next((item for item in items if covers(FAILED, item.state)), None)
            if stuck or clock.awake() - heard_at > PATIENCE:
                cause = stuck.detail if stuck else "nothing moves"
                look = f"headrace --config {self.context.config.path} doctor"
                raise Refusal("demo-stuck", f"The demo cannot go on: {cause}. Try `{look}`.")
            clock.sleep(LOOK_EVERY)

    def say(self, text: str = "", **style: object) -> None:
        if not self.quiet:
            say(text, err=False, **style)

    def _act(self, items: list[Item]) -> bool:
        if len(items) < len(SOLUTIONS):
            return False
        if not self._ordered:
            self._ordered = True
            numbers = [item.id for item in items]
            gate.order(self.context, numbers)
            self.say(f"$ headrace order {' '.join(map(str, numbers))}", bold=True)
        waiting = [item for item in items if item.state == GATE and item.id in self.finished]
        if waiting:
            self._review(min(waiting, key=lambda item: item.since))
        return bool(waiting)

    def _review(self, item: Item) -> None:
        if self.asks:
            say_patch(diff(self.context, item))
            if not click.confirm(f"Approve item {item.id}, {item.title}?", default=True):
                raise Refusal(
                    "declined", f"Then it waits at the gate. The factory is in {self.context.config.path.parent}."
                )
        if self.context.store.items.get(item.id).state == GATE:  # or it was settled on the board meanwhile
            done = gate.approve(self.context, [(item.id, item.head)])[0]
            self.say(f"$ headrace approve {item.id}", bold=True)
            if ", but " in done.detail:
                self.say(f"  item {item.id} is approved, but {done.detail.partition(', but ')[2]}", dim=True)

    def _narrate(self) -> bool:
        entries = self.context.store.journal.after(self._seen)
        for entry in entries:
            self._seen = entry.id
            if told := self._words(entry):
                self.say(f"  {told[0]}", fg=told[1])
        return bool(entries)

    def _words(self, entry: Entry) -> tuple[str, str | None] | None:
        item = f"item {entry.item}"
        if entry.event == "roadmap-skip":
            return line(entry), "yellow"
        if entry.event == "filed":
            return f"{item} is filed from the roadmap: {entry.detail}", None
        if entry.event != "transition" or entry.item is None:
            return None
        if entry.entered == READY and entry.code == "checks-failed":
            return f"{item} is red, and goes back to its agent with the log", "red"
        if entry.entered == GATE:
            self.finished.append(entry.item)
            return f"{item} is green, and waits at the gate", "green"
        if entry.entered == DONE:
            self.landed.append(entry.item)
            return f"{item} has landed as {entry.detail[:7]}, tested on the base that it landed on", "cyan"
        words = {PICKED_UP: f"{item} has an agent, in a workspace of its own", CANCELLED: f"{item} is cancelled"}
        return (words[entry.entered], None) if entry.entered in words else None
