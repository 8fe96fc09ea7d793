"""One pass of one job, with its heartbeat and its reasons. Errors are handled here, once."""

import logging
from dataclasses import dataclass

from headrace.context import Context
from headrace.jobs.job import Job, Pass
from headrace.model.records import Heartbeat, Topic
from headrace.model.refusal import Refusal, Unreachable

log = logging.getLogger(__name__)

GRACE = 60.0  # seconds past its cadence before a job is overdue
BEAT_EVERY = 10.0  # a busy job need not write a heartbeat for each pass
RETRY_STORE = 1.0
RETRY_ERROR = 60.0


@dataclass
class Duty:
    """A job, and when it runs next."""

    job: Job
    due: float = 0.0
    beaten_at: float | None = None
    error: str = ""

    def run(self, context: Context) -> Pass:
        """Never raises: a job that throws stops no other."""
        context = context.acting_as(self.job.name)
        try:
            tally, error = self._attempt(context)
            self._beat(context, error)
        except Refusal as trouble:  # with the store, so there is nowhere to write it
            log.warning("%s: %s", self.job.name, trouble.message)
            tally = Pass(again_in=RETRY_STORE)
            tally.count("store-away")
        now = context.clock.now()
        self.due = self.job.next_due(context.config, now)
        if tally.again_in is not None:
            self.due = min(self.due, now + tally.again_in)
        return tally

    def _attempt(self, context: Context) -> tuple[Pass, str]:
        try:
            tally = self.job.run_once(context)
            context.store.reasons.replace(self.job.name, tally.waits)
        except Unreachable:
            raise
        except Exception as error:
            log.exception("%s failed", self.job.name)
            return Pass(again_in=RETRY_ERROR), f"{type(error).__name__}: {error}"
        if any(wait.code == "store-busy" for wait in tally.waits.values()):
            tally.count("store-away")
        return tally, ""

    def _beat(self, context: Context, error: str) -> None:
        now = context.clock.now()
        if error == self.error and self.beaten_at is not None and 0 <= now - self.beaten_at < BEAT_EVERY:
            return
        due_by = self.job.next_due(context.config, now + BEAT_EVERY) + GRACE
        with context.store.transaction():
            context.store.heartbeats.beat(
                Heartbeat(context.world.node, self.job.name, self.job.role, now, due_by, error)
            )
            if error != self.error:
                context.store.database.announce(Topic.REASONS)
        self.beaten_at, self.error = now, error


def report_for_duty(context: Context, jobs: list[Job]) -> None:
    """Give each job a deadline before its first pass, so that one which hangs at once is noticed too."""
    store, node = context.store, context.world.node
    with store.transaction():
        store.heartbeats.keep_only(node, [job.name for job in jobs])
        last = {beat.job: beat.last_pass for beat in store.heartbeats.all() if beat.node == node}
        for job in jobs:
            due_by = job.next_due(context.config, context.clock.now()) + GRACE
            store.heartbeats.beat(Heartbeat(node, job.name, job.role, last.get(job.name), due_by))
