"""Collecting an ended run: its work goes onto the branch, and its result is recorded exactly once."""

import json
from dataclasses import replace

from headrace.agents import agent_for
from headrace.context import Context
from headrace.context.branches import new_head, protected_paths
from headrace.jobs.sequels import file_sequels
from headrace.model.blocks import unblock
from headrace.model.checks import red_runs
from headrace.model.effects import PUSH
from headrace.model.item import Changes, Item
from headrace.model.outages import breaker, disproves, outage_from
from headrace.model.outcome import Result, outcome
from headrace.model.reading import Condition, Reading
from headrace.model.reaping import STUCK_RESUMING, SUPERSEDED, blameless, counts
from headrace.model.refusal import Refusal, Unreachable
from headrace.model.run import Run, RunKind
from headrace.model.settings import Stage
from headrace.model.sighting import Ending, Exit
from headrace.model.times import DAY
from headrace.model.transition import Stale
from headrace.model.verdict import Move, amend
from headrace.model.workflow import APPROVED, BLOCKED, CHECKING, FAILED, GATE, covers
from headrace.runner.port import Stream

OUTPUT_KEPT = 2000


def collect(context: Context, run: Run, ending: Ending, reading: Reading) -> None:
    ended = replace(run, ended_at=context.clock.now(), exit=ending.exit, detail=run.detail or ending.detail)
    if run.kind is RunKind.AGENT and run.item is not None:
        _collect_agent(context, run, _accounted(ended, reading), ending, reading)
        return
    context.runner.discard_workspace(run.id)
    with context.store.transaction():
        earlier = context.store.runs.of_trial(run.trial) if run.trial else []
        _close(context, run, replace(ended, code=run.reaped or ending.exit))
        if ending.exit is Exit.OK and (red := red_runs(earlier)):
            context.store.runs.log(run, "flaky", "flaky", context.actor, f"{red[-1].detail}, then passed")


def _collect_agent(context: Context, run: Run, ended: Run, ending: Ending, reading: Reading) -> None:
    store, item = context.store, context.store.items.get(run.item or 0)
    known = item.product in context.config.products
    if not known and not item.finished:
        raise Refusal("unroutable", f"Product {item.product} is no longer in the config. Put it back, or cancel this.")
    ending, head = _receive(context, run, ending) if known else (replace(ending, work=None), None)
    changes = _branch_changes(context, run, item, head) if head else Changes()
    if ending.work is not None or run.stage is not Stage.IMPLEMENT:
        context.runner.discard_workspace(run.id)  # now, since the commit below lets the item's next run in
    differs = known and _differs(context, item, changes.get("head", item.head))
    team = context.config.teams.get(run.team or "")
    eventful = team is not None and agent_for(team).speaks_events
    result = Result(run, ending, reading, differs, _output(context, run, ending, eventful), eventful)
    with store.transaction():
        if store.items.get(item.id).version != item.version:
            raise Stale(item)
        if counts(run, item):
            move = _advance(context, item, result, changes)
            ended = replace(ended, code=move.code, detail=move.detail, charged=covers(FAILED, move.to or ""))
        else:
            ended = replace(ended, code=run.reaped or SUPERSEDED)
            if changes:
                context.move(item, amend(changes))
        _close(context, run, ended)
        _follow_outages(context, ended, reading)


def _advance(context: Context, item: Item, result: Result, changes: Changes) -> Move:
    store = context.store
    floor = store.floor(also=[result.report.item or 0])
    move = outcome(item, result, floor).also(changes)
    if move.code == "implemented":
        move = move.also(file_sequels(context, item, result.report))
    moved = context.move(item, move)
    # In the same transaction, so that what is already settled is never seen in the inbox.
    if covers(BLOCKED, moved.state):
        verdict = unblock(moved, floor.with_item(moved), store.products.standing(), store.items.notes(item.id))
        if isinstance(verdict, Move):
            context.move(moved, verdict)
    return move


def _receive(context: Context, run: Run, ending: Ending) -> tuple[Ending, str | None]:
    if ending.work is None or ending.work.bundle is None:
        return ending, None
    try:
        return ending, context.repository(run.product).receive(ending.work.bundle)
    except Unreachable:
        raise
    except Refusal as malformed:
        return replace(ending, work=None, detail=malformed.message), None


def _branch_changes(context: Context, run: Run, item: Item, head: str) -> Changes:
    repository = context.repository(item.product)
    if repository.contains(context.known_base(item.product).commit, head):
        return {}  # the agent only moved up to the base
    still_its_own = run.branch == item.branch and item.head in (None, run.commit)
    if counts(run, item) or (still_its_own and item.state not in (CHECKING, GATE, APPROVED)):
        return new_head(context, item, head)
    # The item has gone on without this run. Its work is kept beside the branch, where a person can reach it.
    aside = run.branch if run.branch and run.branch != item.branch else f"{item.branch}-{run.id}"
    repository.keep(aside, head)
    if not protected_paths(context, item.product, head):
        context.store.outbox.put(PUSH, item.subject, json.dumps([aside, head]))
    return {}


def _differs(context: Context, item: Item, head: str | None) -> bool:
    return bool(head and context.repository(item.product).changes(context.known_base(item.product).commit, head))


def _output(context: Context, run: Run, ending: Ending, eventful: bool) -> str:
    words = Stream.ERR if eventful else Stream.OUT
    return context.runner.tail(run.id, Stream.SETUP if ending.exit is Exit.SETUP_FAILED else words, OUTPUT_KEPT).strip()


def _accounted(run: Run, reading: Reading) -> Run:
    fault = blameless(run, reading)
    free = (fault is not None and not reading.tokens) or run.exit in (Exit.NEVER_STARTED, Exit.SETUP_FAILED)
    resumable = (fault is None or fault.code != Condition.NO_CONVERSATION) and run.reaped != STUCK_RESUMING
    return replace(
        run,
        turns=reading.turns,
        tokens=reading.tokens,
        cost=0.0 if free else reading.cost or None,
        estimated=reading.estimated,
        session=(reading.session or run.resumes) if resumable else None,
        carried=reading.carried or run.carried,
    )


def _close(context: Context, run: Run, ended: Run) -> None:
    if not context.store.runs.update(run, ended):
        raise Refusal("collected", f"Run {run.id} has been collected already.")
    context.store.runs.log(run, "ended", ended.code, context.actor, ended.detail)


def _follow_outages(context: Context, run: Run, reading: Reading) -> None:
    outages, now = context.store.outages, context.clock.now()
    latest = context.store.runs.last_of_team(run.team or "", now - DAY) if run.charged else []
    if outage := outage_from(run, reading, now) or breaker(latest, now):
        outages.begin(outage)
    elif run.cost != 0 and run.code != SUPERSEDED:  # neither a run turned away nor one cut short proves anything
        for over in outages.all():
            if disproves(run, over):
                outages.end(over)
