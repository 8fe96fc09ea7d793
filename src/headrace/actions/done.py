"""What an action really did."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Done:
    subject: str
    code: str
    detail: str
    changed: bool = True


def unchanged(subject: str, code: str, detail: str) -> Done:
    return Done(subject, code, f"nothing changed: {detail}", changed=False)
