"""Everything that descends from the supervisor, and how it is ended: ask, wait, force."""

import os
import signal
import time
from collections.abc import Callable

from headrace.runner.supervisor import processes
from headrace.runner.supervisor.processes import Birth, Process

FORCE_LIMIT = 10.0  # what outlives SIGKILL this long is stuck in the kernel or runs as another user


class Tree:
    def __init__(self) -> None:
        self.root = processes.myself()
        self.keeps_orphans = processes.adopt_orphans()
        self._known: set[Birth] = set()  # remembered, since a process may lose the parent that links it to us
        self._statuses: dict[int, int | None] = {}

    def include(self, orphan: Birth) -> None:
        self._known.add(orphan)

    def expect(self, child: int) -> None:
        self._statuses = {child: None}

    def status(self, child: int) -> int | None:
        """The child's exit status, negative for a signal. None while it runs."""
        self._reap()
        return self._statuses[child]

    def survey(self, group: int | None = None) -> list[Process]:
        """Bring the tree's members up to date, and give the table in which they were found."""
        table = processes.snapshot()
        grouped = [process.birth for process in table if process.group == group]
        self._known = processes.family([self.root, *self._known, *grouped], table) - {self.root}
        return table

    def end(self, grace: float, pause: Callable[[float], None]) -> None:
        force_at = time.monotonic() + grace
        asked: set[Birth] = set()
        interval = 0.002
        while (self._reap() or self._known) and time.monotonic() < force_at + FORCE_LIMIT:
            table = self.survey()
            if time.monotonic() >= force_at:
                for member in self._known:
                    processes.deliver(member, signal.SIGKILL)
            else:
                # Parents first, so that each hears the request before it sees its children die.
                # What a process starts after it was asked is its way of tidying up, and is left to finish.
                for member in sorted(self._known - processes.family(asked, table), key=_age):
                    asked.add(member)
                    processes.deliver(member, signal.SIGTERM)
                    processes.deliver(member, signal.SIGCONT)  # a stopped process cannot act on the request
            pause(interval)
            interval = min(interval * 2, 0.05)

    def _reap(self) -> bool:
        """Collect every child that has exited, and say whether any is left."""
        while True:
            try:
                pid, status = os.waitpid(-1, os.WNOHANG)
            except ChildProcessError:
                return False
            if pid == 0:
                return True
            if self._statuses.get(pid, 0) is None:
                self._statuses[pid] = os.waitstatus_to_exitcode(status)
                if not self.keeps_orphans:
                    self.survey(group=pid)  # now, before the group's number can pass to anyone else


def _age(birth: Birth) -> tuple[int, int]:
    return birth.start, birth.pid
