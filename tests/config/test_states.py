from dataclasses import replace

import pytest

from headrace.model.times import DAY, HOUR, Cadence
from headrace.model.workflow import COMMAND_CONSUMER, State


def test_the_default_workflow_rests_and_parks_failed_work(loaded):
    assert loaded().workflow.find("failed/check") == State(
        "failed/*", "failed-recycler", Cadence("hourly", HOUR), ("triage-request", "parked"), DAY, 4 * HOUR, True
    )


def test_an_override_replaces_only_its_own_lines(loaded):
    default = loaded().workflow.states
    states = loaded("""
        workflow:
          - {state: gate, max_age: 5d}
          - {state: failed/*, exits_to: triage-request after 1s idle}
          - {state: blocked, max_age: 1h}
    """).workflow.states
    assert states == {
        **default,
        "gate": replace(default["gate"], max_age=5 * DAY),
        "failed/*": replace(default["failed/*"], idle=1),
        **{name: replace(state, max_age=HOUR) for name, state in default.items() if name.startswith("blocked/")},
    }


def test_a_state_of_ones_own_stands_between_checking_and_the_gate(loaded):
    workflow = loaded("""
        workflow:
          - {state: checking, exits_to: scan | ready | blocked | failed/*}
          - {state: scan, consumer: {command: ./scan}, cadence: hourly, exits_to: [gate, ready], max_age: 1h}
    """).workflow
    assert workflow.toward("checking", "gate") == "scan"
    assert workflow.states["scan"] == State(
        "scan", COMMAND_CONSUMER, Cadence("hourly", HOUR), ("gate", "ready"), HOUR, command="./scan"
    )


@pytest.mark.parametrize("nothing", ["null", "", "''"])
def test_w1_a_state_with_no_consumer_is_refused_at_its_line(errors, nothing):
    assert errors(f"workflow:\n  - state: failed/*\n    consumer: {nothing}") == [
        "3: workflow[0].consumer: state `failed/*` has no `consumer` line, so nothing would empty it. "
        "Write `consumer: failed-recycler`."
    ]


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ("{state: gaet, max_age: 1d}", "Did you mean `gate`?"),
        ("{state: review, max_age: 1d}", "state `review` has no `consumer` line"),
        ("{state: gate, max_age: 1d}, {state: gate, max_age: 2d}", "overridden twice"),
        ("{state: gate, exits_to: []}", "no `exits_to` line"),
        ("{state: gate, exits_to: approved or ready}", "expected states such as"),
        ("{state: gate, routed_by: mention}", "expected assignee"),
        ("{max_age: 1d}", "workflow[0].state: missing"),
    ],
)
def test_a_wrong_override_is_named(errors, entries, words):
    assert words in "".join(errors(f"workflow: [{entries}]"))


def test_an_override_that_cuts_every_state_off_from_done_is_one_error(errors):
    (error,) = errors("workflow:\n  - state: checking\n    exits_to: ready | blocked | failed/*")
    assert error.startswith("3: workflow[0].exits_to: state `checking` has no exit that ever leads to `done`")
