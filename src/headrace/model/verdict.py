"""What a rule decides: a move, or a wait with its reason."""

import shlex
from dataclasses import dataclass, field, replace
from enum import StrEnum

from headrace.model.item import Changes
from headrace.model.note import Note


class Kind(StrEnum):
    """The kinds of thing that wait for a person, in the order in which the inbox shows them."""

    FAULT = "fault"
    DECISION = "decision"
    PERMISSION = "permission"
    PARKED = "parked"
    APPROVAL = "approval"
    PACK = "pack"
    GATED = "gated"
    PROPOSAL = "proposal"
    DEPLOY = "deploy"
    OVERDUE = "overdue"


@dataclass(frozen=True)
class Wait:
    code: str
    detail: str
    command: str | None = None  # what would move it
    kind: Kind | None = None  # set where only a person can
    logged: bool = field(default=False, compare=False)  # another line of the journal says it already


@dataclass(frozen=True)
class Move:
    to: str | None  # None changes the item where it stands
    code: str  # empty for bookkeeping, which the journal leaves out
    detail: str = ""
    changes: Changes = field(default_factory=lambda: Changes())
    notes: tuple[Note, ...] = ()
    by_hand: bool = False  # one of a person's exits, which every state has

    def also(self, changes: Changes) -> "Move":
        return replace(self, changes={**changes, **self.changes})


Verdict = Move | Wait


def amend(changes: Changes) -> Move:
    return Move(None, "", changes=changes)


def command(*words: object) -> str:
    """A command line that is safe to paste, whatever the words hold."""
    return shlex.join(["headrace", *map(str, words)])
