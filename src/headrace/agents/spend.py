"""Tokens and dollars, and the prices from which an unreported cost is estimated."""

import json
from dataclasses import asdict, dataclass

from headrace.agents.events import number, parse

# US dollars for a million input tokens, by a word in the model's name. docs/agents.md states them.
PRICES = {"haiku": 1.0, "sonnet": 2.0, "opus": 4.0, "fable": 8.0}
OTHER_PRICE = 4.0
CACHE_READ, CACHE_WRITE, OUTPUT = 0.1, 1.25, 5.0  # times the input price
UNMETERED_TURN = 0.05  # a turn whose tokens are not known
UNANSWERED = 0.01  # a run that asked, and shows no turn


@dataclass(frozen=True)
class Spend:
    tokens: int = 0
    cost: float = 0.0

    def __add__(self, other: "Spend") -> "Spend":
        return Spend(self.tokens + other.tokens, self.cost + other.cost)

    def since(self, earlier: "Spend") -> "Spend":
        """What a running total has gained. One that fell has started again, so all of it is new."""
        if self.tokens < earlier.tokens or self.cost < earlier.cost - 1e-9:
            return self
        return Spend(self.tokens - earlier.tokens, max(self.cost - earlier.cost, 0.0))


def estimate(model: str, fresh: float, output: float, cache_read: float = 0, cache_write: float = 0) -> Spend:
    price = next((price for word, price in PRICES.items() if word in model), OTHER_PRICE)
    weighted = fresh + OUTPUT * output + CACHE_READ * cache_read + CACHE_WRITE * cache_write
    return Spend(int(fresh + output + cache_read + cache_write), weighted * price / 1e6)


def unmetered(turns: int) -> float:
    return turns * UNMETERED_TURN or UNANSWERED


@dataclass(frozen=True)
class Carried:
    """Where a conversation stood when its last run ended."""

    total: Spend
    prompts: int = 0  # how many Codex's rollout held

    @classmethod
    def read(cls, carried: str) -> "Carried":
        found = parse(carried.encode())
        return cls(
            Spend(int(number(found.get("tokens"))), number(found.get("cost"))), int(number(found.get("prompts")))
        )

    def __str__(self) -> str:
        return json.dumps({**asdict(self.total), "prompts": self.prompts})
