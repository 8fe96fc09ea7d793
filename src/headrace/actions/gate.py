"""A person's word at the gate."""

from collections.abc import Sequence
from itertools import pairwise

from headrace.actions.done import Done, unchanged
from headrace.actions.steering import refuse_cycle
from headrace.context import Context
from headrace.model.admission import checked_text
from headrace.model.gate import not_landable
from headrace.model.item import Item
from headrace.model.note import Note, NoteKind
from headrace.model.order import predecessors
from headrace.model.refusal import Refusal
from headrace.model.setbacks import send_back
from headrace.model.verdict import Move, Wait, amend, command
from headrace.model.workflow import APPROVED, GATE


def approve(context: Context, words: Sequence[tuple[int, str | None]], *, packs: bool = False) -> list[Done]:
    """Each word is an item, and the head that the person saw if they name one. `packs` is `pack apply`."""
    with context.store.transaction():
        return [_approve(context, context.store.items.get(number), head, packs) for number, head in words]


def _approve(context: Context, item: Item, seen: str | None, packs: bool) -> Done:
    at_gate(item)
    head = item.head or ""
    if seen is not None and not head.startswith(seen.lower()):
        mend = f"Read `{command('diff', item.id)}`, then approve that."
        raise Refusal("stale-approval", f"The head of item {item.id} is {head[:12]}, not {seen}. {mend}")
    if item.state == APPROVED:
        return unchanged(item.subject, "approved", f"{head} is approved already")
    if item.pack and not packs:
        mend = f"Read `{command('pack', 'show', item.id)}`, then use `{command('pack', 'apply', item.id)}`."
        raise Refusal("protected-path", f"Item {item.id} changes protected paths: {', '.join(item.pack)}. {mend}")
    item = context.move(item, Move(APPROVED, "approved", head, {"approved": head, "seen": head}))
    wait = not_landable(item, context.store.floor())
    return Done(
        item.subject, "approved", f"approved {head}" + (f", but {wait.detail}" if isinstance(wait, Wait) else "")
    )


def reject(context: Context, number: int, reason: str, seen: str | None = None) -> Done:
    note = Note(NoteKind.REJECTION, checked_text(reason, "reason"))
    with context.store.transaction():
        item = at_gate(context.store.items.get(number))
        move = send_back(item, "rejected", note.text, note, context.store.floor())
        context.move(item, move.also({"seen": seen or item.head}))
    return Done(item.subject, "rejected", "sent back to its agent, at no charge")


def order(context: Context, numbers: Sequence[int]) -> Done:
    """These land in this order. It replaces what was said of them among themselves, and keeps all else."""
    if twice := next((number for number in numbers if numbers.count(number) > 1), None):
        circle = numbers[numbers.index(twice) :]
        named = " waits for ".join(map(str, reversed(circle[: circle.index(twice, 1) + 1])))
        raise Refusal("cycle", f"That would make a cycle: {named}. Name each item once.")
    with context.store.transaction():
        items = [item for item in map(context.store.items.get, numbers) if not item.finished]
        if len(items) < 2:
            return unchanged("gate", "ordered", "an order needs two items that are not finished")
        known, changed = context.store.floor().items, False
        ahead = {later.id: (earlier.id,) for earlier, later in pairwise(items)}
        for item in items:
            behind = (*(other for other in predecessors(item, known) if other not in numbers), *ahead.get(item.id, ()))
            if item.landing and item.id in ahead:
                raise Refusal("already-landing", f"Item {item.id} is already landing, so it can only come first.")
            if behind != item.behind:
                context.move(item, amend({"behind": behind}))
                changed = True
        refuse_cycle(context)
        said = ", then ".join(item.subject for item in items)
        if not changed:
            return unchanged("gate", "ordered", f"the order is {said} already")
        context.store.journal.write("ordered", "gate", "order", context.actor, said)
    return Done("gate", "ordered", f"they land as {said}")


def at_gate(item: Item) -> Item:
    if item.state not in (GATE, APPROVED):
        mend = f"`{command('why', item.id)}` says what it waits for."
        raise Refusal("not-at-gate", f"Item {item.id} is {item.state}, not at the gate. {mend}")
    return item
