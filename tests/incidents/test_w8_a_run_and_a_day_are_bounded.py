"""W8: 1,356 turns in fifteen minutes."""

from headrace.model.times import DAY
from tests.agents.staffing import prints, replay_team
from tests.agents.streams import Claude, log


def runaway(factory, monkeypatch):
    """An agent that has taken 1,356 turns, and shows no sign of stopping."""
    turns = factory.root / "turns"
    turns.write_bytes(log(*(Claude.call(name=f"turn-{turn}") for turn in range(1356))))
    factory.product()
    replay_team(factory, monkeypatch, f"{prints(*Claude.start())}; cat {turns}; {factory.latch().wait}")
    return factory.add()


def test_a_run_is_ended_past_the_default_bound_on_turns(factory, monkeypatch):
    number = runaway(factory, monkeypatch)

    factory.settle()

    assert (factory.item(number).state, factory.item(number).code) == ("failed/implement", "too-many-turns")


def test_a_run_is_ended_past_its_bound_on_cost(factory, monkeypatch):
    number = runaway(factory, monkeypatch)
    factory.configure(limits={"turns": "5000 per 15m", "cost_per_run": 0.25})

    factory.settle()

    assert (factory.item(number).state, factory.item(number).code) == ("failed/implement", "over-budget")


def test_dispatch_stops_at_the_days_bound_on_runs_and_goes_on_a_day_later(factory):
    factory.product()
    factory.configure(limits={"runs_per_day": 2})
    *_, third = (factory.add(f"Item {number}") for number in range(3))

    factory.settle()
    assert list(factory.states().values()) == ["gate", "gate", "ready"]
    assert "over-budget" in factory.why(third)

    factory.clock.advance(DAY)
    factory.settle()
    assert factory.item(third).state == "gate"
