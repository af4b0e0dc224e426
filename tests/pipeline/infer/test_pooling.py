import pytest

from kbp.pipeline.infer import LONGEST_FILLER, MOST_EVIDENCE
from kbp.pipeline.infer.pooling import calibrated
from tests.pipeline.marked import document, entity, inferred, stated, types, verdicts

INES = "[Ines Varga|PERSON#1]"


def pooled(relation, *claims, **query):
    """Each filler and confidence has a document of its own."""
    docs = [document(f"{INES} and {filler} too.", str(i)) for i, (filler, _) in enumerate(claims)]
    mentions = [
        stated(doc, "Ines Varga", relation, types(doc)[1][0], confidence)
        for doc, (_, confidence) in zip(docs, claims, strict=True)
    ]
    return inferred(entity("Ines Varga", *docs, **query), docs, mentions, implications=False)


@pytest.mark.parametrize(
    ("relation", "first", "second", "filler"),
    [
        ("spouse", "[Berg|PERSON]", "[Pal Berg|PERSON]", "Pal Berg"),
        ("spouse", "[William Berg|PERSON]", "[Bill Berg|PERSON]", "William Berg"),
        ("employee", "[Norvik|ORG]", "[Norvik Steel Corp.|ORG]", "Norvik Steel Corp."),
        ("employee", "[ICS|ORG]", "[Institute for Coastal Studies|ORG]", "Institute for Coastal Studies"),
        ("title", "[chief executive|TITLE]", "[chief executive officer|TITLE]", "chief executive"),
        ("lives_in", "[Bombay|CITY]", "[Mumbai|CITY]", "Bombay"),
        ("lives_in", "[California|STATE]", "[Calif.|STATE]", "California"),
        ("origin", "[Germany|COUNTRY]", "[German|NATIONALITY]", "German"),
        ("title", "[biologist|TITLE]", "[marine biologist|TITLE]", "marine biologist"),
        ("born_on", "March 1941", "3 March 1941", "1941-03-03"),
        ("born_on", "3 March", "3 March 1941", "1941-03-03"),
    ],
)
def test_duplicates_merge_under_the_fullest_name_which_the_first_evidence_holds(relation, first, second, filler):
    (fact,) = pooled(relation, (first, 0.9), (second, 0.8))
    assert fact.filler == filler and len(fact.evidence) == 2
    assert fact.filler_span == fact.evidence[0].filler.bare()


@pytest.mark.parametrize(
    ("relation", "first", "second"),
    [
        ("parent", "[Pal Berg|PERSON]", "[Eva Berg|PERSON]"),
        ("employee", "[Halden|CITY]", "[Halden Bank|ORG]"),
        ("employee", "[Halden University|ORG]", "[Halden University Press|ORG]"),
        ("lives_in", "[York|CITY]", "[New York City|CITY]"),
        ("title", "[president|TITLE]", "[vice president|TITLE]"),
        ("charges", "[murder|CHARGE]", "[attempted murder|CHARGE]"),
        ("born_on", "March 1941", "July 1941"),
    ],
)
def test_different_fillers_stay_apart(relation, first, second):
    assert len(pooled(relation, (first, 0.9), (second, 0.8))) == 2


def test_a_short_name_joins_one_long_name_and_does_not_bridge_two():
    facts = pooled("parent", ("[Berg|PERSON]", 0.9), ("[Pal Berg|PERSON]", 0.7), ("[Eva Berg|PERSON]", 0.8))
    assert [(fact.filler, len(fact.evidence)) for fact in facts] == [("Eva Berg", 2), ("Pal Berg", 1)]


def test_a_much_weaker_mention_does_not_name_the_filler():
    assert pooled("born_on", ("1941", 0.9), ("3 March 1941", 0.1))[0].filler == "1941-XX-XX"


def test_repetition_adds_less_and_less():
    facts = [pooled("lives_in", *[("[Lyon|CITY]", 0.4)] * times)[0] for times in (1, 2, 3, 12)]
    once, twice, thrice, often = (fact.confidence for fact in facts)
    assert once < 0.5 and twice - once > thrice - twice > 0 and thrice < often < 0.9
    assert len(facts[-1].evidence) == MOST_EVIDENCE


def test_a_second_hop_is_less_sure_for_a_doubtful_first():
    sure, doubtful = (pooled("age", ("40", 0.9), slot="per:age", hop=1, prior=prior)[0] for prior in (1, 0.6))
    assert doubtful.confidence <= 0.6 < sure.confidence


def test_calibration_shortens_the_odds_and_keeps_their_order():
    confidences = [calibrated(evidence, 1) for evidence in (0, 0.2, 0.5, 0.9, 1)]
    assert confidences == pytest.approx([0, 0.32, 0.5, 0.76, 0.99], abs=0.005)
    assert calibrated(1, 0.6) == pytest.approx(0.6)


def test_a_sentence_counts_once_and_a_pair_can_have_several_labels():
    doc = document(f"{INES} loves [her|#1] [Lyon|CITY].")
    claims = [("Ines Varga", "born_in", 0.6), ("her", "born_in", 0.8), ("her", "lives_in", 0.7)]
    mentions = [stated(doc, subject, relation, "Lyon", confidence) for subject, relation, confidence in claims]
    facts = inferred(entity("Ines Varga", doc), [doc], mentions)
    assert [fact.slot for fact in facts] == ["per:city_of_birth", "per:cities_of_residence"]
    assert [fact.confidence for fact in facts] == [round(calibrated(best, 1), 3) for best in (0.8, 0.7)]


def test_an_inverse_slot_is_filled_by_the_name_that_a_pronoun_stands_for():
    doc = document(f"{INES} won. [She|#1] was born in [Lyon|CITY].")
    facts = inferred(entity("Lyon", doc), [doc], [stated(doc, "She", "born_in", "Lyon")])
    assert verdicts(facts) == {("gpe:births_in_city", "Ines Varga"): "kept"}


@pytest.mark.parametrize("filler", ["[him|#2]", f"[P{'a' * LONGEST_FILLER}l|PERSON]"], ids=["unnamed", "too long"])
def test_a_filler_needs_a_name_that_can_be_submitted(filler):
    doc = document(f"{INES} wed {filler}.")
    assert inferred(entity("Ines Varga", doc), [doc], [stated(doc, "Ines Varga", "spouse", types(doc)[1][0])]) == []
