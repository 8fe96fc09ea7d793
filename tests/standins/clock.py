"""A clock that moves only when it is told to."""

EPOCH = 1_800_000_000.0


class StillClock:
    def __init__(self):
        self.elapsed = 0.0
        self.stepped = 0.0  # how far the wall clock has been set forward, or has run while the machine slept

    def now(self):
        return EPOCH + self.elapsed + self.stepped

    def awake(self):
        return self.elapsed

    def sleep(self, seconds):
        self.elapsed += seconds
