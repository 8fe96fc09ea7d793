"""What a trial's runs prove."""

from collections.abc import Sequence
from enum import Enum, auto
from hashlib import sha256

from headrace.model.run import Run
from headrace.model.settings import Product, Team
from headrace.model.sighting import Exit

RED_RUNS = 2  # one red run may be a flake
LOST_RUNS = 5
FAILURES = (Exit.FAILED, Exit.SETUP_FAILED, Exit.TIMED_OUT, Exit.LOG_FULL)


class Proof(Enum):
    OPEN = auto()  # it needs another run
    GREEN = auto()
    RED = auto()


def proof(runs: Sequence[Run]) -> Proof:
    if any(run.exit is Exit.OK for run in runs):
        return Proof.GREEN
    # A check that kills its own supervisor every time must not be run for ever.
    lost = sum(run.exit is Exit.LOST for run in runs)
    return Proof.RED if len(red_runs(runs)) >= RED_RUNS or lost >= LOST_RUNS else Proof.OPEN


def red_runs(runs: Sequence[Run]) -> list[Run]:
    return [run for run in runs if run.exit in FAILURES]


def recipe(product: Product, team: Team | None) -> str:
    surroundings = (team.env, team.sandbox) if team else ((), False)
    terms = (product.setup, product.checks, product.copy, product.protected, surroundings)
    return sha256(repr(terms).encode()).hexdigest()[:16]
