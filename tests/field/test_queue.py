from headrace.model.times import HOUR
from headrace.model.verdict import amend
from tests.handbacks import blocked, kinds
from tests.scanning import Lint


def test_a_day_with_nothing_to_do_starts_no_agent(factory):
    factory.product(roadmap="- [x] Add a cart\n")
    for _ in range(8):
        factory.clock.advance(3 * HOUR)
        factory.settle()
    assert (factory.events("spawned"), factory("inbox"), factory("status")["healthy"]) == ([], [], True)


def test_a_cancelled_finding_never_returns_and_a_mended_one_that_went_away_does(factory):
    lint = Lint(factory, "cancelled", "mended", "lingers")
    factory.settle()
    factory("cancel", 1)
    lint.mend(2)
    lint.mend(3)

    lint.next_day("lingers")
    lint.next_day("cancelled", "mended", "lingers")

    assert lint.filed == ["cancelled", "mended", "lingers", "mended"]
    assert factory.item(4).generation == 2


def test_a_review_and_its_author_who_never_agree_reach_a_person_with_the_history(factory):
    factory.product()
    factory.team("critics", "headrace report changes --summary 'Still wrong'", stages=["review"])
    factory.configure(limits={"rework": 1})
    number = factory.add()
    factory.context.move(factory.item(number), amend({"failures": 2}))
    factory.settle()

    assert (kinds(factory), factory.item(number).failures) == (["parked"], 3)
    assert factory.cli("show", number).out.count("Still wrong") == 2


def test_what_is_held_blocked_or_after_another_takes_no_worker_and_starves_nothing(factory):
    factory.product()
    factory.team(workers=1)
    asks, held = blocked(factory), factory.add()
    factory("hold", held)
    waits, last = factory.add("Later", "--after", held), factory.add()
    factory.settle()
    assert factory.states() == {asks: "blocked/decision", held: "ready", waits: "ready", last: "gate"}
    assert [factory.why(number) for number in (held, waits)] == [["held"], ["waits-for-item"]]


def test_a_cycle_of_order_and_after_is_refused_and_named(factory):
    factory.product()
    for _ in range(3):
        factory.add()
    factory("after", 2, 1)
    factory("order", 2, 3)
    for words, named in [(("after", 1, 2), "12"), (("order", 2, 1), "12"), (("after", 1, 3), "123")]:
        error = factory(*words, status=1)["error"]
        assert (error["code"], {char for char in error["message"] if char.isdigit()}) == ("cycle", set(named))
    assert (factory.item(1).after, factory.item(1).behind) == ((), ())


def test_the_items_of_a_team_that_leaves_the_config_are_shown_and_rerouted(factory):
    factory.product()
    factory.team("night")
    number = factory.add("Add a cart", "--assign", "night")
    del factory.settings["teams"]["night"]
    factory.configure()
    assert (factory.why(number), factory("status")["unroutable"]) == (["unroutable"], 1)

    factory.settle()
    assert (factory.item(number).state, factory.item(number).assignees) == ("gate", ("dev",))
