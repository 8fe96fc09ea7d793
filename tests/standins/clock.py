"""A clock that moves only when it is told to."""

EPOCH = 1_800_000_000.0


class StillClock:
    def __init__(self):
        self.elapsed = 0.0
        self._stepped = 0.0
        self._latest = 0.0

    def now(self):
        return EPOCH + self.elapsed + self._stepped

    def awake(self):
        return self.elapsed

    def sleep(self, seconds):
        self.elapsed += seconds

    def step(self, seconds):
        """Move the wall clock alone, either way."""
        self._latest = self.latest
        self._stepped += seconds

    @property
    def latest(self):
        """The latest time that the wall clock has ever shown."""
        return max(self._latest, self.now())
