"""Starting one run of a trial."""

from dataclasses import replace

from headrace.context import Base, Context
from headrace.context.environment import scrubbed
from headrace.jobs.job import Pass
from headrace.jobs.spawning import author_of, item_env, new_run, sandbox_for, shell_launch, start
from headrace.model.item import Item
from headrace.model.run import Run, RunKind, Trial
from headrace.model.verdict import Wait, amend
from headrace.runner.port import Launch

RUNNING = Wait("checks-running", "its checks are running", logged=True)


def check_run(context: Context, item: Item, trial: Trial, base: str) -> tuple[Run, Launch]:
    """The product's checks on the trial's commit, with the variables and the sandbox of the item's author."""
    product, team = context.product(item.product), author_of(context, item)
    run = replace(
        new_run(context, RunKind.CHECK, product.name, trial.commit),
        item=trial.item,
        team=team.name if team else None,
        trial=trial.id,
    )
    env = scrubbed(context.config, context.world.environ, team) | (item_env(item) if trial.item else {})
    return run, shell_launch(context, run, Base(base, trial.base), product.checks, env, sandbox_for(context, team))


def start_check(context: Context, item: Item, run: Run, launch: Launch, tally: Pass) -> tuple[Item, Wait]:
    """Start it if there is a slot. Gives the item as the store then has it, and what it waits for."""
    product = context.product(item.product)
    with context.store.transaction():
        live = [each for each in context.store.runs.live() if each.kind is RunKind.CHECK]
        # The checker and the merger may both want the bare base at once.
        if any(each.trial == run.trial for each in live):
            return item, RUNNING
        if sum(each.product == product.name for each in live) >= max(product.slots, 1):
            return item, Wait("checks-queued", f"every slot of {product.name} is running checks", logged=True)
        context.store.runs.record(run, context.actor)
        item = context.move(item, amend({"run": run.id if run.item else item.run}))
    tally.count("checks-started")
    start(context, launch)
    return item, RUNNING
