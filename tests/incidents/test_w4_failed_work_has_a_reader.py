from headrace.model.times import HOUR


def test_failed_work_is_counted_apart_returns_after_four_hours_and_parks_on_its_third_failure(factory):
    factory.product()
    factory.team(script="exit 3")
    number = factory.add()

    for failures in (1, 2):
        factory.settle()
        factory.clock.advance(3.9 * HOUR)
        factory.settle()
        assert (factory.item(number).state, factory.item(number).failures) == ("failed/implement", failures)
        assert factory("status")["backlog"] == 0
        factory.clock.advance(0.2 * HOUR)
    factory.settle()

    assert (factory.item(number).state, factory.item(number).failures) == ("parked", 3)
    assert [(entry["kind"], entry["command"]) for entry in factory("inbox")] == [("parked", f"headrace retry {number}")]
