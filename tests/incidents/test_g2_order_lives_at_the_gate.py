from tests.factory import WRITES_A_FILE, git


def test_four_build_at_once_are_approved_in_any_order_and_land_in_the_order_given(factory):
    tested = factory.root / "tested"
    shop = factory.product(checks=[f"git rev-parse HEAD >> {tested}"])
    latches = {number: factory.latch(f"item-{number}") for number in (1, 2, 3, 4)}
    factory.team(script=f'read _ < "{factory.root}/item-$HEADRACE_ITEM.fifo"; {WRITES_A_FILE}')
    for number in latches:
        factory.add(f"Feature {number}")
    factory("order", 3, 1, 4, 2)

    for number in latches:
        factory.working(number)
    assert set(factory.states().values()) == {"picked-up"}

    for number in (2, 4, 1, 3):
        assert shop.landed() == []
        latches[number].open()
        factory.run_until(lambda number=number: factory.item(number).state == "gate")
        factory("approve", number)
        factory.round()
    factory.settle()

    assert shop.landed() == [3, 1, 4, 2]
    landed = git(shop.path, "rev-list", "--first-parent", "-4", "main").split()
    assert set(landed) <= set(tested.read_text().split())
