from datetime import date

import pytest

from headrace.model.refusal import BadInput
from headrace.model.window import read_window

TODAY = date(2028, 3, 10)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("2028-03-01", "2028-03-01"),
        ("2028-02", "2028-02-01..2028-02-29"),
        ("2028-03", "2028-03-01..2028-03-10"),
        ("2027-12..2028-01-05", "2027-12-01..2028-01-05"),
        ("1d", "2028-03-10"),
        ("11d", "2028-02-29..2028-03-10"),
    ],
)
def test_a_window_is_whole_days_up_to_today(text, read):
    assert str(read_window(text, TODAY)) == read


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((text, "is not a window") for text in ("", "0d", "March", "2028-03-01..", "0001-01", "2028-3-1", "9" * 9999)),
        ("2027-02-29", "The calendar has no"),
        ("2028-03-05..2028-03-04", "ends before it begins"),
        ("2028-03-11", "has not begun"),
        ("9999d", "Shorten it"),
    ],
    ids=lambda value: value[:24],
)
def test_what_is_no_window_is_refused_with_the_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        read_window(text, TODAY)


def test_a_window_holds_its_first_instant_and_not_the_next_days():
    window = read_window("1970-01-02", TODAY)
    assert [instant in window for instant in (86399.9, 86400, 172799.9, 172800)] == [False, True, True, False]
