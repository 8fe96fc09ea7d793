"""Four hand-backs in five did not need a person. The ledger counts the fifth."""

from headrace.model.verdict import Move
from tests.history import History


def counts(factory):
    return [(row["hand_backs"], row["self_settled"]) for row in factory("ledger")]


def test_what_a_standing_answer_or_a_finished_item_settled_is_counted_apart(factory):
    past = History(factory, "shop")
    past.hand_back(past.file(), "Which database?")
    factory("answer", 1, "SQLite", "--standing")
    past.hand_back(past.file(), "Use the network", "blocked/permission")
    factory("grant", 2)
    past.next_day()

    past.hand_back(past.file(), "Which database?")
    past.hand_back(past.file(), "which database")
    past.hand_back(past.file(), "Use the network", "blocked/permission")
    past.work(past.file(), Move("blocked/issue", "waits-for-item", changes={"blocked_on": 1}))
    past.merge(1)
    past.hand_back(fifth := past.file(), "May I drop the orders table?")
    factory.round("unblocker")

    assert [entry["item"] for entry in factory("inbox") if entry["kind"] in ("decision", "permission")] == [fifth]
    assert counts(factory) == [(2, 0), (1, 4)]


def test_one_that_lay_in_the_inbox_overnight_did_reach_a_person(factory):
    past = History(factory, "shop")
    for _ in range(2):
        past.hand_back(past.file(), "Which database?")
    first = past.today
    past.next_day()
    factory.round("bookkeeper")

    factory("answer", 1, "SQLite", "--standing")
    factory.round("unblocker")

    assert counts(factory) == [(2, 0), (0, 1)]
    assert factory("ledger", "recount", first, "2d")["windows"][1]["figures"]["hand_backs"] == 2
