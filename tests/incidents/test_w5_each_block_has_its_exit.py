from collections import Counter

from headrace.model.verdict import Move
from tests.handbacks import blocked, hands_back, kinds, picked_up


def test_seventy_blocked_items_leave_each_by_the_exit_of_its_kind(factory):
    def states():
        factory.round("unblocker")
        return Counter(item.state for item in factory.store.items.unfinished())

    factory.product()
    lands, is_dropped = factory.add(), factory.add()
    permissions = [blocked(factory, "permission", "Install libpq") for _ in range(25)]
    decisions = [blocked(factory, "decision", f"Question {number}?") for number in range(25)]
    waiting = [blocked(factory, "issue", other=other) for other in [lands] * 15 + [is_dropped] * 5]
    assert Counter(kinds(factory)) == {"permission": 25, "decision": 25}
    assert factory.refused("grant", decisions[0]) == factory.refused("answer", waiting[0], "Go") == "not-blocked"

    factory("grant", permissions[0])
    assert states() == {"ready": 25, "blocked/decision": 25, "blocked/issue": 20, "triage-request": 2}
    assert [decision["kind"] for decision in factory("decisions")] == ["grant"]

    factory.context.move(factory.item(lands), Move("done", "merged-by-hand", by_hand=True))
    factory("cancel", is_dropped)
    assert states() == {"ready": 40, "blocked/decision": 30}

    for number in decisions + waiting[15:]:
        factory("answer", number, "Go on")
    assert states() == {"ready": 70}


def test_a_wait_that_could_never_end_is_a_decision(factory):
    factory.product()
    first = picked_up(factory)
    in_a_cycle = hands_back(factory, first, "issue", other=blocked(factory, "issue", other=first.id))
    on_nothing = blocked(factory, "issue", other=99)
    assert [factory.item(number).state for number in (in_a_cycle, on_nothing)] == ["blocked/decision"] * 2
    assert factory.why(in_a_cycle) == ["cycle"]
