"""One line in 36,230 says spawned, and eight say reaped."""

from headrace.model.records import Entry
from tests.history import History

LINES = 36_230
FILLER = """
    INSERT INTO journal (at, event, subject, code, actor, detail)
    WITH RECURSIVE line (number) AS (SELECT 1 UNION ALL SELECT number + 1 FROM line WHERE number < :lines)
    SELECT :now, 'waiting', 'shop', 'paused', 'planner', '' FROM line
"""


def test_retro_does_the_arithmetic_and_the_daemon_does_it_by_the_next_day(factory):
    past = History(factory, "shop")
    journal, now, day = factory.store.journal, factory.clock.now(), past.today
    past.fail(past.file())
    for session in range(8):
        journal.add(Entry(now, "reaped", "shop", "quiet", "keeper", product="shop", run=f"session{session}"))
    past.corrupt(FILLER, lines=LINES - journal.last_id(), now=now)
    assert journal.last_id() == LINES

    (broken,) = (each for each in factory("retro", status=1)["sums"] if each["breaches"])
    assert (broken["working"], len(broken["breaches"])) == ("8 reaped, 1 spawned", 8)

    past.next_day()
    factory.round("reckoner")

    (fault,) = (entry for entry in factory("inbox") if entry["code"] == "reaped-unspawned")
    assert fault["kind"] == "fault"
    assert all(words in fault["detail"] for words in (day, "session0", "and 7 more"))
    assert not factory("status", status=1)["healthy"]
