import numpy as np
import pytest

from kbp.pipeline.candidates import find_candidates
from kbp.pipeline.extract.lstm import CHAIN, ROLE, SURNAME, LstmExtractor, encode, network_inputs
from kbp.pipeline.extract.units import Units
from kbp.slots import SLOTS
from tests.pipeline.marked import document, text_of

DOC = document(
    "[Ines Varga|PERSON#1] is a [poet|TITLE]. Born in [Lyon|CITY]. "
    "[She|#1] married [Pal Varga|PERSON] and later visited [Oslo|CITY]."
)
CANDIDATES = find_candidates(DOC, SLOTS)


def encoded(doc):
    return encode(doc, Units(doc), find_candidates(doc, SLOTS))


def test_a_sentence_starts_with_the_topic_or_a_blank():
    defining, born, married = encoded(DOC)
    assert (defining.pairs, born.pairs) == ([(1, 4)], [(0, 3)])
    np.testing.assert_array_equal(born.vectors[0], defining.vectors[1])
    topic, she, pal = married.symbols[[0, 1, 3]]
    assert topic[CHAIN] == she[CHAIN] != pal[CHAIN] and topic[ROLE] == pal[ROLE] != she[ROLE]
    assert topic[SURNAME] == pal[SURNAME] != she[SURNAME]
    (plain,) = encoded(document("[Ines Varga|PERSON] saw [Lyon|CITY]."))
    assert not plain.vectors[0].any() and not plain.symbols[0].any() and plain.symbols[1].any()


def test_pairs_with_one_subject_share_its_row():
    sentences = encoded(DOC)
    *_, subjects, pairs = network_inputs(sentences)
    expected = [(i, *pair) for i, sentence in enumerate(sentences) for pair in sentence.pairs]
    assert [(*subjects[subject], filler) for subject, filler in pairs] == expected
    assert len(subjects) == len({pair[:2] for pair in expected}) < len(pairs)


def test_the_shipped_model_reads_plain_sentences_and_keeps_to_each_candidates_relations():
    predictions = LstmExtractor().predict(DOC, CANDIDATES)
    confidences = {(text_of(DOC, DOC.mentions[p.candidate.filler]), p.relation): p.confidence for p in predictions}
    assert confidences["poet", "title"] > 0.5 and confidences["Pal Varga", "spouse"] > 0.5
    assert confidences["Lyon", "born_in"] > confidences.get(("Oslo", "born_in"), 0)
    for p in predictions:
        first, last = DOC.sentences[DOC.mentions[max(p.candidate.subject, p.candidate.filler)].sentence]
        assert p.relation in p.candidate.relations and len(p.attention) == last - first


def test_a_verdict_does_not_depend_on_the_other_candidates():
    def judged(*groups):
        predictions = (p for group in groups for p in LstmExtractor().predict(DOC, group))
        return {(p.candidate.subject, p.candidate.filler, p.relation): p.confidence for p in predictions}

    assert judged([], *([candidate] for candidate in CANDIDATES)) == pytest.approx(judged(CANDIDATES), abs=0.002)
