"""What the supervisor asks of Linux."""

# Importing pathlib would slow the start of every run.
# ruff: noqa: PTH208

import contextlib
import os
import sys

PR_SET_CHILD_SUBREAPER = 36


def boot() -> str:
    return _read("/proc/sys/kernel/random/boot_id").decode().strip()


def pids() -> list[int]:
    return [int(name) for name in os.listdir("/proc") if name.isdigit()]


def describe(pid: int) -> tuple[int, int, int, str] | None:
    """Start (in ticks since boot), parent, group and name."""
    try:
        line = _read(f"/proc/{pid}/stat")
    except OSError:
        return None
    head, _, tail = line.rpartition(b") ")  # the name may hold anything
    fields = tail.split(maxsplit=20)
    # A process whose first thread has ended shows as a zombie while its other threads run.
    if not fields or (fields[0] in b"ZX" and int(fields[17]) <= 1):
        return None
    return int(fields[19]), int(fields[1]), int(fields[2]), head.partition(b"(")[2].decode(errors="replace")


def pin(pid: int) -> int | None:
    """A pidfd, where the kernel and this build of Python have them."""
    if sys.platform == "linux":
        with contextlib.suppress(AttributeError, OSError):
            return os.pidfd_open(pid)
    return None


def adopt_orphans() -> bool:
    """Become the parent of every descendant that loses its own, so that none can leave the tree."""
    try:
        import ctypes
    except ImportError:
        return False
    return bool(ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0))) == 0)


def _read(path: str) -> bytes:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return os.read(descriptor, 4096)
    finally:
        os.close(descriptor)
