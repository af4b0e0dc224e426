import pytest
from stanza.protobuf import Document

from kbp.pipeline.annotate import annotate
from kbp.records import Passage
from training.bench import peer_store
from training.bench.peer_replay import Loss, PeerAnnotator, PeerExtractor
from training.bench.peer_store import Store

TEXT = "Ann raised Tom in Oslo"


class FakeServer:
    """Answers as CoreNLP would, with one sound triple and two that cannot be placed."""

    def __init__(self, annotators):
        pass

    def annotate(self, text):
        parsed = Document(text=text)
        sentence = parsed.sentence.add(tokenOffsetBegin=0, tokenOffsetEnd=5)
        for word in text.split():
            sentence.token.add(pos="NNP", beginChar=text.index(word), endChar=text.index(word) + len(word))
        for i, label in [(0, "PERSON"), (2, "PERSON"), (4, "CITY")]:
            sentence.mentions.add(tokenStartInSentenceInclusive=i, tokenEndInSentenceExclusive=i + 1, ner=label)
        for relation, filler in [("per:children", 2), ("per:spouse", 4), ("per:title", 1)]:
            triple = sentence.kbpTriple.add(relation=relation, confidence=0.5)
            triple.subjectTokens.add(sentenceIndex=0, tokenIndex=0)
            triple.objectTokens.add(sentenceIndex=0, tokenIndex=filler)
        return parsed


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(peer_store, "CoreNLPServer", FakeServer)
    return Store(tmp_path, "depparse")


def test_triples_need_no_candidates_and_losses_have_reasons(store):
    doc = annotate(Passage(doc_id="d", text=TEXT), PeerAnnotator(store))
    [prediction] = PeerExtractor(store).predict(doc, [])
    child, parent = (doc.mentions[i] for i in (prediction.candidate.subject, prediction.candidate.filler))
    assert (doc.name(child), prediction.relation, doc.name(parent)) == ("Tom", "parent", "Ann")
    assert list(PeerExtractor(store).outcomes(doc)) == [prediction, Loss.TYPES, Loss.NO_MENTION]


def test_stored_output_needs_no_server(store, tmp_path, monkeypatch):
    parsed = store[TEXT]
    monkeypatch.setattr(peer_store, "CoreNLPServer", None)
    assert Store(tmp_path, "depparse")[TEXT] == parsed
