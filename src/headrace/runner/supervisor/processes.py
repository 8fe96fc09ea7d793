"""The process table, from the kernel itself: psutil is too heavy here, and its start times follow the wall clock."""

import os
import signal
import sys
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

if sys.platform == "darwin":
    from headrace.runner.supervisor import darwin as kernel
else:
    from headrace.runner.supervisor import linux as kernel

boot = cache(kernel.boot)
adopt_orphans = kernel.adopt_orphans


class Birth(NamedTuple):
    """Tells a process from every other of this boot."""

    pid: int
    start: int


class Process(NamedTuple):
    birth: Birth
    parent: int
    group: int
    name: str


def find(pid: int) -> Process | None:
    """The live process with this pid. A zombie is not alive."""
    if (found := kernel.describe(pid)) is None:
        return None
    start, parent, group, name = found
    return Process(Birth(pid, start), parent, group, name)


def alive(birth: Birth) -> bool:
    process = find(birth.pid)
    return process is not None and process.birth == birth


def myself() -> Birth:
    process = find(os.getpid())
    if process is None:
        raise OSError("the process table cannot be read")
    return process.birth


def snapshot() -> list[Process]:
    return [process for pid in kernel.pids() if (process := find(pid))]


def family(roots: Iterable[Birth], table: Iterable[Process]) -> set[Birth]:
    """Those of the roots that are in the table, and all that descend from them."""
    children: dict[int, list[Birth]] = {}
    living = set()
    for process in table:
        children.setdefault(process.parent, []).append(process.birth)
        living.add(process.birth)
    found = living.intersection(roots)
    unvisited = list(found)
    while unvisited:
        parent = unvisited.pop()
        # A snapshot takes time, so a parent's pid may have passed to a process younger than the child.
        born = [child for child in children.pop(parent.pid, ()) if child.start >= parent.start]
        found.update(born)
        unvisited += born
    return found


def deliver(birth: Birth, number: signal.Signals) -> bool:
    """Signal exactly this process. With a pidfd, not even a pid reused after the check can be hit."""
    handle = kernel.pin(birth.pid)
    try:
        if not alive(birth):
            return False
        if handle is not None and sys.platform == "linux":
            signal.pidfd_send_signal(handle, number)
        else:
            os.kill(birth.pid, number)
    except (ProcessLookupError, PermissionError):
        return False
    finally:
        if handle is not None:
            os.close(handle)
    return True
