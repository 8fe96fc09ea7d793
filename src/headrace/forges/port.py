"""The forge port: where a product's changes are judged by others, and land."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from headrace.git.port import Push


@dataclass(frozen=True)
class Landing:
    """A tested merge, and the base that it must land on."""

    branch: str
    head: str  # what was approved
    base: str
    base_commit: str
    commit: str  # the merge of the two, which passed the checks
    message: str


@dataclass(frozen=True)
class Landed:
    outcome: Push
    commit: str | None = None  # what the base now has; another than the tested one after a squash
    detail: str = ""


class Light(StrEnum):
    GREEN = "green"
    PENDING = "pending"
    RED = "red"


@dataclass(frozen=True)
class Signal:
    light: Light
    detail: str = ""  # what is awaited, by name, or a red check's log


class Forge(Protocol):
    """Every call raises `Unreachable` in an outage."""

    @property
    def ticks_in_merge(self) -> bool:
        """Whether a roadmap's tick can be part of the tested merge commit."""

    def checks(self, base: str, head: str) -> Signal:
        """The forge's own checks on `head`."""

    def clearance(self, landing: Landing) -> Signal:
        """Whether the base's protection is met. headrace judges this itself, as an owner's token may not be stopped."""

    def land(self, landing: Landing) -> Landed:
        """Land it, at most once: called again after a crash, this finds out what happened and finishes it."""
