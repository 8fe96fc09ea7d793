from hypothesis import given, settings
from hypothesis import strategies as st

from headrace.model.order import cycle, dependency, landing_order, predecessors
from tests.model.floors import floor, item


def test_without_an_order_items_land_as_they_were_filed():
    assert [each.id for each in landing_order(floor(item(3), item(1), item(2, "done")).items)] == [1, 3]


def test_a_finished_predecessor_drops_out_and_passes_on_its_own():
    items = floor(item(1, behind=(2,)), item(2, "cancelled", behind=(3,)), item(3)).items

    assert predecessors(items[1], items) == [3]


def test_a_cancelled_dependency_is_named_before_one_that_is_merely_slow():
    items = floor(item(1, after=(2, 3, 4)), item(2, "done"), item(3), item(4, "cancelled")).items

    assert dependency(items[1], items).id == 4


def test_a_cycle_across_every_kind_of_wait_is_named():
    items = floor(item(1, after=(2,)), item(2, behind=(3,)), item(3, "blocked/issue", blocked_on=1)).items

    assert cycle(items) == "1 waits for 2 waits for 3 waits for 1"
    assert cycle({**items, 2: item(2, "done")}) is None


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.permutations(range(1, 8)), st.sets(st.integers(1, 7)))
def test_any_order_holds_whichever_items_are_cancelled(order, cancelled):
    chain = [
        item(number, "cancelled" if number in cancelled else "gate", behind=tuple(order[place - 1 : place]))
        for place, number in enumerate(order)
    ]

    assert [each.id for each in landing_order(floor(*chain).items)] == [n for n in order if n not in cancelled]
