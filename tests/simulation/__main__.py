"""python -m tests.simulation --seeds 1000"""

import logging
import sys
from collections import Counter
from contextlib import nullcontext
from functools import partial

import click

from tests.simulation.guards import GUARDS, storm_for, taken_out
from tests.simulation.replay import SeedFailedError, simulate
from tests.simulation.scenarios import SCENARIOS, sweep


@click.command()
@click.argument("scenario", type=click.Choice(list(SCENARIOS)), default="storm")
@click.option("--seed", type=int, help="The first seed.")
@click.option("--seeds", type=click.IntRange(1), help="How many to run: one, or for a sweep with no --seed, all.")
@click.option("--without", type=click.Choice(list(GUARDS)), help="Take a guard out, in a storm that needs it.")
@click.option("--trace", is_flag=True, help="Print all that happens, by the minute.")
def main(scenario, seed, seeds, without, trace):
    """Run the real jobs in a simulated world, and check every promise after each step."""
    logging.disable(logging.WARNING)  # of outages, which are meant
    make = partial(storm_for, without) if without else SCENARIOS[scenario]
    seeds = seeds or (simulate(make(0)).seams if make is sweep and seed is None else 1)
    seed = 1 if seed is None else seed
    seen, failed = Counter(), 0
    for number in range(seed, seed + seeds):
        try:
            with taken_out(without) if without else nullcontext():
                result = simulate(make(number))
        except SeedFailedError as failure:
            if trace:
                click.echo("\n".join(failure.trace))
                raise failure.__cause__ from None
            failed += 1
            click.echo(f"{failure.verdict}\n    {failure.command}")
            continue
        seen += result.witness.seen
        if trace:
            click.echo("\n".join(result.trace))
    click.echo(", ".join(f"{what}: {count}" for what, count in sorted(seen.items())))
    click.echo(f"{seeds - failed} of {seeds} seeds kept every promise.")
    sys.exit(bool(failed))


main()
