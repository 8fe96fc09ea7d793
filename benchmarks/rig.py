"""A real factory in a scratch folder, and a real `headrace up` on it."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import psutil

from tests.factory import Factory

T = TypeVar("T")

PATIENCE = 180.0


@contextmanager
def scratch_factory() -> Iterator[Factory]:
    with TemporaryDirectory(prefix="headrace-bench-") as scratch, closing(Factory(Path(scratch))) as factory:
        yield factory


def headrace(factory: Factory, *args: object) -> list[str]:
    """The command as pip installs it."""
    return [str(Path(sys.executable).with_name("headrace")), "--config", str(factory.path), *map(str, args)]


@contextmanager
def daemon(factory: Factory, *flags: str) -> Iterator[psutil.Process]:
    """It has made a pass of every job by the time that it is given. What it prints is in `up.log`."""
    factory.hang_up()
    store, began = factory.store, time.time()

    def on_duty() -> bool:
        if process.poll() is not None:
            raise SystemExit((factory.root / "up.log").read_text())
        beats = store.heartbeats.all()
        return bool(beats) and all((beat.last_pass or 0) > began for beat in beats)

    with (factory.root / "up.log").open("w") as log:
        process = subprocess.Popen(headrace(factory, "up", *(flags or ["--no-board"])), stdout=log, stderr=log)
    try:
        until(on_duty)
        yield psutil.Process(process.pid)
    finally:
        process.terminate()
        process.wait()


def until(condition: Callable[[], T | None], every: float = 0.02) -> T:
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"nothing came of it in {PATIENCE:g} seconds")
        time.sleep(every)
    return value


class Meter:
    """A process's share of one core since this was made, with that of the children that it has waited for."""

    def __init__(self, process: psutil.Process) -> None:
        self._process, self._began, self._used = process, time.monotonic(), sum(process.cpu_times()[:4])

    def percent(self) -> float:
        return 100 * (sum(self._process.cpu_times()[:4]) - self._used) / (time.monotonic() - self._began)
