import pytest

from kbp.gazetteer import gazetteer
from kbp.records import Type

CITY, STATE, COUNTRY = Type.CITY, Type.STATE, Type.COUNTRY


@pytest.mark.parametrize(
    ("name", "type"),
    [
        ("LYON", CITY),
        ("Sao Paulo", CITY),
        ("Bombay", CITY),
        ("Calif.", STATE),
        ("Bavaria", STATE),
        ("Georgia", STATE),
        ("Georgia", COUNTRY),
        ("the U.S.", COUNTRY),
        ("Europe", Type.LOCATION),
    ],
)
def test_places(name, type):
    assert {place.type for place in gazetteer().places(name, type)} == {type}


def test_other_words_are_no_places():
    assert not gazetteer().places("Norvikhavn") and not gazetteer().places("") and not gazetteer().places("Lyon", STATE)


@pytest.mark.parametrize(
    ("outer", "outer_type", "inner", "inner_type", "expected"),
    [
        ("France", COUNTRY, "Lyon", CITY, True),
        ("Norway", COUNTRY, "Lyon", CITY, False),
        ("Ore.", STATE, "Portland", CITY, True),
        ("Maine", STATE, "Portland", CITY, True),
        ("Ohio", STATE, "Seattle", CITY, False),
        ("Bavaria", STATE, "Munich", CITY, True),
        ("Canada", COUNTRY, "Ontario", STATE, True),
        ("Canada", COUNTRY, "Oregon", STATE, False),
        ("Scotland", COUNTRY, "Glasgow", CITY, True),
        ("England", COUNTRY, "Glasgow", CITY, False),
        ("Britain", COUNTRY, "Glasgow", CITY, True),
        ("Soviet Union", COUNTRY, "Moscow", CITY, True),
        ("Soviet Union", COUNTRY, "Riga", CITY, None),
        ("Yugoslavia", COUNTRY, "Zagreb", CITY, None),
        ("Russia", COUNTRY, "Riga", CITY, False),
        ("Norway", COUNTRY, "Norvikhavn", CITY, None),
    ],
)
def test_contains(outer, outer_type, inner, inner_type, expected):
    assert gazetteer().contains(outer, outer_type, inner, inner_type) is expected


@pytest.mark.parametrize(
    ("one", "other", "type", "same"),
    [
        ("U.S.", "United States of America", COUNTRY, True),
        ("Britain", "United Kingdom", COUNTRY, True),
        ("Germans", "Germany", Type.NATIONALITY, True),
        ("Scottish", "Scotland", Type.NATIONALITY, True),
        ("Calif.", "California", STATE, True),
        ("Pécs", "PECS", CITY, True),
        ("Bombay", "Mumbai", CITY, True),
        ("Cologne", "Köln", CITY, True),
        ("Waterloo", "Austin", CITY, False),  # The one was the other's first name, and is still other cities' own.
        ("Scotland", "England", COUNTRY, False),
        ("Niger", "Nigeria", COUNTRY, False),
        ("Virginia", "West Virginia", STATE, False),
    ],
)
def test_canonical(one, other, type, same):
    assert (gazetteer().canonical(one, type) == gazetteer().canonical(other, type)) is same


def test_large_cities():
    assert gazetteer().is_large_city("Cologne") and not gazetteer().is_large_city("Halden")
