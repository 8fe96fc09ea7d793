"""The bound on turns, and the probing of a limited model."""

from dataclasses import replace

from headrace.model.capacity import model_for
from headrace.model.floor import Floor
from headrace.model.pause import Outage
from headrace.model.reading import Condition, Reading
from headrace.model.reaping import LOOK_EVERY, LOOK_SOONEST, Pace, next_look
from headrace.model.run import Run, RunKind
from headrace.model.settings import Limits, Team


def test_only_the_turns_within_the_window_count():
    pace = Pace()
    assert [pace.turns_within(100, at, turns) for at, turns in [(10, 5), (90, 8), (120, 9), (400, 9)]] == [5, 8, 4, 0]


def test_an_adopted_runs_earlier_turns_count_only_if_all_are_within_the_window():
    assert (Pace().turns_within(100, 99, 50), Pace().turns_within(100, 101, 50)) == (50, 0)


def test_the_keeper_looks_sooner_as_a_run_nears_a_bound():
    limits = Limits(turns=300, cost_per_run=5)

    def after(turns, cost):
        pace = Pace()
        pace.turns_within(limits.turns_window, 60, turns)
        return next_look(Reading(turns=turns, cost=cost), pace, limits)

    assert [after(10, 0.1), after(299, 0.1), after(10, 4.9)] == [LOOK_EVERY, LOOK_SOONEST, LOOK_SOONEST]


def test_the_grace_after_a_result_starts_again_with_each_result():
    pace, first, second = Pace(), Reading(Condition.FINISHED, turns=1), Reading(Condition.FINISHED, turns=2)
    looks = [(1, Reading()), (2, first), (9, first), (10, second), (15, second), (16, Reading(Condition.WORKING))]
    assert [pace.lingered(at, reading) for at, reading in looks] == [0, 0, 7, 0, 5, 0]


def test_a_run_on_the_next_model_does_not_pass_for_a_probe_of_the_first():
    team, outage = Team("dev", "claude", models=("big", "small")), Outage("dev", "big", "rate-limited", "", 0, 10, True)
    run = Run("run", "node", RunKind.AGENT, "shop", "commit", 11, team="dev")

    def chosen(model):
        return model_for(team, Floor(None, 12, {}, runs=(replace(run, model=model),), outages=(outage,)))

    assert (chosen("small"), chosen("big")) == ("big", "small")
