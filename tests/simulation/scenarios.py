"""What a simulation is made of: a factory, a length of time, and the odds of each kind of trouble."""

import random
from dataclasses import dataclass

from headrace.model.times import DAY, HOUR, MINUTE


@dataclass(frozen=True)
class Scenario:
    name: str
    seed: int
    length: float  # of the intake and the trouble. After it, the queue must drain
    products: int
    milestones: int  # in each roadmap at first
    scanners: int
    backlog: int
    fleet_backlog: int
    visits_every: float
    news_every: float  # on average: a new milestone, finding or request
    grain: float  # what falls due within this time happens together
    nap: float  # the longest jump of the clock
    nodes: int = 1
    teams: tuple[str, ...] = ("dev", "ops")
    # On average, between passes. None is never.
    mishaps_every: float | None = None
    whims_every: float | None = None
    # At each seam of a pass.
    crash: float = 0.0
    whim: float = 0.0
    mishap: float = 0.0
    overlap: float = 0.0


def calm(seed):
    """A quarter of a year, in which only the agents give trouble."""
    return Scenario(
        "calm",
        seed,
        length=90 * DAY,
        products=23,
        milestones=3,
        scanners=4,
        backlog=3,
        fleet_backlog=20,
        visits_every=DAY,
        news_every=DAY,
        grain=HOUR,
        nap=8 * HOUR,
        teams=("dev", "ops", "eyes"),
    )


def storm(seed):
    """A few hours in which anything may go wrong. Each seed has its own mix, so that rare troubles get their turn."""
    draw = random.Random(f"storm {seed}").choice
    return Scenario(
        "storm",
        seed,
        length=3 * HOUR,
        products=draw((1, 2)),
        milestones=3,
        scanners=draw((0, 1)),
        backlog=draw((2, 3)),
        fleet_backlog=4,
        visits_every=20 * MINUTE,
        news_every=HOUR,
        grain=10 * MINUTE,
        nap=8 * HOUR,
        teams=draw((("dev",), ("dev", "ops"), ("dev", "eyes"), ("dev", "architect"))),
        mishaps_every=draw((10 * MINUTE, HOUR)),
        whims_every=draw((15 * MINUTE, HOUR)),
        crash=draw((0.0, 0.005, 0.03)),
        whim=draw((0.01, 0.05)),
        mishap=draw((0.0, 0.02)),
        overlap=draw((0.02, 0.2)),
    )


SCENARIOS = {"calm": calm, "storm": storm}
