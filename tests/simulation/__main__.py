"""python -m tests.simulation --seeds 1000"""

import sys
from collections import Counter

import click

from tests.simulation.replay import SeedFailedError, simulate
from tests.simulation.scenarios import SCENARIOS


@click.command()
@click.argument("scenario", type=click.Choice(list(SCENARIOS)), default="storm")
@click.option("--seed", default=1, show_default=True, help="The first seed.")
@click.option("--seeds", default=1, show_default=True, type=click.IntRange(1), help="How many to run.")
@click.option("--trace", is_flag=True, help="Print all that happens, by the minute.")
def main(scenario, seed, seeds, trace):
    """Run the real jobs in a simulated world, and check every promise after each step."""
    seen, failed = Counter(), 0
    for number in range(seed, seed + seeds):
        try:
            result = simulate(SCENARIOS[scenario](number))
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
