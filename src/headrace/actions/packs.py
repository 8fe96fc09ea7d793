"""A person's hand on an apply pack."""

from headrace.actions.done import Done
from headrace.actions.gate import approve
from headrace.context import Context
from headrace.reports.packs import a_pack


def apply(context: Context, number: int, seen: str | None = None) -> Done:
    with context.store.transaction():
        a_pack(context.store.items.get(number))
        return approve(context, [(number, seen)], packs=True)[0]
