import pytest


@pytest.fixture
def shop(factory):
    for name in ("dev", "two", "three", "four"):
        factory.team(name, workers=1)
    return factory.product(roadmap="## Now\n\n- [ ] Add export of orders to CSV\n\n## Next\n", tick=False)


def test_four_dry_teams_get_one_item_whatever_becomes_of_it(factory, shop):
    factory.settle()
    assert factory.states() == {1: "gate"}
    assert "already-filed" in factory.why("shop")

    factory("approve", 1)
    factory.settle()
    factory.restart()
    factory.settle()

    assert "- [ ]" in shop.read("ROADMAP.md")
    assert factory.states() == {1: "done"}


def test_a_cancelled_milestone_is_not_filed_again(factory, shop):
    factory.round("planner")
    factory("cancel", 1)
    factory.settle()

    assert factory.states() == {1: "cancelled"}


def test_moving_and_rewording_its_line_files_nothing_and_it_is_still_ticked(factory, shop):
    factory.settings["products"]["shop"]["tick"] = True
    factory.configure()
    factory.settle()
    for line in ("Add export of orders to CSV", "Add **export** of the orders to CSV"):
        shop.commit({"ROADMAP.md": f"## Now\n\n## Next\n\n- [ ] {line}\n"})
        factory.settle()
    assert (factory.states(), factory.item(1).holds) == ({1: "gate"}, ())

    factory("approve", 1)
    factory.settle()

    assert shop.read("ROADMAP.md").endswith("- [x] Add **export** of the orders to CSV")
    assert factory.states() == {1: "done"}


def test_renaming_the_product_files_nothing(factory, shop):
    factory.settle()
    factory.settings["products"] = {"store": factory.settings["products"]["shop"]}
    factory.configure()
    factory.settle()

    assert [(item["id"], item["product"]) for item in factory("list")] == [(1, "store")]
