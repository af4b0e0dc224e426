import pytest

from kbp.errors import KbpError
from kbp.pipeline.infer.support import EXTRA, closest, main_evidence
from kbp.pipeline.infer.voting import vote
from kbp.settings import Settings
from kbp.slots import SLOTS
from tests.pipeline.marked import document, entity, inferred, stated

ANA = "[Ana Ruiz|PERSON#1]"
DOC = document(f"{ANA} of [Lyon|CITY] or [Nice|CITY]. [She|#1] loves [Lyon|CITY].")
BIRTH, HOME = "per:city_of_birth", "per:cities_of_residence"


def facts_of(mentions, doc=DOC, **settings):
    return inferred(entity("Ana Ruiz", doc), [doc], mentions, implications=False, **settings)


def kept(facts):
    return {(fact.slot, fact.filler): fact.confidence for fact in facts if not fact.dropped}


def test_sums_give_a_value_several_labels_and_the_baseline_one():
    mentions = [
        stated(DOC, "Ana Ruiz", "born_in", "Lyon", 0.8),
        stated(DOC, "Ana Ruiz", "lives_in", "Lyon", 0.6),
        stated(DOC, "She", "lives_in", "Lyon", 0.6, sentence=1),
    ]
    assert kept(facts_of(mentions, inference="sum")) == {(BIRTH, "Lyon"): 0.8, (HOME, "Lyon"): 1.2}
    assert kept(facts_of(mentions, inference="sum", min_confidence=1.1)) == {(HOME, "Lyon"): 1.2}
    assert kept(facts_of(mentions, inference="single-label")) == {(HOME, "Lyon"): 1.2}


def test_a_sentence_counts_once():
    assert kept(facts_of([stated(DOC, "Ana Ruiz", "born_in", "Lyon", 0.4)] * 2, inference="sum")) == {}


def test_only_a_sum_can_have_a_threshold_above_one():
    with pytest.raises(KbpError, match="less than or equal to 1"):
        Settings(min_confidence=1.5)


def test_votes_are_counted_by_model_and_a_single_slot_keeps_one_value():
    opinions = [("Lyon", 0.6), ("Lyon", 0.6), ("Nice", 0.9), ("Nice", 0.1)]
    ballots = [facts_of([stated(DOC, "Ana Ruiz", "born_in", city, confidence)]) for city, confidence in opinions]
    outcomes = [vote(ballots, SLOTS, Settings(min_votes=votes)) for votes in (1, 2, 3)]
    lyon = {(BIRTH, "Lyon"): pytest.approx(ballots[0][0].confidence * 2 / 4, abs=0.001)}
    assert list(map(kept, outcomes)) == [lyon, lyon, {}]
    assert [fact.dropped for fact in outcomes[1]] == [None, "too few votes: 1 of the 2 needed"]


def cited(scores, **texts):
    snippet = document(f"{ANA} born [Lyon|CITY]", doc_id=f"{EXTRA}web")
    (fact,) = facts_of([stated(snippet, "Ana Ruiz", "born_in", "Lyon", 0.9)], snippet)
    assert main_evidence(fact) is None
    docs = [snippet, *(document(text, doc_id=id) for id, text in texts.items())]
    return closest(fact, SLOTS[BIRTH], entity("Ana Ruiz", *docs), {doc.passage.id: doc for doc in docs}, scores)


def test_the_supporting_document_has_the_terms_closest_and_then_the_best_score():
    near, far, apart = (f"{ANA} {between} [Lyon|CITY]" for between in ("of", "was once seen in", "left. Rain fell on"))
    scores = {"a:0": 1, "b:0": 2}
    assert cited(scores, a=near, b=far).evidence[0].doc_id == "a"
    assert cited(scores, a=far, b=apart).evidence[0].doc_id == "a"
    assert cited(scores, a=near, b=near).evidence[0].doc_id == "b"
    assert cited(scores, a=apart, b=apart).evidence[0].doc_id == "b"
    assert cited(scores, a=near).filler_span.start == len("Ana Ruiz of ")


def test_a_filler_that_only_the_extra_corpus_has_is_dropped():
    assert cited({}, a=f"{ANA} of [Nice|CITY]").dropped.startswith("no supporting document")
