from dataclasses import dataclass, field, replace

from headrace.agents import agent_for
from headrace.agents.port import Watch
from headrace.context import Context
from headrace.context.environment import scrubbed
from headrace.jobs.briefing import brief_of
from headrace.jobs.collecting import collect
from headrace.jobs.job import ANYTHING, Job, Pass
from headrace.model.outages import OUTAGE_CODES, disproves
from headrace.model.product import dead
from headrace.model.reading import Reading
from headrace.model.reaping import SUPERSEDED, Pace, counts, reap
from headrace.model.records import Role
from headrace.model.run import Run, RunKind
from headrace.model.sighting import Phase, Sighting
from headrace.model.verdict import Wait
from headrace.model.workflow import PICKED_UP
from headrace.runner.port import Stream

LOOK_EVERY = 2.0
START_WITHIN = 30.0
ERRORS_READ = 4096


@dataclass
class Watched:
    """The watchdog's place in one agent's output. After a restart it reads from the top again."""

    watch: Watch | None
    offset: int = 0
    pace: Pace = field(default_factory=Pace)


class Keeper(Job):
    """Keeps this node's runs: collects those that have ended, and ends those that should."""

    name = "keeper"
    role = Role.CONSUMER
    consumes = (PICKED_UP,)
    wakes_on = (ANYTHING,)  # a move out of any state can leave a run that no longer counts

    def __init__(self, since: float) -> None:
        self.since = since
        self.watched: dict[str, Watched] = {}

    def run_once(self, context: Context) -> Pass:
        tally = Pass()
        runs = [run for run in context.store.runs.live() if run.node == context.world.node]
        self.watched = {run.id: self.watched[run.id] for run in runs if run.id in self.watched}
        for run in runs:
            tally.again(LOOK_EVERY)
            with tally.minding(str(run.item or run.product)):
                self._keep(context, run, tally)
        return tally

    def _keep(self, context: Context, run: Run, tally: Pass) -> None:
        sighting = context.runner.look(run.id)
        if sighting.phase is Phase.UNSTARTED:
            # Its daemon died, or its spawn failed, between the record and the process.
            abandoned = run.started_at < self.since or context.clock.now() - run.started_at > START_WITHIN
            if abandoned and context.runner.void(run.id):
                tally.again(0)
        elif sighting.phase is Phase.LOST:
            context.runner.salvage(run.id)
        elif sighting.ending is not None:
            collect(context, run, sighting.ending, self._read(context, run, ended=True))
            tally.count("collected")
        else:
            self._tend(context, run, sighting, tally)

    def _tend(self, context: Context, run: Run, sighting: Sighting, tally: Pass) -> None:
        reading = self._read(context, run, ended=False)
        if not run.reaped and (why := self._reason_to_end(context, run, sighting, reading)):
            reaped = replace(run, reaped=why.code, detail=why.detail)
            with context.store.transaction():
                context.store.runs.update(run, reaped)
                context.store.runs.log(run, "reaped", why.code, context.actor, why.detail)
            run = reaped
            tally.count("reaped")
        if run.reaped:
            context.runner.stop(run.id)
        elif reading.turns != run.turns:
            self._note_progress(context, run, reading)

    def _reason_to_end(self, context: Context, run: Run, sighting: Sighting, reading: Reading) -> Wait | None:
        item = context.store.items.find(run.item) if run.item else None
        if item and not counts(run, item):
            return Wait(SUPERSEDED, f"its item is {item.state} ({item.code})")
        if wait := dead(run.product, context.store.products.status(run.product)):
            return Wait(wait.code, wait.detail)
        limits = context.config.limits
        pace = self.watched[run.id].pace if run.id in self.watched else Pace()
        return reap(
            run, sighting, reading, pace.turns_within(limits.turns_window, sighting.working_for, reading.turns), limits
        )

    def _note_progress(self, context: Context, run: Run, reading: Reading) -> None:
        """So that the day's bound sees live cost, and a probe that works frees its team at once."""
        progress = replace(
            run, turns=reading.turns, tokens=reading.tokens, cost=reading.cost, estimated=reading.estimated
        )
        context.store.runs.update(run, replace(progress, session=reading.session))
        if reading.tokens and reading.condition not in OUTAGE_CODES:
            for outage in context.store.outages.all():
                if disproves(run, outage) and outage.code != "breaker":
                    context.store.outages.end(outage)

    def _read(self, context: Context, run: Run, *, ended: bool) -> Reading:
        if run.kind is not RunKind.AGENT:
            return Reading()
        if run.id not in self.watched:
            self.watched[run.id] = Watched(_watch(context, run))
        watched = self.watched[run.id]
        if watched.watch is None:
            return Reading()
        for piece in context.runner.read(run.id, Stream.OUT, watched.offset):
            watched.watch.feed(piece)
            watched.offset += len(piece)
        return watched.watch.reading(context.runner.tail(run.id, Stream.ERR, ERRORS_READ) if ended else "")


def _watch(context: Context, run: Run) -> Watch | None:
    """None where there are no events to read: a command agent, or a team that has left the config."""
    team = context.config.teams.get(run.team or "")
    if team is None or not agent_for(team).speaks_events:
        return None
    return agent_for(team).watch(brief_of(context, run, team), scrubbed(context.config, context.world.environ, team))
