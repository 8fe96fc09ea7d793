"""The places in a pass where something else can happen: before and after each commit, and each effect."""

from contextlib import contextmanager
from pathlib import Path

from headrace.store.migrate import migrate
from headrace.store.sqlite import Sqlite

WATCHED = ("INSERT", "UPDATE", "DELETE")


class Crash(BaseException):
    """`kill -9`, which no `except Exception` catches."""


class Broken(BaseException):
    """A promise was not kept. No job may catch this and call it a reason."""


class SeamedStore(Sqlite):
    """The real store, in memory. Triggers note each item that is written, whichever way the write came."""

    def __init__(self, announce):
        super().__init__(Path(":memory:"), announce)
        self.at_seam = self.at_commit = self.before_commit = lambda *_: None
        self.writing = False
        self.touched = set()
        migrate(self)
        self._connection().create_function("touch", 1, self.touched.add)
        for verb in WATCHED:
            row = "old" if verb == "DELETE" else "new"
            self.execute(f"CREATE TEMP TRIGGER on_{verb} AFTER {verb} ON items BEGIN SELECT touch({row}.id); END")

    @property
    def writes(self):
        return self._connection().total_changes

    @contextmanager
    def transaction(self):
        if self.writing:
            yield
            return
        self.at_seam("before a commit")
        with super().transaction():
            self.writing = True
            try:
                yield
                self.before_commit()
            finally:
                self.writing = False
        self.at_commit()
        self.at_seam("after a commit")


class Seamed:
    """A port, with a seam on either side of each of its effects."""

    def __init__(self, port, effects, at_seam):
        self._port, self._effects, self._at_seam = port, effects, at_seam

    def __getattr__(self, name):
        member = getattr(self._port, name)
        if name in self._effects:
            member = self._between_seams(name, member)
        setattr(self, name, member)
        return member

    def _between_seams(self, name, effect):
        def seamed(*args, **keys):
            self._at_seam(f"before {name}")
            result = effect(*args, **keys)
            self._at_seam(f"after {name}")
            return result

        return seamed
