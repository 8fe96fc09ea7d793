"""The workflow: states, who consumes each, and where each may lead."""

from collections.abc import Mapping
from dataclasses import dataclass

from headrace.model.times import Cadence

TRIAGE_REQUEST = "triage-request"
READY = "ready"
PICKED_UP = "picked-up"
CHECKING = "checking"
GATE = "gate"
APPROVED = "approved"
FAILED = "failed/*"
BLOCKED_ISSUE = "blocked/issue"
BLOCKED_PERMISSION = "blocked/permission"
BLOCKED_DECISION = "blocked/decision"
PARKED = "parked"
DONE = "done"
CANCELLED = "cancelled"
FINAL = (DONE, CANCELLED)

COMMAND_CONSUMER = "state-command"


def covers(pattern: str, state: str) -> bool:
    """Whether `pattern` names `state`. Both `failed/*` and `blocked` stand for a whole family."""
    return pattern == state or state.startswith(pattern.removesuffix("/*") + "/")


@dataclass(frozen=True)
class State:
    name: str
    consumer: str
    cadence: Cadence
    exits_to: tuple[str, ...]
    max_age: float
    idle: float = 0.0  # from `exits_to: … after 4h idle`
    parks: bool = False  # from `on_third_failure`, which also adds the exit to `parked`
    command: str | None = None  # a user's own state: its first exit is taken when this exits 0


@dataclass(frozen=True)
class Workflow:
    states: Mapping[str, State]

    def find(self, state: str) -> State | None:
        return self.states.get(state) or self.states.get(state.partition("/")[0] + "/*")

    def allows(self, source: str, target: str) -> bool:
        state = self.find(source)
        return state is not None and any(covers(exit_, target) for exit_ in state.exits_to)

    def toward(self, source: str, target: str) -> str:
        """The next state on the way to `target`: a user's own state where one stands between."""
        state = self.find(source)
        if state is None or state.command:
            return target
        return next((exit_ for exit_ in state.exits_to if self._passes_on_to(exit_, target)), target)

    def _passes_on_to(self, name: str, target: str) -> bool:
        for _ in self.states:
            state = self.states.get(name)
            if state is None or not state.command:
                return False
            name = state.exits_to[0]
            if name == target:
                return True
        return False
