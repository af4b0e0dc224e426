from datetime import date

import pytest

from kbp.corpus.dates import date_in_dateline, date_in_id, parse_date

DAY = date(2013, 2, 14)


@pytest.mark.parametrize(
    "value",
    [
        "2013-02-14",
        "2013/2/14 9:30",
        "20130214",
        "Feb. 14th, 2013",
        "14.02.2013",
        "2/14/2013",
        "Thu, 14 Feb 2013 23:00 EST",
    ],
)
def test_a_full_date(value):
    assert parse_date(value) == DAY


@pytest.mark.parametrize(
    "value", ["", "01/02/2013", "14/02/13", "2013", "201302", "May 2013", "2013-02-30", "1360800000"]
)
def test_an_ambiguous_or_partial_date_is_not_guessed(value):
    assert parse_date(value) is None


@pytest.mark.parametrize("name", ["NYT_ENG_20130214.0090", "ENG_NW_001278_20130214_F00011JDX", "2013-02-14 minutes"])
def test_date_in_id(name):
    assert date_in_id(name) == DAY


@pytest.mark.parametrize("name", ["DW_ENG_19120101", "WP_120130214", "abcdef0123456789abcdefab20130214", "X_20131402"])
def test_serial_numbers_are_not_dates(name):
    assert date_in_id(name) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Venn quits\r\n\r\nNEW YORK, Feb. 14, 2013 (AP) - She quit.", DAY),
        ("Venn quits\nThursday, 14 February 2013\nShe quit.", DAY),
        ("OSLO, Feb. 14 (AP) - She quit.", None),
        ("Orla Venn (born February 14, 2013) is a child.", None),
        ("February 14, 2013 was cold.", None),
    ],
)
def test_dateline(text, expected):
    assert date_in_dateline(text) == expected
