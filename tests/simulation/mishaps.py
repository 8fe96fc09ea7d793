"""What goes wrong by itself: in the forge, on a machine, and with time."""

from pathlib import Path

from headrace.model.times import DAY, HOUR, MINUTE
from tests.simulation.plant import LEASE


class Mishaps:
    def __init__(self, simulation):
        self.simulation = simulation
        self.random = simulation.random

    def strike(self):
        node = self.random.choice(self.simulation.nodes)
        mishap = self.random.choice(self.simulation.scenario.mishaps)
        self.simulation.note(f"{node.node}: {mishap}")
        getattr(self, mishap)(node)

    def outage(self, node):
        self._for_a_while(self._mirror(node), "outage", True, False)

    def refusals(self, node):
        self._for_a_while(self._mirror(node), "refusal", "pre-receive hook declined", None)

    def lost_replies(self, node):
        self._for_a_while(self._mirror(node), "loses_replies", True, False)

    def dirty_checkout(self, node):
        self._for_a_while(self._mirror(node), "in_the_way", "notes.txt", None)

    def full_disk(self, node):
        self._for_a_while(node.machine, "room", 0, 2**40)

    def cut_off(self, node):
        self._for_a_while(node, "cut_off", True, False)

    def store_away(self, node):
        for each in self.simulation.nodes:
            self.cut_off(each)

    def freeze(self, node):
        """In mid-pass, and mostly for longer than its lease. It then goes on as if nothing had happened."""
        node.frozen = True
        self.simulation.live_for(self.random.uniform(0.5, 2.5) * LEASE)
        self.simulation.note(f"{node.node} thaws")
        node.frozen = False

    def lost_pokes(self, node):
        self._for_a_while(self.simulation, "loses_pokes", True, False)

    def supervisor_dies(self, node, *, child_too=False):
        """Its pid goes to a stranger, who may even have inherited the run's marker."""
        table = node.machine.table
        if running := [run for run in node.machine.live.values() if table.alive(run.supervisor)]:
            run = self.random.choice(running)
            for process in (run.supervisor, run.child)[: 1 + child_too]:
                if table.alive(process):
                    table.end(process)
                    marker = self.random.choice((None, run.launch.run, run.launch.run))
                    table.spawn(marker, pid=process.identity.pid)

    def run_dies(self, node):
        self.supervisor_dies(node, child_too=True)

    def session(self, node):
        """A person opens an agent of their own in an item's workspace."""
        table, item = node.machine.table, self.random.randint(1, 5)
        process = table.spawn(folder=Path(self.simulation.config.state_dir, "workspaces", str(item)))
        self.simulation.later(self._while(), lambda: table.end(process))

    def clock_steps(self, node):
        """Back, as when a wrong clock is set right, or forward, as when a laptop wakes."""
        self.simulation.clock.step(self.random.choice((-HOUR, -MINUTE, HOUR, 3 * DAY)))

    def reboot(self, node):
        node.machine.table.reboot()
        self.simulation.crash(node)

    def _mirror(self, node):
        return self.random.choice(list(node.mirrors.values()))

    def _for_a_while(self, thing, name, wrong, right):
        setattr(thing, name, wrong)
        self.simulation.later(self._while(), lambda: setattr(thing, name, right))

    def _while(self):
        return self.random.uniform(1, 45) * MINUTE
