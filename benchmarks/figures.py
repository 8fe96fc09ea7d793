"""Figures, their targets, and the unit of time that travels between machines: one start of bare Python."""

import math
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    measure: str
    figure: str
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        verdict = {None: "", True: "met", False: "**missed**"}[self.met]
        return f"| {self.measure} | {self.figure} | {self.target} | {verdict} |"


def under(measure: str, value: float, limit: float | None, unit: str, aside: str = "") -> Figure:
    figure = (f"{value:.3g}" if value < 1000 else f"{value:,.0f}") + unit + (f" ({aside})" if aside else "")
    return Figure(measure, figure) if limit is None else Figure(measure, figure, f"under {limit:g}", value < limit)


def in_starts(measure: str, seconds: float, start: float, limit: float | None = None) -> Figure:
    return under(measure, seconds / start, limit, " starts", f"{seconds * 1000:.0f} ms")


def the_start(seconds: float) -> Figure:
    return Figure("A start of bare Python", f"{seconds * 1000:.1f} ms")


def percentile(samples: Sequence[float], rank: int) -> float:
    return sorted(samples)[math.ceil(len(samples) * rank / 100) - 1]


def timed(argv: Sequence[object]) -> float:
    began = time.perf_counter()
    subprocess.run(list(map(str, argv)), stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def bare_start() -> float:
    """Taken between a measure's own samples, so that both see the same machine."""
    return timed([sys.executable, "-c", "pass"])
