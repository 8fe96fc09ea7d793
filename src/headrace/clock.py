"""Time, as a port. Nothing else in the daemon reads the clock or sleeps."""

import time
from typing import Protocol


class Clock(Protocol):
    def now(self) -> float:
        """Seconds since the epoch."""

    def awake(self) -> float:
        """Seconds on a clock that never steps, and stands still while the machine sleeps."""

    def sleep(self, seconds: float) -> None: ...


class SystemClock:
    def now(self) -> float:
        return time.time()

    def awake(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)
