"""Commands at the gate."""

import click

from headrace.actions import gate as actions
from headrace.cli.frame import ITEM, ITEM_AT_HEAD, common_options, factory
from headrace.cli.output import emit, emit_done, say, table
from headrace.reports import gate as reports

DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@click.command()
@common_options
def gate() -> None:
    """The changes that wait for your word, in landing order."""
    items = reports.at_the_gate(factory())
    rows = ((item.id, item.product, item.state, (item.head or "")[:12], item.title) for item in items)
    emit(items, lambda: table(("item", "product", "state", "head", "title"), rows, "Nothing is at the gate."))


@click.command()
@click.argument("number", metavar="ITEM", type=ITEM)
@common_options
def diff(number: int) -> None:
    """What an item changes."""
    context = factory()
    item = context.store.items.get(number)
    patch = reports.diff(context, item)
    emit({"item": item.id, "head": item.head, "diff": patch}, lambda: say_patch(patch))


def say_patch(patch: str) -> None:
    for line in patch.removesuffix("\n").split("\n"):
        say(line.removesuffix("\r"), fg=DIFF_COLOURS.get(line[:1]), bold=line.startswith("diff "))


@click.command()
@click.argument("numbers", metavar="ITEM...", type=ITEM, nargs=-1, required=True)
@common_options
def order(numbers: tuple[int, ...]) -> None:
    """Set the order in which items land. It never delays a build.

    \b
    Example:
      headrace order 14 12 13
    """
    emit_done(actions.order(factory(), numbers))


@click.command()
@click.argument("words", metavar="ITEM[@SHA]...", type=ITEM_AT_HEAD, nargs=-1, required=True)
@common_options
def approve(words: tuple[tuple[int, str | None], ...]) -> None:
    """Let changes land.

    An approval names a commit. Give the one that you read, and a newer head is refused.

    \b
    Examples:
      headrace approve 12 13
      headrace approve 12@3f9c2ab
    """
    emit_done(actions.approve(factory(), words))


@click.command()
@click.argument("number", metavar="ITEM", type=ITEM)
@click.option("--reason", required=True, metavar="TEXT", help="What the agent should change.")
@common_options
def reject(number: int, reason: str) -> None:
    """Send a change back to its agent.

    \b
    Example:
      headrace reject 12 --reason "Keep the old flag working"
    """
    emit_done(actions.reject(factory(), number, reason))
