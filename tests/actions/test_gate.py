"""A person's word at the gate: order, approve and reject."""

import pytest

from tests.staging import at_gate, staged


@pytest.fixture(autouse=True)
def shop(factory):
    return factory.product()


def order_at_gate(factory):
    return [item["id"] for item in factory("gate")]


def test_a_new_order_replaces_the_old_among_its_items_and_keeps_the_rest(factory):
    for _ in range(4):
        staged(factory, "gate")
    factory("order", 4, 3, 2, 1)

    factory("order", 2, 3)
    assert order_at_gate(factory) == [4, 2, 3, 1]
    assert not factory("order", 4, 1)["changed"]

    factory("order", 1, 2, 3, 4)
    assert order_at_gate(factory) == [1, 2, 3, 4]


def test_an_order_that_cannot_hold_is_named_and_changes_nothing(factory):
    for _ in range(3):
        staged(factory, "gate")
    factory("order", 3, 2, 1)

    assert "waits for 2" in factory("order", 1, 3, status=1)["error"]["message"]
    assert "1 waits for 2 waits for 1" in factory("order", 1, 2, 1, status=1)["error"]["message"]
    assert order_at_gate(factory) == [3, 2, 1]


def test_finished_items_are_left_out_of_an_order_and_it_says_so(factory):
    for state in ("gate", "cancelled", "gate"):
        staged(factory, state)

    assert factory("order", 3, 2, 1)["detail"].endswith("left out: 2")
    assert order_at_gate(factory) == [3, 1]
    assert not factory("order", 2, 1)["changed"]


def test_approve_prints_the_head_and_what_it_still_waits_for(factory):
    first, second = (at_gate(factory, {name: "x\n"}) for name in "ab")
    factory("order", first, second)

    (done,) = factory("approve", second)

    assert factory.item(second).head in done["detail"]
    assert f"item {first}" in done["detail"]
    assert not factory("approve", second)[0]["changed"]


def test_approving_several_is_all_or_nothing(factory):
    good, moved = (at_gate(factory, {name: "x\n"}) for name in "ab")
    pack, early = at_gate(factory, {"c": "x\n"}, pack=("c",)), staged(factory, "ready")
    not_its_head = factory.item(good).head

    assert factory.refused("approve", good, f"{moved}@{not_its_head}") == "stale-approval"
    assert factory.refused("approve", good, pack) == "protected-path"
    assert factory.refused("approve", good, early) == "not-at-gate"
    assert factory.item(good).state == "gate"


def test_reject_voids_an_approval_at_no_charge(factory):
    number = at_gate(factory, {"a": "x\n"})
    factory("approve", number)

    assert factory("reject", number, "--reason", " ", status=2)["error"]["code"] == "bad-text"
    factory("reject", number, "--reason", "Keep the old flag")

    item = factory.item(number)
    assert (item.state, item.approved, item.seen, item.rework, item.failures) == ("ready", None, item.head, 0, 0)
    assert factory.store.items.notes(number)[-1].text == "Keep the old flag"
