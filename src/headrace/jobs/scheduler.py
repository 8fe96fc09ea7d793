"""Runs each job on a thread of its own, when it is woken or its cadence comes round."""

import select
import threading
from collections.abc import Callable
from queue import SimpleQueue

from headrace.context import Context
from headrace.jobs.courier import shelved
from headrace.jobs.job import Job, Pass
from headrace.jobs.passes import Duty, report_for_duty
from headrace.model.records import Topic
from headrace.store.wake import Doorbell

LONGEST_NAP = 2.0  # so that an edit to the config, or a step of the clock, is noticed
FAREWELL = 5.0  # how long a pass may go on once the daemon is asked to stop


class Worker:
    """One job's thread. Only the scheduler's thread reads or sets its flags."""

    def __init__(self, job: Job, finished: Callable[["Worker", Pass], None]) -> None:
        self.duty = Duty(job)
        self.woken = True
        self.busy = False
        self.orders: SimpleQueue[Context | None] = SimpleQueue()
        self.thread = threading.Thread(target=self._serve, args=(finished,), name=job.name, daemon=True)
        self.thread.start()

    def _serve(self, finished: Callable[["Worker", Pass], None]) -> None:
        last = None
        while (context := self.orders.get()) is not None:
            last = context
            finished(self, self.duty.run(context))
        if last is not None:
            last.store.database.close()


class Scheduler:
    def __init__(self, context: Context, roster: Callable[[Context], list[Job]], doorbell: Doorbell) -> None:
        self.roster = roster
        self.doorbell = doorbell
        self.workers: dict[str, Worker] = {}
        self.passes: SimpleQueue[tuple[Worker, Pass]] = SimpleQueue()
        self.calm = False  # a full round has begun, and nothing has changed since
        self.take_up(context)

    def take_up(self, context: Context) -> None:
        """Work under a new config. A job that stays keeps what it has in memory."""
        jobs = self.roster(context)
        report_for_duty(context, jobs)
        self.context, before = context, self.workers
        self.workers = {job.name: before.get(job.name) or Worker(job, self._finished) for job in jobs}
        for name in before.keys() - self.workers.keys():
            before[name].orders.put(None)
        self._wake_all()

    def step(self) -> None:
        """Start every pass that is due."""
        while not self.passes.empty():
            worker, tally = self.passes.get()
            worker.busy = False
            self.calm &= not tally.changed
        # After the passes, so that whatever a finished pass announced has been heard.
        topics = self.doorbell.topics()
        self.calm &= topics <= {Topic.REASONS}
        self.context.closing &= self.calm
        now = self.context.clock.now()
        for worker in self.workers.values():
            worker.woken |= Topic.EVERYTHING in topics or worker.duty.job.woken_by(topics)
            if not worker.busy and (worker.woken or worker.duty.is_due(now)):
                worker.woken, worker.busy = False, True
                worker.orders.put(self.context)

    def nap(self) -> None:
        """Wait for a poke, the end of a pass, or the next cadence."""
        now = self.context.clock.now()
        waits = [0 if worker.woken else worker.duty.due - now for worker in self.workers.values() if not worker.busy]
        if self.passes.empty():  # or its nudge may have been read already
            select.select([self.doorbell], [], [], max(0, min([LONGEST_NAP, *waits])))

    def idle(self) -> bool:
        """No live run, no effect due, and a full round of the jobs that changed nothing."""
        store = self.context.store
        if any(worker.busy for worker in self.workers.values()) or store.runs.live():
            return False
        if not all(shelved(self.context, effect) for effect in store.outbox.due()):
            return False
        if self.calm:
            return True
        self.context.closing = self.calm = True
        self._wake_all()
        return False

    def errors(self) -> dict[str, str]:
        return {name: worker.duty.error for name, worker in self.workers.items() if worker.duty.error}

    def stop(self) -> None:
        clock = self.context.clock
        deadline = clock.awake() + FAREWELL
        for worker in self.workers.values():
            worker.orders.put(None)
        for worker in self.workers.values():
            worker.thread.join(max(0, deadline - clock.awake()))

    def _wake_all(self) -> None:
        for worker in self.workers.values():
            worker.woken = True

    def _finished(self, worker: Worker, tally: Pass) -> None:
        self.passes.put((worker, tally))
        self.doorbell.nudge()
