from zoneinfo import ZoneInfo

import pytest

from autograder.rounding import rounded
from autograder.tables.numbers_and_dates import parse_moment, parse_number

NEW_YORK = ZoneInfo("America/New_York")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2", 2),
        ("1.5E+00", 1.5),
        ("1,5", 1.5),
        (".5", 0.5),
        ("1,000.00", 1000),
        ("1.000,50", 1000.5),
        ("−1", -1),
    ],
)
def test_numbers_are_read_in_either_convention(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("text", ["1,000", "1.200", "nan", "inf", "1e3", "1_0", "", "2 1", "1.2.3"])
def test_what_is_not_clearly_one_number_is_refused(text):
    with pytest.raises(ValueError, match=r"not a number|thousands"):
        parse_number(text)


def test_a_half_rounds_up():
    assert [rounded(value) for value in (0.125, 2.675, 1.005)] == [0.13, 2.68, 1.01]


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-15 23:59",
        "2026-03-15",
        "2026/03/15 11:59 pm",
        "15.03.2026 23:59",
        "3/15/2026 11:59 PM",
        "Sunday, 15 March 2026, 11:59\u202fPM",
        "March 15, 2026 23:59 EDT",
        "2026-03-16T03:59:00Z",
        "2026-03-16 05:59 UTC+2",
    ],
)
def test_spellings_of_one_moment_agree(text):
    assert parse_moment(text, NEW_YORK).isoformat() == "2026-03-15T23:59:00-04:00"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2026", "4 March or 3 April"),
        ("15/03/26", "four-digit year"),
        ("March 2026", "not a whole date"),
        ("46096", "not a date"),
        ("2026-15-03", "not a date"),
        ("2026-03-08 02:30", "clocks change"),
        ("2026-11-01 01:30", "clocks change"),
        ("2026-03-15 23:59 CST", "no name of America/New_York"),
    ],
)
def test_a_doubtful_date_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_moment(text, NEW_YORK)


def test_a_stated_order_settles_day_and_month_but_leaves_iso_dates_alone():
    assert parse_moment("03/04/26", NEW_YORK, "day-first").month == 4
    assert parse_moment("03/04/26", NEW_YORK, "month-first").month == 3
    assert parse_moment("2026-03-04", NEW_YORK, "day-first").month == 3


@pytest.mark.parametrize("text", ["1,250", "1.250"])
def test_three_digits_after_either_separator_follow_one_rule(text):
    assert parse_number(text, most=100) == 1.25
    for most in (None, 2000):
        with pytest.raises(ValueError, match="thousands or decimals"):
            parse_number(text, most)
