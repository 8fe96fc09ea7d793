"""Which effects a change to an item sends through the outbox."""

from headrace.model.item import Item
from headrace.model.settings import Config

PUSH = "push"
PROJECT = "project"


def effects_of(before: Item | None, after: Item, config: Config) -> list[str]:
    if after.product not in config.products:
        return []
    newly_pushable = pushable(after) and not (before and pushable(before) and before.head == after.head)
    return [PUSH] if newly_pushable else []


def pushable(item: Item) -> bool:
    """A pack stays off the forge until it is applied, because a changed CI file would run there with secrets."""
    return item.head not in (None, item.pushed) and (not item.pack or item.approved == item.head)
