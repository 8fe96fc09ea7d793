"""One machine: the `World` that its jobs see, and its daemon, which a crash takes with all that it remembers."""

from dataclasses import dataclass

from headrace.context import Context
from headrace.forges.git import PlainGit
from headrace.jobs.passes import Duty, report_for_duty
from headrace.jobs.roster import roster
from headrace.model.records import Topic
from headrace.model.refusal import Unreachable
from headrace.store import Store
from headrace.store.heartbeats import RUNNING
from tests.simulation.seams import Seamed
from tests.standins.git import MemoryRepository
from tests.standins.runner import MemoryRunner

RUNNER_EFFECTS = ("start", "stop", "void", "salvage", "discard_workspace", "discard")
GIT_EFFECTS = ("fetch", "push", "receive", "keep", "drop")


class Mirror(MemoryRepository):
    """One node's mirror of a remote that all share. The witness sees each push that gets through."""

    def __init__(self, product, remote, witness):
        super().__init__(product, remote.base)
        self.branches, self.commits = remote.branches, remote.commits
        self.product, self.witness = product, witness
        self.loses_replies = False

    def push(self, branch, commit, expected):
        before = self.branches.get(branch)
        known = dict(self._upstream)
        pushed = super().push(branch, commit, expected)
        if self.branches.get(branch) != before:
            self.witness.pushed(self.product, branch, before, commit)
            if self.loses_replies:
                self._upstream = known
                raise Unreachable("The remote hung up.")
        return pushed


class Runner(MemoryRunner):
    def __init__(self, node, simulation):
        super().__init__(node.node, simulation.clock, simulation.programs.act, node.seal, self._exited)
        self.node, self.witness = node, simulation.witness

    def start(self, launch):
        self.witness.spawning(self.node, launch)
        super().start(launch)

    def stop(self, run):
        stopped = super().stop(run)
        self.witness.signalled(self.node)
        return stopped

    def discard_workspace(self, run):
        self.witness.discarding(self.node, run)

    def _exited(self, run):
        self.witness.exited(self.launches.get(run), self.endings[run])
        self.node.hear([Topic.RUN_EXIT])


@dataclass(eq=False)
class Worker:
    node: "Node"
    duty: Duty
    woken: bool = True
    busy: bool = False


class Node:
    def __init__(self, name, simulation):
        self.node = name
        self.environ = {}
        self.simulation = simulation
        self.machine = Runner(self, simulation)
        self.mirrors = {name: Mirror(name, remote, simulation.witness) for name, remote in simulation.remotes.items()}
        self.context = None  # while its daemon is down
        self.workers = []
        self._runner = Seamed(self.machine, RUNNER_EFFECTS, simulation.at_seam)

    def open(self, actor):
        """A new process on this machine."""
        simulation = self.simulation
        store = Store(simulation.database, simulation.config, simulation.clock)
        store.products.enrol()
        return Context(store, self, actor)

    def up(self):
        self.context = self.open("daemon")
        self.context.store.memos.put(RUNNING, self.node, 1)
        jobs = roster(self.context)
        report_for_duty(self.context, jobs)
        self.workers = [Worker(self, Duty(job)) for job in jobs]

    def down(self):
        self.context, self.workers = None, []

    def hear(self, topics):
        for worker in self.workers:
            worker.woken = worker.woken or worker.duty.job.woken_by(topics)

    def seal(self, checkout, files):
        return self.mirrors[checkout.mirror.name].work(checkout, files)

    # The port

    def is_among(self, nodes):
        return not nodes or self.node in nodes

    def random_id(self):
        return f"{self.simulation.random.getrandbits(64):016x}"

    def daemon_runs(self):
        return self.context is not None

    def runner(self):
        return self._runner

    def repository(self, product):
        return Seamed(self.mirrors[product.name], GIT_EFFECTS, self.simulation.at_seam)

    def forge(self, product, repository, clock):
        return PlainGit(repository)
