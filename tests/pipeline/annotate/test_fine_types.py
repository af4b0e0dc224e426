import pytest

from kbp.pipeline.annotate.lexicon import Lexicon
from kbp.records import GivenName, Type
from tests.pipeline.marked import document, types


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Norvik|ORG] made [Tide|PRODUCT].", [("Norvik", "ORGANIZATION"), ("Tide", "MISC")]),
        ("[Ines Varga|PERSON], [OBE|PERSON], met [JFK|PERSON].", [("Ines Varga", "PERSON"), ("JFK", "PERSON")]),
        ("[Herb Berg|PERSON] won. Herb left.", [("Herb Berg", "PERSON"), ("Herb", "PERSON")]),
        ("It cost [a lot|MONEY].", []),
        ("See [the Norvik Group's|ORG] plan.", [("Norvik Group", "ORGANIZATION")]),
        ("See [Norvik (Oslo)|ORG] now.", [("Norvik (Oslo)", "ORGANIZATION")]),
        ("See [the|ORG] plan.", []),
        ("A [former senator|TITLE] spoke.", [("senator", "TITLE")]),
        ("A [Catholic|NORP] and a [Dane|NORP].", [("Catholic", "RELIGION"), ("Dane", "NATIONALITY")]),
        ("A Hungarian chemist.", [("Hungarian", "NATIONALITY"), ("chemist", "TITLE")]),
        ("They judge/VBP us.", []),
        ("A death from lung [cancer|CAUSE_OF_DEATH].", [("lung cancer", "CAUSE_OF_DEATH")]),
        ("Tried for fraud.", [("fraud", "CHARGE")]),
        ("See [Catholic Relief 2000|ORG].", [("Catholic Relief 2000", "ORGANIZATION")]),
        ("On 5 [April|PERSON] 1950.", [("5 April 1950", "DATE")]),
        ("See [www.norvik.com|ORG].", [("www.norvik.com", "URL")]),
        ("[Norvik.com|ORG] grew.", [("Norvik.com", "ORGANIZATION")]),
        ("See [Norvik. Halden|ORG] now.", []),
    ],
)
def test_types(marked, expected):
    assert types(document(marked, coreference=False)) == expected


def test_a_users_list_overrules_the_annotator():
    doc = document("A [Luthier|PERSON] came.", lexicon=Lexicon({Type.TITLE: ["luthier"]}))
    assert types(doc) == [("Luthier", "TITLE")]


def test_a_querys_name_overrules_the_annotator():
    doc = document("[Red Fox|PERSON] grew. Red Fox fell.", given=GivenName(name="Red Fox", type="ORGANIZATION"))
    assert types(doc) == [("Red Fox", "ORGANIZATION")] * 2


def test_a_listed_phrase_with_a_capital_matches_only_as_written():
    lexicon = Lexicon({Type.NATIONALITY: ["Polish"], Type.TITLE: ["head", "head gardener"]})
    found = lexicon.find(["polish", "Polish", "Head", "Gardener"])
    assert list(found) == [(1, 2, "NATIONALITY"), (2, 4, "TITLE")]
