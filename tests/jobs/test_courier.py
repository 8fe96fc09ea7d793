from headrace.jobs import courier
from headrace.model.refusal import Unreachable
from headrace.model.times import HOUR


def test_an_outage_costs_one_try_a_pass_is_one_fault_and_stops_no_other_product(factory, monkeypatch):
    tried, delivered = [], []

    def deliver(context, effect):
        if effect.subject.startswith("shop"):
            tried.append(effect.subject)
            raise Unreachable("The forge is down.")
        delivered.append(effect.payload)

    monkeypatch.setitem(courier.DELIVERIES, "project", deliver)
    factory.product()
    for number in range(101):
        factory.store.outbox.put("project", f"shop/#{number}")
    for payload in "abc":
        factory.store.outbox.put("project", "blog/#1", payload)

    for _ in range(courier.KEEPS_FAILING):
        factory.clock.advance(HOUR)
        factory.round("courier")

    assert (len(tried), delivered) == (courier.KEEPS_FAILING, ["a", "b", "c"])
    assert [(entry["subject"], entry["code"]) for entry in factory("inbox") if entry["code"] != "job-overdue"] == [
        ("shop", "unreachable")
    ]
