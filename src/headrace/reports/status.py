"""The factory at a glance."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from headrace.context import Context
from headrace.model.floor import Spend
from headrace.model.records import Role
from headrace.model.standing import healthy_backlog, is_unroutable
from headrace.model.times import DAY
from headrace.model.verdict import Kind
from headrace.reports.inbox import Waiting, inbox

Declared = Callable[[Context], Mapping[str, Role]]


@dataclass(frozen=True)
class JobHealth:
    name: str
    role: Role
    last_pass: float | None
    overdue: bool
    error: str = ""
    node: str | None = None


@dataclass(frozen=True)
class Status:
    healthy: bool
    paused: bool
    states: dict[str, int]
    jobs: list[JobHealth]
    daemon: bool
    backlog: int  # healthy backlog only
    unroutable: int
    runs: int
    pauses: list[str]
    last_day: Spend
    waiting: list[Waiting]


def status(context: Context, declared: Declared) -> Status:
    """`declared` gives the jobs' names and roles. It is asked only of a factory that has never run."""
    store = context.store
    floor = store.floor()
    jobs = [
        JobHealth(beat.job, beat.role, beat.last_pass, floor.now > beat.due_by, beat.error, beat.node)
        for beat in store.heartbeats.all()
    ] or [JobHealth(name, role, None, False) for name, role in declared(context).items()]
    waiting = inbox(context, floor)
    return Status(
        healthy=not any(entry.kind in (Kind.FAULT, Kind.OVERDUE) for entry in waiting),
        paused=floor.paused() is not None,
        states={**Counter(item.state for item in floor.unfinished), **store.items.finished_counts()},
        jobs=jobs,
        daemon=context.world.daemon_runs(),
        backlog=sum(healthy_backlog(item, floor) for item in floor.unfinished),
        unroutable=sum(is_unroutable(item, floor) for item in floor.unfinished),
        runs=len(floor.runs),
        pauses=[pause.wait.detail for pause in floor.pauses if pause.holds_at(floor.now)],
        last_day=store.runs.spend(floor.now - DAY),
        waiting=waiting,
    )
