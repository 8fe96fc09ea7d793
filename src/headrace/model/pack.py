"""An apply pack's evidence: what was tried on fresh clones, and what came of it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Exhibit:
    name: str  # such as "checks before"
    commit: str
    passed: bool
    run: str
    output: str  # the end of its log, which outlives the log itself


@dataclass(frozen=True)
class Evidence:
    head: str
    base: str
    exhibits: tuple[Exhibit, ...]
