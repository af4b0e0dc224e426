import pytest

from kbp.pipeline.annotate.anaphors import find_anaphors
from kbp.pipeline.annotate.fine_types import typed_mentions
from kbp.pipeline.annotate.tokens import split_words
from kbp.records import Post, Span
from tests.pipeline.marked import analysed, chains, document, mention, types


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("She sold his share of it.", "She/PERSON his/PERSON it/ORGANIZATION"),
        ("The steel company left/VBD this town.", "company/ORGANIZATION town/CITY"),
        ("The chemist said so.", "chemist/PERSON"),
        ("A company said so.", ""),
        ("The bank of the river.", ""),
        ("The company car.", ""),
        ("[Varga|PERSON], the chemist, said so.", ""),
        ("The chemist, [Varga|PERSON], said so.", ""),
        ("[Varga|PERSON] was the chemist.", ""),
        ("[Varga|PERSON] was the company's.", "company/ORGANIZATION"),
        ("[Its My Life|WORK_OF_ART] sold.", ""),
    ],
)
def test_what_may_stand_for_an_entity(marked, expected):
    text, analysis = analysed(marked)
    words = split_words(text)
    anaphors = find_anaphors(typed_mentions(analysis, words, []), words, analysis)
    assert [f"{words[anaphor.first]}/{anaphor.type}" for anaphor in anaphors] == expected.split()


def test_the_annotators_chains_are_followed():
    doc = document("[Ines Varga|PERSON#1] runs [Norvik|ORG#2]. [She|#1] said [the company|#2] was [her|#1] life.")
    assert chains(doc) == [["Ines Varga", "She", "her"], ["Norvik", "company"]]


def test_a_chain_between_different_kinds_of_thing_is_not():
    doc = document("[Norvik|ORG#1] hired [Ines Varga|PERSON#1]. [She|#1] left.")
    assert chains(doc)[0] == ["Norvik"]


def test_a_title_that_stands_for_a_person_is_a_title_no_more():
    doc = document("[Ines Varga|PERSON#1] came. [The chemist|#1] said so.")
    assert types(doc) == [("Ines Varga", "PERSON"), ("chemist", "PERSON")]
    assert types(document("The chemist said so.")) == [("chemist", "TITLE")]


def test_it_takes_the_type_of_its_antecedent():
    assert mention(document("[Lyon|GPE#1] grew. [It|#1] is old."), "It").type == "CITY"


def test_an_it_that_stands_for_nothing_is_no_mention():
    assert document("Then it rained.").mentions == []


def test_i_is_the_author_of_the_post():
    posts = [
        Post(start=0, end=15, author=Span(start=0, end=5, text="ivee7")),
        Post(start=15, end=29, author=Span(start=15, end=20, text="tberg")),
    ]
    doc = document("ivee7\n\nI ran.\n\ntberg\n\nMy go.", posts=posts)
    assert chains(doc) == [["ivee7", "I"], ["tberg", "My"]]
