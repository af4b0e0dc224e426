import shutil
import socket

import pytest

from kbp.errors import KbpError
from kbp.pipeline.annotate.stanza_annotator import StanzaAnnotator, _PlainText, _to_analysis
from tests.pipeline.annotate.toy_stanza import STORY


def test_runs_without_the_network(stanza_dir, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("looked up a host"))
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("connected"))
    analysis = StanzaAnnotator(stanza_dir).analyse(STORY)
    assert analysis.names[:3] == [(0, 2, "PERSON"), (4, 5, "ORG"), (9, 10, "GPE")]
    assert analysis.heads[6:11] == [7, -1, 9, 7, 7]
    assert analysis.chains == [[(1, 2), (6, 7)], [(13, 14), (17, 18)]]


def test_missing_models_name_the_download(tmp_path, stanza_dir):
    with pytest.raises(KbpError, match="kbp download stanza"):
        StanzaAnnotator(tmp_path)
    shutil.copytree(stanza_dir, tmp_path / "partial", ignore=shutil.ignore_patterns("coref"))
    with pytest.raises(KbpError, match=r"coref.*kbp download stanza"):
        StanzaAnnotator(tmp_path / "partial")


@pytest.mark.parametrize("content", [b"", b"not a model"])
def test_damaged_model_is_an_error_and_another_version(tmp_path, stanza_dir, content):
    folder = shutil.copytree(stanza_dir, tmp_path / "copy")
    assert StanzaAnnotator(folder).version == StanzaAnnotator(stanza_dir).version
    (folder / "en" / "tokenize" / "toy.pt").write_bytes(content)
    assert StanzaAnnotator(folder).version != StanzaAnnotator(stanza_dir).version
    with pytest.raises(KbpError, match=str(folder)):
        StanzaAnnotator(folder).analyse(STORY)


def test_possessive_is_left_out_of_a_name_and_a_list_out_of_a_chain():
    from stanza import Document
    from stanza.models.coref.coref_chain import CorefChain, CorefMention

    def word(id, text, head, deprel, xpos="NNP", **more):
        return {"id": id, "text": text, "head": head, "deprel": deprel, "xpos": xpos, **more}

    text = "Ann's son and her"
    sentence = [
        {"id": (1, 2), "text": "Ann's", "start_char": 0, "end_char": 5, "ner": "S-PERSON"},
        word(1, "Ann", 3, "nmod:poss", start_char=0, end_char=3),
        word(2, "'s", 1, "case", "POS", start_char=3, end_char=5),
        word(3, "son", 0, "root", start_char=6, end_char=9, ner="O"),
        word(4, "and", 5, "cc", start_char=10, end_char=13, ner="O"),
        word(5, "her", 3, "conj", start_char=14, end_char=17, ner="O"),
    ]
    parsed = Document([sentence], text)
    parsed.build_ents()
    parsed.coref = [CorefChain(0, [CorefMention(0, *span) for span in [(0, 2), (0, 5), (4, 5)]], "Ann", 0)]
    analysis = _to_analysis(_PlainText.of(text), parsed)
    assert analysis.names == [(0, 1, "PERSON")]
    assert analysis.chains == [[(0, 1), (4, 5)]]


@pytest.mark.parametrize("text", ["\ufffd", "\ue000"])
def test_text_that_the_transformer_would_find_empty(stanza_dir, text):
    assert StanzaAnnotator(stanza_dir).analyse(text).starts == []
