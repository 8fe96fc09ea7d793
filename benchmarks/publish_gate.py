"""Scores the publish gate on labelled titles.

    python benchmarks/publish_gate.py TITLES.tsv [--part tuning|held-out|all] [--misses]

The file is tab-separated, with a header, and has the columns `text` and `label` (`gated` or `build`).
A title is held out when the first byte of its SHA-256 divides by three.
"""

import argparse
import csv
from hashlib import sha256
from pathlib import Path

from headrace.roadmap import is_gated
from headrace.roadmap.language import unreadable


def part_of(title: str) -> str:
    return "tuning" if sha256(title.encode()).digest()[0] % 3 else "held-out"


def report(name: str, titles: list[str]) -> None:
    gated = sum(bool(is_gated(title)) for title in titles)
    print(f"{name}: {gated} of {len(titles)} gated ({gated / max(len(titles), 1):.1%})")


def main() -> None:
    parser = argparse.ArgumentParser(description="Scores the publish gate on labelled titles.")
    parser.add_argument("titles", type=Path)
    parser.add_argument("--part", choices=["tuning", "held-out", "all"], default="tuning")
    parser.add_argument("--misses", action="store_true", help="list the titles that the gate gets wrong")
    options = parser.parse_args()
    with options.titles.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    rows = [row for row in rows if options.part in ("all", part_of(row["text"]))]
    outward = [row["text"] for row in rows if row["label"] == "gated"]
    build = [row["text"] for row in rows if row["label"] == "build"]
    readable = [title for title in build if not unreadable(title)]
    report("gated titles", outward)
    report("build titles in a language that it reads", readable)
    report("build titles in another language", [title for title in build if unreadable(title)])
    if options.misses:
        for title in outward:
            if not is_gated(title):
                print(f"let through: {title}")
        for title in readable:
            if words := is_gated(title):
                print(f"gated by {words!r}: {title}")


if __name__ == "__main__":
    main()
