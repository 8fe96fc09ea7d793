"""The main job, from a roadmap to ordered merges."""


def test_a_roadmap_is_built_approved_landed_in_order_and_ticked(factory):
    shop = factory.product(roadmap=["Add a cart", "Add search", "Publish the report"], checks=["ls item-*.txt"])

    assert factory("up", "--until-idle")["states"] == {"gate": 2}
    assert [entry["kind"] for entry in factory("inbox")] == ["approval", "approval", "gated"]

    factory("order", 2, 1)
    factory("approve", 1, 2)
    assert factory("up", "--until-idle")["states"] == {"done": 2}

    assert shop.landed() == [2, 1]
    assert shop.read("ROADMAP.md").splitlines() == ["- [x] Add a cart", "- [x] Add search", "- [ ] Publish the report"]


def test_a_red_check_goes_back_to_the_agent_with_its_evidence(factory):
    factory.product(checks=["! grep -s wrong answer || { echo found $(cat answer); false; }"])
    mends = 'if grep -q "found wrong" "$HEADRACE_PROMPT"; then echo right; else echo wrong; fi > answer'
    factory.team(script=f"{mends}; headrace report done --summary Answered")
    number = factory.add()

    factory.settle()

    assert (factory.item(number).state, factory.item(number).rework) == ("gate", 1)
    assert "+right" in factory("diff", number)["diff"]
