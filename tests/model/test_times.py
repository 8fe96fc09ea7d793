import time

import pytest

from headrace.model.times import Cadence, Hours, rfc3339, spell
from tests.model.floors import DAY, HOUR, MINUTE, NOW


@pytest.fixture(autouse=True)
def _two_hours_east():
    """So that NOW is 10:00 in local time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "EAST-2")
        time.tzset()
        yield
    time.tzset()


def test_a_period_counts_from_the_last_time_and_a_cron_line_is_in_local_time():
    assert (Cadence.every(90), Cadence.every(90).next_after(NOW)) == (Cadence("every 90s", 90), NOW + 90)
    assert Cadence("30 11 * * *").next_after(NOW) == NOW + 90 * MINUTE


@pytest.mark.parametrize(
    ("hours", "text", "inside", "outside"),
    [
        (Hours(605, 720), "10:05-12:00", [5, 119], [4, 120]),
        (Hours(1320, 360), "22:00-06:00", [720, 840, 1199], [719, 1200]),
        (Hours(600, 600), "10:00-10:00", [-1, 0, 1], []),
    ],
)
def test_hours_hold_their_first_minute_and_not_their_last_and_may_span_midnight(hours, text, inside, outside):
    assert str(hours) == text
    assert [minutes for minutes in (*inside, *outside) if NOW + minutes * MINUTE in hours] == inside


def test_an_instant_is_written_in_utc():
    assert rfc3339(NOW + 0.9) == "2027-01-15T08:00:00Z"


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(-5, "0s"), (0, "0s"), (90, "90s"), (60, "1m"), (121, "2m"), (179, "2m"), (36 * HOUR, "36h"), (7 * DAY, "7d")],
)
def test_a_duration_is_spelled_in_its_largest_unit_that_loses_little(seconds, text):
    assert spell(seconds) == text
