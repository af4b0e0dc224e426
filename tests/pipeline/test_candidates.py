import pytest

from kbp.pipeline.candidates import FARTHEST, find_candidates, topic
from kbp.slots import SLOTS
from tests.pipeline.marked import document, mention, text_of

INES = "[Ines Varga|PERSON#1]"


def pairs(doc, wanted=None):
    return {
        (text_of(doc, doc.mentions[c.subject]), text_of(doc, doc.mentions[c.filler])): set(c.relations)
        for c in find_candidates(doc, SLOTS, wanted)
    }


def test_types_decide_the_relations_and_their_direction():
    assert pairs(document(f"In 1941 {INES} saw [Lyon|CITY].")) == {
        ("Ines Varga", "1941"): {"born_on", "died_on"},
        ("Ines Varga", "Lyon"): {"born_in", "died_in", "lives_in", "employee"},
    }


@pytest.mark.parametrize(
    "marked",
    [
        "",
        f"{INES} left. Rain fell in [Lyon|CITY].",
        f"{INES} {'ran ' * FARTHEST}to [Lyon|CITY].",
        f"{INES} hurt [her|#1] foot.",
        f"{INES} is {INES}.",
        f"{INES} left on Monday.",
    ],
    ids=["empty", "two sentences", "too far", "own pronoun", "own name", "unresolved date"],
)
def test_no_candidates(marked):
    assert pairs(document(marked)) == {}


def test_an_alias_is_a_later_name_and_all_that_one_chain_can_have():
    assert pairs(document(f"{INES} sang as [Nes|PERSON#1].")) == {("Ines Varga", "Nes"): {"alias"}}
    found = pairs(document(f"{INES} met [Pal Berg|PERSON]."))
    assert found["Ines Varga", "Pal Berg"] - found["Pal Berg", "Ines Varga"] == {"alias"}


def test_only_what_bears_on_the_wanted_chains_is_paired():
    doc = document(f"{INES} saw [Pal Berg|PERSON] and [Eva Lund|PERSON] in [Lyon|CITY].")
    ines, lyon = mention(doc, "Ines Varga").chain, mention(doc, "Lyon").chain
    assert pairs(doc, {}) == {}
    assert pairs(doc, {ines: {"born_in"}}) == {("Ines Varga", "Lyon"): {"born_in"}}
    assert {subject for subject, _ in pairs(doc, {lyon: {"born_in"}})} == {"Ines Varga", "Pal Berg", "Eva Lund"}
    assert pairs(doc, {ines: {"sibling"}})["Pal Berg", "Eva Lund"] == {"parent", "sibling", "spouse"}


@pytest.mark.parametrize(
    ("marked", "start", "expected"),
    [
        (f"{INES} was a poet.", 0, 0),
        (f"{INES}\n\n{INES} (born 1941) is a poet.", 0, 0),
        (f"{INES} was a poet.", 500, None),
        (f"{INES} was arrested.", 0, None),
        (f"[Lyon|CITY] is a city where {INES} is a poet.", 0, None),
    ],
)
def test_the_topic_is_defined_at_the_start_of_a_document(marked, start, expected):
    assert topic(document(marked, start=start)) == expected


def test_the_topic_stands_in_only_where_a_sentence_leaves_it_out():
    doc = document(f"{INES} is a poet. Born in [Lyon|CITY]. [She|#1] saw [Oslo|CITY].")
    assert set(pairs(doc)) == {("Ines Varga", "poet"), ("Ines Varga", "Lyon"), ("She", "Oslo")}
