"""What a person pushes to an item's branch is kept, and is checked and approved like any other commit."""

from headrace.context import Context
from headrace.context.branches import joined, their_commits
from headrace.git.port import Conflict
from headrace.jobs.conflicts import conflict_note, to_resolve
from headrace.model.floor import Floor
from headrace.model.item import Item
from headrace.model.verdict import Move
from headrace.model.workflow import APPROVED, CHECKING


def new_commits(context: Context, item: Item, floor: Floor) -> Move | None:
    theirs = their_commits(context, item)
    if theirs is None:
        return None
    changes = joined(context, item, theirs)
    if isinstance(changes, Conflict):
        detail = f"it conflicts with commits that were pushed to {item.branch}"
        return to_resolve(context, item, conflict_note(theirs, changes), detail, floor)
    code = "stale-approval" if item.state == APPROVED else "new-commits"
    return Move(
        None if item.state == CHECKING else CHECKING, code, f"{item.branch} has new commits", {**changes, "run": None}
    )
