"""The live view of `headrace up` on a terminal: the journal scrolls, and the floor stays beneath it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console, Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

from headrace.cli.output import plain
from headrace.cli.watching import JournalLines
from headrace.context import Context
from headrace.model.standing import waits_of
from headrace.model.times import spell

ROWS = 12
REDRAW_EVERY = 0.25
COLOURS = {
    "picked-up": "cyan",
    "checking": "cyan",
    "gate": "green",
    "approved": "green",
    "failed": "red",
    "parked": "red",
    "blocked": "yellow",
}


@contextmanager
def live_view(lines: JournalLines) -> Iterator[Callable[[Context], None]]:
    drawn_at = 0.0
    with Live(console=Console(highlight=False), auto_refresh=False, transient=True) as live:

        def on_step(context: Context) -> None:
            nonlocal drawn_at
            for text in lines.new(context):
                live.console.print(Text(plain(text), "dim"), no_wrap=True, overflow="ellipsis")
            if context.clock.awake() - drawn_at >= REDRAW_EVERY:
                drawn_at = context.clock.awake()
                live.update(_floor(context), refresh=True)

        yield on_step


def _floor(context: Context) -> Group:
    floor = context.store.floor()
    items = sorted(floor.unfinished, key=lambda item: floor.run_of(item) is None)
    table = Table(box=None, pad_edge=False, show_header=bool(items))
    for heading in ("item", "product", "state", "for", "waits", "title"):
        table.add_column(heading, no_wrap=True, max_width=50)
    for item in items[:ROWS]:
        state = Text(item.state, COLOURS.get(item.state.partition("/")[0], ""))
        waits = ", ".join(wait.code for wait in waits_of(item, floor))
        table.add_row(item.subject, item.product, state, spell(floor.now - item.since), waits, Text(plain(item.title)))
    more = f", {len(items) - ROWS} not shown" if len(items) > ROWS else ""
    return Group(Text(), table, Text(f"{len(floor.runs)} live runs, {len(items)} unfinished items{more}", "bold"))
