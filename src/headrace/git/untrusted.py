"""Files that an agent could have written, or swapped for a link or a pipe."""

import os
import stat
from pathlib import Path
from typing import IO


def open_plain(folder: Path, *parts: str) -> IO[bytes] | None:
    """A regular file beneath `folder`, reached through no symbolic link. None for anything else."""
    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        for part in parts:
            parent = descriptor
            try:
                descriptor = os.open(part, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=parent)
            finally:
                os.close(parent)
    except OSError:
        return None
    if stat.S_ISREG(os.fstat(descriptor).st_mode):
        return os.fdopen(descriptor, "rb", buffering=0)
    os.close(descriptor)
    return None
