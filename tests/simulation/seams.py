"""The places in a pass where something else can happen: before and after each commit, and each effect."""


class Crash(BaseException):
    """`kill -9`, which no `except Exception` catches."""


class Broken(BaseException):
    """A promise was not kept. No job may catch this and call it a reason."""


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
