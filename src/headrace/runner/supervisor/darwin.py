"""What the supervisor asks of macOS, through libproc."""

import ctypes
import struct

PROC_PIDTBSDINFO = 3
SZOMB = 5
# Of `struct proc_bsdinfo`: status, parent, name, group, and the start in seconds and microseconds.
BSD_INFO = struct.Struct("=4xI8xI28x16s36xI16xQQ")

_system = ctypes.CDLL(None)


def boot() -> str:
    value = ctypes.create_string_buffer(64)
    size = ctypes.c_size_t(len(value))
    _system.sysctlbyname(b"kern.bootsessionuuid", value, ctypes.byref(size), None, ctypes.c_size_t(0))
    return value.value.decode()


def pids() -> list[int]:
    found = (ctypes.c_int * (_system.proc_listallpids(None, 0) + 256))()
    return list(found[: _system.proc_listallpids(found, ctypes.sizeof(found))])


def describe(pid: int) -> tuple[int, int, int, str] | None:
    """Start (noted once, at the fork), parent, group and name."""
    info = ctypes.create_string_buffer(BSD_INFO.size)
    if _system.proc_pidinfo(pid, PROC_PIDTBSDINFO, ctypes.c_uint64(0), info, BSD_INFO.size) != BSD_INFO.size:
        return None
    status, parent, name, group, seconds, microseconds = BSD_INFO.unpack(info.raw)
    if status == SZOMB:
        return None
    return seconds * 1_000_000 + microseconds, parent, group, name.partition(b"\0")[0].decode(errors="replace")


def pin(pid: int) -> int | None:
    """macOS has no handle on a process."""
    return None


def adopt_orphans() -> bool:
    """macOS gives every orphan to launchd."""
    return False
