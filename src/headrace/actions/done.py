"""What an action really did."""

from dataclasses import dataclass

from headrace.model.item import Item


@dataclass(frozen=True)
class Done:
    subject: str
    code: str
    detail: str
    changed: bool = True


def unchanged(subject: str, code: str, detail: str) -> Done:
    return Done(subject, code, f"nothing changed: {detail}", changed=False)


def too_late(item: Item) -> Done:
    return unchanged(item.subject, item.state, f"it is {item.where}")
