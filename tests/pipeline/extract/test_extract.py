from dataclasses import dataclass

import pytest

from kbp.pipeline.candidates import find_candidates
from kbp.pipeline.extract import FAINTEST, extract
from kbp.pipeline.extract.coreferents import with_coreferents
from kbp.pipeline.extract.units import TOPIC, Units
from kbp.records import Prediction
from kbp.slots import SLOTS
from tests.pipeline.marked import document, stated

INES = "[Ines Varga|PERSON#1]"


@dataclass
class Believer:
    """Finds a birthplace wherever there could be one."""

    confidence: float
    pattern: str | None = None
    attention: list[float] | None = None

    def predict(self, doc, candidates):
        return [
            Prediction(candidate=c, relation="born_in", **vars(self)) for c in candidates if "born_in" in c.relations
        ]


def extracted(marked, *extractors, start=100):
    doc = document(marked, start=start)
    return extract(doc, find_candidates(doc, SLOTS), extractors, SLOTS)


def test_extractors_are_independent_witnesses_and_each_leaves_its_reason():
    extractors = Believer(0.5, attention=[0, 0.9, 0, 0.01]), Believer(0.8, pattern="SUBJ of FILL")
    (mention,) = extracted(f"{INES} won. [She|#1] of [Lyon|CITY].", *extractors)
    assert (mention.confidence, mention.pattern, mention.attention) == (0.9, "SUBJ of FILL", [(120, 122, 0.9)])
    assert (mention.subject.text, mention.subject.name.text) == ("She", "Ines Varga")
    assert (mention.sentence.start, mention.sentence.text) == (116, "She of Lyon.")


@pytest.mark.parametrize(
    ("place", "confidence", "slots"),
    [
        ("[Lyon|CITY]", FAINTEST, ["per:city_of_birth"]),
        ("[France|COUNTRY]", 1, ["per:country_of_birth"]),
        ("[Europe|LOCATION]", 1, []),
        ("[Lyon|CITY]", FAINTEST / 2, []),
    ],
)
def test_a_mention_needs_a_slot_and_some_confidence(place, confidence, slots):
    assert [mention.slot for mention in extracted(f"{INES} of {place}.", Believer(confidence))] == slots


def test_a_mention_of_the_topic_cites_the_sentence_of_its_filler():
    (mention,) = extracted(f"{INES} is a poet. Born in [Lyon|CITY].", Believer(1), start=0)
    assert (mention.subject.text, mention.sentence.text) == ("Ines Varga", "Born in Lyon.")


def test_coreferents_in_the_sentence_share_a_relation_once_at_its_best():
    doc = document(f"{INES} loves [her|#1] [Lyon|CITY]. [She|#1] won.")
    mentions = [stated(doc, "Ines Varga", "born_in", "Lyon", 0.6), stated(doc, "her", "born_in", "Lyon", 0.9)]
    shared = [(m.subject.text, m.confidence) for m in with_coreferents(doc, mentions)]
    assert shared == [("Ines Varga", 0.9), ("her", 0.9)]


@pytest.mark.parametrize(
    ("rest", "subjects"),
    [
        (", who/WP left,", ["Ines Varga", "who"]),
        (" (1950) is a poet who/WP left", ["Ines Varga", "who"]),
        (" is a friend of [Pal Berg|PERSON], who/WP left", ["Ines Varga"]),
        (" wrote a book which/WDT left", ["Ines Varga"]),
    ],
)
def test_a_relative_pronoun_shares_the_relations_of_its_antecedent(rest, subjects):
    doc = document(f"{INES}{rest} [Lyon|CITY].")
    assert [m.subject.text for m in with_coreferents(doc, [stated(doc, "Ines Varga", "born_in", "Lyon")])] == subjects


def test_an_alias_is_not_shared_with_coreferents():
    doc = document(f"{INES} said [she|#1] was [Nes|PERSON#1].")
    mentions = [stated(doc, "Ines Varga", "alias", "Nes")]
    assert list(with_coreferents(doc, mentions)) == mentions


def test_a_mention_is_one_unit():
    doc = document(f"{INES} is a [poet|TITLE]. Born in [New York City|CITY]")
    units = Units(doc)
    texts = [doc.span(first, last).text for first, last in zip(units.firsts, units.lasts, strict=True)]
    sentences = ["/".join(texts[first:last]) for first, last in units.sentences]
    assert sentences == ["Ines Varga/is/a/poet/.", "Born/in/New York City"]
    assert [units.place(candidate) for candidate in find_candidates(doc, SLOTS)] == [(0, 0, 3), (1, TOPIC, 2)]
