"""From the root of a checkout: python -m benchmarks.faults nodes|kills|full-disk"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import asdict
from pathlib import Path

import click

from benchmarks.faults import disk
from benchmarks.faults.count import Broken
from benchmarks.faults.fleet import Fleet
from benchmarks.faults.ordeals import Ordeal
from benchmarks.faults.person import StalledError
from tests.postgres import Cluster
from tests.simulation.guards import GUARDS

NODES = 3
SKIPPED = 77  # as automake's tests say it
STORE = click.option("--store", type=click.Choice(["sqlite", "postgres"]), default="sqlite", show_default=True)


class Stage:
    """Where an ordeal takes place. It is cleared away afterwards."""

    def __init__(self, stack: ExitStack, keep: Path | None, seed: int, lease: int, without: str | None) -> None:
        self.stack, self.seed, self.lease, self.without = stack, seed, lease, without
        if keep and keep.exists():
            raise click.BadParameter(f"{keep} exists. Name a new folder.", param_hint="--keep")
        self.root = (keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))).resolve()

    def play(self, store: str, script: Callable[[Ordeal], None]) -> None:
        self.root.mkdir(parents=True, exist_ok=True)
        cluster = self.stack.enter_context(closing(Cluster(durable=True))) if store == "postgres" else None
        fleet = Fleet(self.root, self.stack, cluster, NODES if cluster else 1, self.lease, self.without)
        ordeal, began, stalled = Ordeal(fleet, self.seed), time.monotonic(), False
        try:
            script(ordeal)
            ordeal.drain()
        except StalledError:
            stalled = True
        broken = ordeal.broken()
        outcome = {"seconds": round(time.monotonic() - began), "stalled": stalled, "broken": asdict(broken)}
        click.echo(json.dumps(ordeal.happenings() | outcome, indent=2))
        sys.exit(stalled or broken != Broken())


@click.group()
@click.option("--seed", default=1, show_default=True, help="It picks the faults. The machine's timing does the rest.")
@click.option("--lease", default=15, show_default=True, type=click.IntRange(4), help="In seconds.")
@click.option("--without", type=click.Choice(list(GUARDS)), help="Run the daemons with a guard taken out.")
@click.option("--keep", type=click.Path(path_type=Path), help="A new folder in which to keep the states and logs.")
@click.pass_context
def main(context: click.Context, seed: int, lease: int, without: str | None, keep: Path | None) -> None:
    """Do real harm to a real factory of its own, and count the promises that broke. It exits 1 if any did."""
    context.obj = Stage(context.with_resource(ExitStack()), keep, seed, lease, without)


@main.command()
@click.option("--items", default=500, show_default=True, type=click.IntRange(3))
@click.option("--freeze", is_flag=True, help="Stop the node and wake it later, instead of killing it.")
@click.pass_obj
def nodes(stage: Stage, items: int, freeze: bool) -> None:
    """Three nodes on PostgreSQL, of which one is killed, and then the database."""
    stage.play("postgres", lambda ordeal: ordeal.nodes(items, freeze=freeze))


@main.command()
@click.option("--kills", default=200, show_default=True, type=click.IntRange(1))
@STORE
@click.pass_obj
def kills(stage: Stage, kills: int, store: str) -> None:
    """`kill -9` to daemons, supervisors and PostgreSQL, at random."""
    stage.play(store, lambda ordeal: ordeal.kills(kills))


@main.command()
@click.option("--fills", default=10, show_default=True, type=click.IntRange(1))
@STORE
@click.pass_obj
def full_disk(stage: Stage, fills: int, store: str) -> None:
    """One node's state folder fills up, again and again."""
    try:
        folder = stage.stack.enter_context(disk.mounted(stage.root / "node1/state"))
    except disk.CannotMountError as error:
        click.echo(f"SKIPPED, and nothing is proven: {error}", err=True)
        sys.exit(SKIPPED)
    stage.play(store, lambda ordeal: ordeal.full_disk(folder, fills))


main()
