"""The reader on big roadmaps of several shapes, in CPU seconds."""

from collections.abc import Callable, Iterator
from functools import partial
from time import process_time

from benchmarks.figures import Figure
from headrace.roadmap import follow, read, tick

MILESTONES = 10_000
SHAPES: dict[str, Callable[[int], str]] = {
    "Bullets": lambda n: f"- [ ] Add report number {n} to the dashboard",
    "One numbered list": lambda n: f"{n + 1}. [ ] Add report number {n} to the dashboard",
    "Phases of 2,500": lambda n: f"## Phase {n // 2500}\n" * (n % 2500 == 0) + f"- [ ] Usage report number {n}",
    "Nested, with markup": lambda n: (
        f"## v0.{n // 50}\n" * (n % 50 == 0)
        + "  " * (n % 5 > 0)
        + f"- [ ] **Report {n}**: show `usage` by [team](docs/teams.md)"
    ),
}


def measure(share: float) -> Iterator[Figure]:
    """There is one sample of each, whatever the share."""
    for name, line in SHAPES.items():
        data = "\n".join(["# Roadmap", *map(line, range(MILESTONES))]).encode()
        times = {"read": _seconds(partial(read, data))}
        old = [(milestone.key, milestone.title) for milestone in read(data).milestones]
        renamed = read(data.replace(b"# Roadmap", b"# Plan"))
        times["tick"] = _seconds(partial(tick, data, [old[-1][0]]))
        times["follow a rewording"] = _seconds(partial(follow, old, renamed))
        yield Figure(name, ", ".join(f"{what} {seconds:.2f} s" for what, seconds in times.items()))


def _seconds(action: Callable[[], object]) -> float:
    start = process_time()
    action()
    return process_time() - start
