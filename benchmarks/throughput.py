"""Items a second through file, claim and finish, beside other durable queues. Every commit is synced to disk.

Each queue gets a process and an empty database. It files its items one commit at a time, and then works them off.
"""

import secrets
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from importlib import import_module, metadata
from multiprocessing import get_context
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.figures import Figure

ITEMS = 500
ROUNDS = 3
# Each peer, with how many times its speed headrace should reach.
ON_SQLITE = {"dbos": 3.0, "huey": None}
ON_POSTGRES = {"dbos": 1.5, "procrastinate": 1.5, "pgqueuer": None}


def measure(share: float) -> Iterator[Figure]:
    try:
        versions = {name: metadata.version(name) for name in ("headrace", *ON_SQLITE, *ON_POSTGRES)}
    except metadata.PackageNotFoundError as missing:
        raise SystemExit(f"{missing.name} is not installed. Run: pip install --editable '.[bench]'") from None
    import psycopg

    from tests.postgres import Cluster

    rounds = max(1, round(ROUNDS * share))
    with TemporaryDirectory(prefix="headrace-bench-") as scratch:
        yield from _compare("SQLite", ON_SQLITE, lambda: f"{scratch}/{secrets.token_hex(4)}", rounds, versions)
    with closing(Cluster(durable=True)) as cluster, psycopg.connect(cluster.url(), autocommit=True) as server:

        def database() -> str:
            name = f"bench_{secrets.token_hex(4)}"
            server.execute(f"CREATE DATABASE {name}")
            return cluster.url().partition("/postgres?")[0] + f"/{name}"

        yield from _compare(
            f"PostgreSQL {server.info.server_version // 10_000}", ON_POSTGRES, database, rounds, versions
        )


def _compare(
    store: str, peers: dict[str, float | None], empty: Callable[[], str], rounds: int, versions: dict[str, str]
) -> Iterator[Figure]:
    samples: dict[str, list[float]] = {name: [] for name in ("headrace", *peers)}
    for _ in range(rounds):
        for name, rates in samples.items():
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                rates.append(ITEMS / process.submit(partial(_seconds, name, empty())).result())
    ours = median(samples["headrace"])
    for name, rates in samples.items():
        measure = f"{store}: {name} {versions[name]}"
        figure = f"{median(rates):,.0f} a second ({min(rates):,.0f} to {max(rates):,.0f})"
        if name in peers:
            figure += f"; headrace is {ours / median(rates):.2f} times that"
        goal = peers.get(name)
        yield (
            Figure(measure, figure, f"{goal:g} times", ours / median(rates) >= goal)
            if goal
            else Figure(measure, figure)
        )


def _seconds(queue: str, address: str) -> float:
    return import_module(f"benchmarks.queues.{queue}").seconds(address, ITEMS)
