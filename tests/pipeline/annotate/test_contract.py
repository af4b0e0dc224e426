"""What every annotator promises. Stanza's models here are toys that know only STORY."""

import pickle
from itertools import pairwise

import pytest

from kbp.pipeline.annotate import annotate
from kbp.pipeline.annotate.compact import CompactAnnotator
from kbp.pipeline.annotate.stanza_annotator import StanzaAnnotator
from kbp.records import Passage, Type
from tests.pipeline.annotate.toy_stanza import STORY

TEXTS = {
    "story": STORY,
    "emoji": "😀😀 Anna 👩‍👩‍👧 met 𝔗om 🇳🇴 in Oslo. 😀 Tom left.",
    "masked": "      Anna Berg          works for\r\nAcme.   \n\n\n   She left.      ",
    "references": "Jos&#233; joined AT&amp;T &quot;today&quot;.",
    "invisible": "\ufeffAnna\u200b Berg\u00a0lives in Os\u00adlo.\x00 Rene\u0301 left.",
    "long": "Anna and " * 60 + "Tom left.",
}


@pytest.fixture(scope="module", params=["compact", "stanza", "corenlp"])
def annotator(request):
    if request.param == "stanza":
        return StanzaAnnotator(request.getfixturevalue("stanza_dir"), "cpu")
    return CompactAnnotator() if request.param == "compact" else request.getfixturevalue("corenlp")


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_analysis_is_well_formed(annotator, text):
    analysis = annotator.analyse(text)
    tokens = list(zip(analysis.starts, analysis.ends, strict=True))
    assert all(0 <= start < end <= len(text) and text[start:end] == text[start:end].strip() for start, end in tokens)
    assert all(end <= start for (_, end), (start, _) in pairwise(tokens))
    covered = {i for start, end in tokens for i in range(start, end)}
    assert all(i in covered for i, char in enumerate(text) if char.isascii() and char.isalnum())
    assert len(analysis.tags) == len(tokens)
    assert [i for first, last in analysis.sentences for i in range(first, last)] == list(range(len(tokens)))
    assert all(0 <= first < last <= len(tokens) for first, last, _ in analysis.names)
    assert all(a[1] <= b[0] for a, b in pairwise(analysis.names))
    assert all(0 <= first < last <= len(tokens) for chain in analysis.chains or [] for first, last in chain)
    if analysis.heads is not None:
        assert len(analysis.heads) == len(analysis.deprels) == len(tokens)
        for first, last in analysis.sentences:
            assert -1 in analysis.heads[first:last]
            assert all(head == -1 or first <= head < last for head in analysis.heads[first:last])


@pytest.mark.parametrize("text", ["", " \n\n ", "\u200b", "\u2029"])
def test_text_without_words_has_no_mentions(annotator, text):
    assert annotate(Passage(doc_id="d", text=text), annotator).mentions == []


@pytest.mark.parametrize("gap", ["\n\n", "\r\n \r\n", "\r\r", "\u2029"])
def test_paragraph_ends_a_sentence(annotator, gap):
    text = f"Anna Berg works for{gap}Acme."
    analysis = annotator.analyse(text)
    assert text.index("Acme") in [analysis.starts[first] for first, _ in analysis.sentences]


def test_line_break_does_not_end_a_sentence(annotator):
    assert len(annotator.analyse(STORY.replace("works for", "works\nfor")).sentences) == 4


def test_names_get_fine_types_and_offsets_in_the_document(annotator):
    doc = annotate(Passage(doc_id="d", start=100, text=STORY), annotator)
    spans = [(doc.span(mention.first, mention.last), mention.type) for mention in doc.mentions]
    found = {(span.text, span.start - 100, type) for span, type in spans}
    for name, type in [("Anna Berg", Type.PERSON), ("Oslo", Type.CITY), ("Tom Dahl", Type.PERSON)]:
        assert (name, STORY.index(name), type) in found


def test_pronouns_join_their_names(annotator):
    doc = annotate(Passage(doc_id="d", text=STORY), annotator)
    chain = {doc.name(mention): mention.chain for mention in doc.mentions}
    assert chain["She"] == chain["Anna Berg"] != chain["Tom Dahl"] == chain["He"]


def test_result_does_not_depend_on_earlier_texts(annotator):
    first = annotator.analyse(STORY)
    annotator.analyse(TEXTS["emoji"])
    assert annotator.analyse(STORY) == first


def test_unused_annotator_can_go_to_another_process(annotator):
    arguments = [annotator.folder] if isinstance(annotator, StanzaAnnotator) else []
    assert pickle.loads(pickle.dumps(type(annotator)(*arguments))).version == annotator.version
