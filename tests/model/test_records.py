from headrace.model.records import Reason
from headrace.model.refusal import Unreachable
from headrace.model.verdict import Kind, Wait
from tests.model.floors import NOW, run


def test_a_stored_reason_gives_back_its_wait():
    said = ("held", "a person holds it", "headrace release 1", Kind.DECISION)

    assert Reason("merger", "1", *said, NOW).wait == Wait(*said)


def test_a_run_is_live_until_it_has_ended():
    assert (run().live, run(ended_at=NOW).live) == (True, False)


def test_an_outage_says_what_it_is_and_when_to_try_again():
    outage = Unreachable("No answer.", retry_at=NOW)

    assert (outage.code, outage.message, outage.retry_at) == ("unreachable", "No answer.", NOW)
