"""A small file system of the harness's own, which it can fill without harm to the machine."""

import errno
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SIZE = 96 << 20
PAGE = 4096


class CannotMountError(Exception):
    pass


@contextmanager
def mounted(folder: Path) -> Iterator[Path]:
    folder.mkdir(parents=True)
    command = ["mount", "-t", "tmpfs", "-o", f"size={SIZE}", "headrace-faults", str(folder)]
    mount = subprocess.run(command, capture_output=True, text=True)
    if mount.returncode:
        raise CannotMountError(f"`{' '.join(command)}` needs Linux and the right to mount: {mount.stderr.strip()}")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def full(folder: Path, spare_pages: int) -> Iterator[None]:
    """All but a few pages are taken, so that each time another write is the first to fail."""
    assert folder.is_mount(), f"{folder} is not the harness's own file system"
    ballast = folder / "ballast"
    with ballast.open("wb", buffering=0) as file:
        try:
            while file.tell() <= SIZE:
                file.write(bytes(1 << 20))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
        os.ftruncate(file.fileno(), max(file.tell() - spare_pages * PAGE, 0))
    try:
        yield
    finally:
        ballast.unlink()
