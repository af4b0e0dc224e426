import pytest

from tests.pipeline.marked import chains, document, mention


@pytest.mark.parametrize(
    "marked",
    [
        "[Ines Varga|PERSON] came. [Varga|PERSON] spoke. [Ines|PERSON] left.",
        "[Varga|PERSON] quits.\n\n[Ines Varga|PERSON] left.",
        "[William J. Berg|PERSON] came. [Bill Berg|PERSON] left.",
        "[Ines Varga|PERSON] came. [Varga|ORG] left.",
        "[Ines Varga|PERSON] came. Mrs. [Ines Varga|PERSON] spoke. Ms. [Varga|PERSON] left.",
        "Mr. and Mrs. [Pal Berg|PERSON] came. Mr. [Berg|PERSON] left.",
        "Mr. [Berg|PERSON] left. Fans miss [Berg|PERSON].",
        "[Norvik Steel Corp.|ORG] grew. [Norvik Steel|ORG] fell. [Norvik|ORG] shut.",
        "The [Institute for Coastal Studies|ORG] grew. The [ICS|ORG] shut.",
    ],
)
def test_one_entity(marked):
    doc = document(marked)
    assert len(chains(doc)) == 1
    assert len({(m.chain, m.type) for m in doc.mentions}) == 1


@pytest.mark.parametrize(
    "marked",
    [
        "[Ines Varga|PERSON] met [Tomas Varga|PERSON].",
        "[Pal Berg Jr.|PERSON] met [Pal Berg Sr.|PERSON] there.",
        "[John A. Berg|PERSON] met [John B. Berg|PERSON].",
        "[Tomas Berg|PERSON] has a son, [Tomas|PERSON].",
        "Mr. [Berg|PERSON] came. Mrs. [Berg|PERSON] left.",
        "[Mrs Berg|PERSON] came. [Mr Berg|PERSON] left.",
        "[Pal Berg|PERSON] and Mrs. [Pal Berg|PERSON] came.",
        "Mr. [Pal Berg|PERSON] came. [Mrs. Pal Berg|PERSON] left.",
        "[Norvik University|ORG] grew. [Norvik University Press|ORG] shut.",
        "[Norvik|ORG] owns [Norvik Shipping|ORG].",
        "The [Bank of Norvik|ORG] grew. The [Bank of Halden|ORG] shut.",
        "[Ines Lyon|PERSON] came. Rain fell in [Lyon|GPE].",
    ],
)
def test_two_entities(marked):
    assert len(document(marked).chains) == 2


@pytest.mark.parametrize("wife", ["[Mrs. Varga|PERSON]", "Mrs. [Varga|PERSON]"])
def test_mrs_is_the_later_of_two_who_share_a_surname(wife):
    doc = document(f"[Tomas Varga|PERSON] wed [Ines Varga|PERSON]. {wife} spoke.")
    assert doc.mentions[-1].chain == mention(doc, "Ines Varga").chain


def test_mr_and_mrs_keep_to_their_own_chains():
    doc = document("[Pal Berg|PERSON] came. " + "[Mr. Berg|PERSON] spoke. [Mrs. Berg|PERSON] left. " * 2)
    assert chains(doc) == [["Pal Berg", "Mr. Berg", "Mr. Berg"], ["Mrs. Berg", "Mrs. Berg"]]


def test_the_names_of_a_country_corefer():
    assert len(document("The [U.S.|GPE] is the [United States|GPE].").chains) == 1


def test_without_coreference_only_equal_names_are_joined():
    doc = document(
        "[Ines Varga|PERSON#1] came. [Varga|PERSON] and [she|#1] met [Ines Varga|PERSON].", coreference=False
    )
    assert chains(doc) == [["Ines Varga", "Ines Varga"], ["Varga"]]
