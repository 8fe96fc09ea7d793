import pytest

from tests.model.floors import item


@pytest.mark.parametrize(
    ("fields", "branch"),
    [({}, "headrace/12"), ({"adopted": "topic"}, "topic"), ({"adopted": "topic", "start": 2}, "headrace/12-2")],
)
def test_each_start_has_a_branch_of_its_own(fields, branch):
    assert item(12, **fields).branch == branch


@pytest.mark.parametrize(("assignees", "route"), [((), None), (("dev",), "dev"), (("dev", "ops"), None)])
def test_only_a_sole_assignee_is_a_route(assignees, route):
    assert item(assignees=assignees).team == route


def test_a_state_reads_well_in_a_sentence():
    states = ("gate", "triage-request", "ready")

    assert [item(state=state).where for state in states] == ["at the gate", "in triage", "ready"]
