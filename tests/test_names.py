import pytest

from kbp.names import compatible, core, fold, is_parent, is_vague, shortens
from kbp.records import Type

PERSON, ORG = Type.PERSON, Type.ORGANIZATION


@pytest.mark.parametrize(
    ("name", "folded"),
    [
        ("Inés  VARGA", "ines varga"),
        ("Ine\u0301s Var\u00adga", "ines varga"),
        ("In&eacute;s\nVarga", "ines varga"),
        ("The U.S.", "us"),
        ("The", "the"),
        ("Berg &amp; Dahl", "berg and dahl"),
        ("O’Hara-Straße", "o hara strasse"),
        ("...", ""),
    ],
)
def test_fold(name, folded):
    assert fold(name) == tuple(folded.split())


@pytest.mark.parametrize(
    ("name", "type", "expected"),
    [
        ("Prof. Dr. Ines Varga", PERSON, "ines varga"),
        ("Prince", PERSON, "prince"),
        ("Norvik & Co., Ltd.", ORG, "norvik"),
        ("The Company", ORG, "company"),
        ("General Freight", ORG, "general freight"),
        ("St. Olaf", Type.CITY, "st olaf"),
    ],
)
def test_core(name, type, expected):
    assert core(name, type) == tuple(expected.split())


@pytest.mark.parametrize(
    ("short", "long", "type"),
    [
        ("Varga", "Ines Varga", PERSON),
        ("Ines", "Ines Varga", PERSON),
        ("I. Varga", "Ines Maria Varga", PERSON),
        ("Bill Berg", "William J. Berg", PERSON),
        ("John Berg", "John V. Berg", PERSON),
        ("Norvik", "Norvik Steel Corp.", ORG),
        ("ICS", "Institute for Coastal Studies", ORG),
        ("I.F.C.S.", "Institute for Coastal Studies", ORG),
        ("Coastal Democrats", "Coastal Democratic Party", ORG),
        ("Rovers", "Halden Rovers", ORG),
    ],
)
def test_short_forms(short, long, type):
    short, long = core(short, type), core(long, type)
    assert shortens(short, long, type) and not shortens(long, short, type)
    assert compatible(long, short, type)


@pytest.mark.parametrize(
    ("one", "other", "type"),
    [
        ("Ines Varga", "Tomas Varga", PERSON),
        ("John A. Berg", "John B. Berg", PERSON),
        ("Pal Berg", "Pal Berg Jr.", PERSON),
        ("Olaf Berg II", "Olaf Berg III", PERSON),
        ("Tomas Martin", "Martin Tomas", PERSON),
        ("...", "Ines Varga", PERSON),
        ("Halden", "Bank of Halden", ORG),
        ("Norvik Steel", "Norvik Shipping", ORG),
        ("York", "New York", Type.CITY),
    ],
)
def test_different_names(one, other, type):
    assert not compatible(core(one, type), core(other, type), type)


def test_vague_names():
    vague = [("Dr. Varga", PERSON), ("the Senate", ORG), ("The University", ORG)]
    telling = [("Ines Varga", PERSON), ("Norvik", ORG), ("Halden University", ORG), ("Lyon", Type.CITY)]
    assert [(name, type) for name, type in vague + telling if is_vague(core(name, type), type)] == vague


@pytest.mark.parametrize(
    ("short", "long", "parent"),
    [
        ("Halden University", "Halden University Press", True),
        ("Halden University", "Halden University of Technology", False),
        ("Halden University", "Halden University", False),
        ("Norvik", "Norvik Steel", False),
    ],
)
def test_a_whole_name_that_begins_another_is_its_parent(short, long, parent):
    assert is_parent(fold(short), fold(long)) is parent
