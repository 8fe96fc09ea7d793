"""Times the reader on big roadmaps of several shapes.

    python benchmarks/roadmap.py [MILESTONES]

Times are CPU seconds, so that a busy machine changes them little.
"""

import sys
from collections.abc import Callable
from functools import partial
from time import process_time

from headrace.roadmap import follow, read, tick

SHAPES: dict[str, Callable[[int], str]] = {
    "bullets": lambda n: f"- [ ] Add report number {n} to the dashboard",
    "one numbered list": lambda n: f"{n + 1}. [ ] Add report number {n} to the dashboard",
    "phases of 2,500": lambda n: f"## Phase {n // 2500}\n" * (n % 2500 == 0) + f"- [ ] Usage report number {n}",
    "nested, with markup": lambda n: (
        f"## v0.{n // 50}\n" * (n % 50 == 0)
        + "  " * (n % 5 > 0)
        + f"- [ ] **Report {n}**: show `usage` by [team](docs/teams.md)"
    ),
}


def seconds(action: Callable[[], object]) -> str:
    start = process_time()
    action()
    return f"{process_time() - start:12.4f}"


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
    print(f"{f'{count:,} milestones':22}{'read':>12}{'read again':>12}{'tick':>12}{'follow':>12}")
    for name, line in SHAPES.items():
        data = "\n".join(["# Roadmap", *map(line, range(count))]).encode()
        times = [seconds(partial(read, data)), seconds(partial(read, data))]
        old = [(milestone.key, milestone.title) for milestone in read(data).milestones]
        renamed = read(data.replace(b"# Roadmap", b"# Plan"))
        times += [seconds(partial(tick, data, [old[-1][0]])), seconds(partial(follow, old, renamed))]
        print(f"{name:22}{''.join(times)}")


if __name__ == "__main__":
    main()
