import shlex


def test_a_milestone_that_ships_waits_for_a_person_and_the_planner_goes_on(factory):
    factory.product(roadmap="1. [ ] Publish the report\n2. [ ] Add a cart\n", gated=[])
    factory.settle()
    factory.restart()
    factory.settle()

    assert [item["title"] for item in factory("list")] == ["Add a cart"]
    assert [(skip["subject"], skip["code"]) for skip in factory.events("roadmap-skip")] == [
        ('shop/"Publish the report"', "publish-gated")
    ]

    (entry,) = (entry for entry in factory("inbox") if entry["kind"] == "gated")
    assert factory(*shlex.split(entry["command"])[1:])["title"] == "Publish the report"
    assert [entry["kind"] for entry in factory("inbox")] == ["approval"]
    assert [decision["kind"] for decision in factory("decisions")] == ["pull"]
    assert factory.refused("pull", "shop", "Publish the report") == "already-filed"


def test_a_product_can_gate_more_and_children_inherit_the_gate(factory):
    roadmap = "- [ ] Migrate the ledger\n- [ ] Launch on Product Hunt\n  - [ ] Write the tagline\n"
    factory.product(roadmap=roadmap, gated=["migrate*"])
    factory.settle()

    assert factory.states() == {}
    assert len(factory("inbox")) == 2
