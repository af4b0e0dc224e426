import pytest

from kbp.records import Type
from kbp.slots import SLOTS
from training.data.stories import parse_story, read_stories

STORY = """\
Poet dies
[Ines Varga|P1], [81|N1], died in [Astoria|C1], [Ore.|S1]
> P1 age N1; P1 died_in C1 S1
"Hello [sic]," said [Pal|P2]."
[They|p1,p2] had wed.
> P1 spouse P2
"""


def test_mentions_slice_back_with_their_entities_and_types():
    story = parse_story(STORY)
    assert story.text.startswith('Poet dies\n\nInes Varga, 81, died in Astoria, Ore. "Hello [sic],"')
    assert [(story.text[m.start : m.end], m.entity, *m.types, m.anaphor) for m in story.mentions] == [
        ("Ines Varga", "P1", Type.PERSON, False),
        ("81", "N1", Type.NUMBER, False),
        ("Astoria", "C1", Type.CITY, False),
        ("Ore.", "S1", Type.STATE, False),
        ("Pal", "P2", Type.PERSON, False),
        ("They", "P1", Type.PERSON, True),
        ("They", "P2", Type.PERSON, True),
    ]


def test_a_fact_lies_within_its_sentence():
    story = parse_story(STORY)
    death = "Ines Varga, 81, died in Astoria, Ore. "
    assert [(f.subject, f.relation, f.filler, story.text[slice(*f.within[0])]) for f in story.facts] == [
        ("P1", "age", "N1", death),
        ("P1", "died_in", "C1", death),
        ("P1", "died_in", "S1", death),
        ("P1", "spouse", "P2", "They had wed. "),
    ]


def test_each_letter_has_the_type_that_the_format_gives_it():
    letters = (
        "P PERSON, O ORGANIZATION, C CITY, S STATE, G COUNTRY, L LOCATION, A NATIONALITY, T TITLE, D DATE, N NUMBER, "
        "U URL, R RELIGION, I IDEOLOGY, K CAUSE_OF_DEATH, H CHARGE, M MISC"
    )
    for letter, type in map(str.split, letters.split(",")):
        assert parse_story(f"[x|{letter}1]").mentions[0].types == {Type(type)}


@pytest.mark.parametrize("sentence", ["[Ana|P1] wed [Bo|P].", "[Ana|P1] wed [Bo [Jr|P3]|P2].", "[Ana|P1 wed [Bo|P2]."])
def test_a_malformed_sentence_is_left_out_with_its_relations(sentence):
    story = parse_story(f"{sentence}\n> P1 spouse P2\n[Cy|P3] left.\n")
    assert (story.text, story.facts, [m.start for m in story.mentions]) == ("Cy left. ", [], [0])


def test_the_stories_teach_every_relation():
    assert {fact.relation for story in read_stories() for fact in story.facts} == set(SLOTS.relations)
