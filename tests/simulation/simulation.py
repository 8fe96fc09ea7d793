"""The real jobs on the real store, a pass at a time, in an order and amid troubles that only the seed decides."""

import heapq
import itertools
import random
from contextlib import contextmanager

from headrace.model.times import DAY, MINUTE
from headrace.store import Store
from tests.simulation import plant, rounds
from tests.simulation.mishaps import Mishaps
from tests.simulation.node import Node
from tests.simulation.person import Person
from tests.simulation.programs import Programs
from tests.simulation.seams import Broken, Crash, SeamedStore
from tests.simulation.witness import Witness, promise
from tests.standins.clock import StillClock

A_PASS = 0.001  # seconds
SPINNING = 3000  # passes without a rest
DRAINS_WITHIN = 30 * DAY
PERSON = "person"


class Simulation:
    def __init__(self, scenario):
        self.scenario = scenario
        self.random = random.Random(scenario.seed)
        self.clock = StillClock()
        self.trace = []
        self.troubled = True
        self.loses_pokes = False
        self.config = plant.config_of(scenario)
        self.nodes = []
        self.database = SeamedStore(self._announce)
        self.store = Store(self.database, self.config, self.clock)
        self.witness = Witness(self)
        self.person = Person(self)
        self.remotes = {
            name: plant.found(name, [self.person.title() for _ in range(scenario.milestones)])
            for name in self.config.products
        }
        self.programs = Programs(self)
        self.mishaps = Mishaps(self)
        self.nodes += [Node(f"node{number}", self) for number in range(1, scenario.nodes + 1)]
        self.consumers = {}
        self._actors = []  # whoever acts now is last: a worker, or the person
        self._doomed = []  # nodes whose daemon has been killed in mid-pass
        self._agenda = []
        self._turns = itertools.count()
        self._looked_at = None
        self._all_heard = True
        self.database.at_seam = self.at_seam
        self.database.at_commit = self._at_commit
        self.database.before_commit = self._may_crash

    def run(self):
        scenario = self.scenario
        for node in self.nodes:
            self._start(node)
        self.consumers = {worker.duty.job.name: worker.duty.job.consumes for worker in self.nodes[0].workers}
        self._visits()
        self._now_and_then(scenario.news_every, self.person.bring_news)
        self._now_and_then(scenario.whims_every, self.person.whim)
        self._now_and_then(scenario.mishaps_every, self.mishaps.strike)
        self.live_for(scenario.length)
        self.troubled = False
        self.note("intake stops, and the trouble is over")
        while (left := next(rounds.work_left(self), None)) or len(self._agenda) > 1:
            promise(2, self.clock.awake() < scenario.length + DRAINS_WITHIN, f"the queue does not drain: {left}")
            self._tick()
        rounds.at_the_end(self)

    def note(self, what):
        self.trace.append(f"{self.clock.awake() / MINUTE:9.2f} {'  ' * len(self._actors)}{what}")

    # Time

    def later(self, seconds, event):
        heapq.heappush(self._agenda, (self.clock.awake() + seconds, next(self._turns), event))

    def live_for(self, seconds):
        end = self.clock.awake() + seconds
        while self.clock.awake() < end:
            self._tick()

    def _tick(self):
        """Work until all rest, then jump to the next event. The cadences that fall due on the way come round once."""
        self._work()
        now, scenario = self.clock.awake(), self.scenario
        event = min(self._agenda[0][0], *(node.machine.next_event() for node in self.nodes))
        self.clock.sleep(min(max(event - now, scenario.grain), scenario.nap))
        self._all_heard = not self.loses_pokes
        for node in self.nodes:
            node.machine.catch_up()
        while self._agenda[0][0] <= self.clock.awake():
            heapq.heappop(self._agenda)[2]()
            self._look()

    def _visits(self):
        idle = not self.troubled and not self.witness.unfinished
        self.later(max(self.scenario.visits_every, self.scenario.nap * idle), self._visits)
        self.person.visit()

    def _now_and_then(self, period, event):
        def come_round():
            if self.troubled:
                event()
                self._now_and_then(period, event)

        if period:
            self.later(self.random.expovariate(1 / period), come_round)

    # Passes

    def _work(self):
        for _ in range(SPINNING):
            if not self._step():
                self._look(at_rest=self._all_heard and all(node.context for node in self.nodes))
                return
            self._look()
        raise Broken("the jobs never come to rest")

    def _step(self):
        now = self.clock.now()
        workers = (worker for node in self.nodes if node not in self._doomed for worker in node.workers)
        due = [worker for worker in workers if not worker.busy and (worker.woken or worker.duty.due <= now)]
        if due:
            self._pass(self.random.choice(due))
        return bool(due)

    def _pass(self, worker):
        node, duty = worker.node, worker.duty
        worker.woken, worker.busy = False, True
        self.clock.sleep(A_PASS)
        self.witness.seen["pass"] += 1
        try:
            with self.acting(worker):
                tally = duty.run(node.context)
            if tally.changed:
                self.note(f"{node.node} {duty.job.name}: {dict(tally.counts)}")
            promise(3, not duty.error, f"{duty.job.name} failed: {duty.error}")
        except Crash:
            pass  # each pass of that daemon ends at its next seam
        finally:
            worker.busy = False
        if node in self._doomed:
            self._doomed.remove(node)
            self.crash(node)

    def _look(self, *, at_rest=False):
        """Nothing that is looked at can change without a write, a jump of the clock or a crash."""
        state = (self.database.writes, int(self.clock.now() // MINUTE), at_rest)
        if state != self._looked_at:
            with self.acting(PERSON):
                rounds.after_step(self, at_rest=at_rest)
            self._looked_at = state

    @contextmanager
    def acting(self, actor):
        self._actors.append(actor)
        try:
            yield
        finally:
            self._actors.pop()
        if actor == PERSON:
            self.witness.committed(by_person=True)

    def _announce(self, topics):
        if self.loses_pokes:
            self._all_heard = False
            return
        for node in self.nodes:
            node.hear(topics)

    # Seams

    def _at_commit(self):
        if self._actors[-1:] != [PERSON]:  # a person's command is judged once they have had its reply
            self.witness.committed(by_person=False)

    def at_seam(self, where):
        promise(9, not self.database.writing, f"a transaction is open {where}")
        if self._actors[-1:] in ([], [PERSON]):
            return
        scenario, chance = self.scenario, self.random.random
        self._may_crash(where)
        if self.troubled:
            if chance() < scenario.whim:
                self.note(f"{self._actors[-1].duty.job.name} is {where}")
                self.person.whim()
            if chance() < scenario.mishap:
                self.mishaps.strike()
            if chance() < scenario.overlap:  # each job has a thread of its own
                self._step()
        if self._actors[-1].node in self._doomed:
            raise Crash

    def _may_crash(self, where="in a transaction"):
        if self._actors[-1:] in ([], [PERSON]):
            return
        worker = self._actors[-1]
        if self.troubled and self.random.random() < self.scenario.crash:
            self.note(f"{worker.node.node} crashes with {worker.duty.job.name} {where}")
            self.witness.seen[f"crash {where}"] += 1
            self.crash(worker.node)
        if worker.node in self._doomed:
            raise Crash

    def crash(self, node):
        if any(worker.busy for worker in node.workers):
            self._doomed += [node] * (node not in self._doomed)
        elif node.context:
            node.down()
            if self.random.random() < 0.8 and not self._actors:
                self._start(node)
            else:
                self.later(self.random.uniform(0, 20 * MINUTE), lambda: self._start(node))

    def _start(self, node):
        self.note(f"{node.node} starts")
        with self.acting(PERSON):
            node.up()
