import pytest

ROADMAP = ["Build and release fleetbroker OSS core", "Publish a post-launch report", "Build paid features"]


@pytest.fixture
def idle_teams(factory):
    for name in ("dev", "two", "three", "four"):
        factory.team(name, workers=1)
    return factory


@pytest.mark.parametrize(("verb", "code"), [("kill", "product-killed"), ("archive", "product-archived")])
def test_nothing_is_filed_and_each_milestone_is_logged_once(idle_teams, verb, code):
    factory = idle_teams
    factory.product("fleetbroker", ROADMAP, tick=False)
    factory("product", verb, "fleetbroker", "--reason", "No demand")

    for _ in range(3):
        factory.settle()
        factory.restart()

    assert factory.states() == {}
    lines = [line.partition("  ")[2] for line in factory.cli("journal").out.splitlines() if "roadmap-skip" in line]
    assert lines == [f'roadmap-skip: fleetbroker/"{title}"  reason={code} (see decision log)' for title in ROADMAP]


def test_no_chain_of_config_edits_revives_it(idle_teams):
    factory = idle_teams
    repo = factory.product("fleetbroker", ROADMAP, tick=False)
    factory("product", "kill", "fleetbroker", "--reason", "No demand")
    factory.settle()

    factory.settings["products"] = {"renamed": {"repo": f"file://{repo.path}/", "tick": False}}
    factory.configure()
    factory.settle()
    moved = repo.path.rename(factory.root / "moved.git")
    for name in ("renamed", "renamed-again"):
        factory.settings["products"] = {name: {"repo": str(moved), "tick": False}}
        factory.configure()
        factory.settle()

    assert factory.states() == {}
    assert len(factory.events("roadmap-skip")) == 3
    assert factory.refused("add", "renamed-again", "Anything") == "product-killed"
    assert factory.refused("pull", "renamed-again", ROADMAP[2]) == "product-killed"


def test_a_kill_logs_then_strikes_and_a_revival_takes_back_only_its_own_strikes(factory):
    before = "- [ ] Add a cart\n- [ ] ~~Add a blog~~\n- [x] Add a home page"
    shop = factory.product(roadmap=before)
    factory("product", "kill", "shop", "--reason", "No demand")
    factory.settle()

    assert shop.read("ROADMAP.md") == before.replace("Add a cart", "~~Add a cart~~")
    events = [entry["event"] for entry in factory("journal")]
    assert events.index("decision") < events.index("roadmap-skip") < events.index("roadmap-written")

    factory("product", "revive", "shop", "--reason", "Demand")
    factory.settle()

    assert shop.read("ROADMAP.md") == before
    assert [item["title"] for item in factory("list")] == ["Add a cart"]
    assert [decision["kind"] for decision in factory("decisions")] == ["kill", "revive"]


def test_an_archive_strikes_nothing_and_a_revival_files_what_it_cancelled(factory):
    shop = factory.product(roadmap=["Add a cart"])
    factory.settle()
    factory("product", "archive", "shop", "--reason", "Later")
    factory.settle()
    assert shop.read("ROADMAP.md") == "- [ ] Add a cart"

    factory("product", "revive", "shop", "--reason", "Now")
    factory.settle()

    assert factory.states() == {1: "cancelled", 2: "gate"}
