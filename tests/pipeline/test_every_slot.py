"""All 65 slots, asked of their own examples in the slot table, from the raw files to the submission."""

import re

import pytest

from kbp import Corpus, Settings
from kbp.records import Prediction
from kbp.slots import SLOTS
from kbp.tac.queries import read_queries
from tests.product import kbp

# Bytes, UTF-16 units and unmasked or translated characters would each move the offsets.
PREAMBLE = '<DOC id="{}">\r\n<TEXT>\r\n<P>\r\n😀 Rain &amp; snow fell on the café.\r\n</P>\r\n<P>\r\n'
QUERY = '<query id="{}"><name>{}</name><docid>{}</docid><beg>{}</beg><end>{}</end><slot0>{}</slot0>{}</query>'


def doc_id(slot):
    return slot.name.replace(":", "-")


def raw_text(slot):
    return PREAMBLE.format(doc_id(slot)) + re.sub(r"[\[\]{}]", "", slot.example) + "\r\n</P>\r\n</TEXT>\r\n</DOC>\r\n"


def query(number, slot):
    name = re.search(r"\[(.+)\]", slot.example)[1]
    start = raw_text(slot).index(name)
    inverses = (SLOTS.inverse(slot, type) for type in ("PER", "ORG", "GPE"))
    back = next((f"<slot1>{inverse.name}</slot1>" for inverse in inverses if inverse), "")
    return QUERY.format(f"Q{number}", name, doc_id(slot), start, start + len(name) - 1, slot.name, back)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slots")
    (folder / "docs").mkdir()
    for slot in SLOTS:
        (folder / "docs" / f"{doc_id(slot)}.xml").write_bytes(raw_text(slot).encode())
    queries = "".join(query(*numbered) for numbered in enumerate(SLOTS))
    (folder / "queries.xml").write_text(f"<query_set>{queries}</query_set>")
    return folder


@pytest.fixture(scope="module")
def run(folder):
    corpus = Corpus(folder / "docs", settings=Settings(cache=folder / "cache", workers=1))
    run = corpus.run(folder / "queries.xml", folder / "out")
    assert not corpus.failures and not run.notes
    return run


class Credulous:
    version = "credulous"

    def predict(self, doc, candidates):
        return [Prediction(candidate=c, relation=r, confidence=0.9) for c in candidates for r in c.relations]


def test_the_filler_of_every_example_reaches_inference(folder):
    corpus = Corpus(folder / "docs", settings=Settings(cache=folder / "cache", workers=1), extractors=[Credulous()])
    facts = corpus.answer(read_queries(folder / "queries.xml").queries).hops[0].facts
    found = {(fact.slot, fact.filler_span.text) for fact in facts}
    assert {(slot.name, re.search("{(.+)}", slot.example)[1]) for slot in SLOTS} - found == set()


def test_the_query_entity_is_an_answer_at_the_second_hop(run):
    assert ("per:spouse", "Ines Varga") in {(fact.slot, fact.filler) for fact in run.hops[1].facts if not fact.dropped}


def test_every_offset_slices_back_to_its_text(run, folder):
    texts = {doc_id(slot): raw_text(slot) for slot in SLOTS}
    for mention in (mention for hop in run.hops for fact in hop.facts for mention in fact.evidence):
        for span in mention.sentence, mention.subject, mention.filler:
            assert texts[mention.doc_id][span.start : span.end] == span.text

    def cited(cell):
        spans = re.findall(r"([^,:]+):(\d+)-(\d+)", cell)
        return [texts[id][int(start) : int(end) + 1] for id, start, end in spans]

    lines = (folder / "out/submission.tsv").read_text("utf-8").splitlines()
    assert len(lines) > len(texts)
    for _, slot, _, provenance, filler, _, filler_provenance, _ in (line.split("\t") for line in lines):
        (source,) = cited(filler_provenance)
        assert source[-4:] == filler[:4] if ":date_" in slot else source == filler
        assert any(source in sentence for sentence in cited(provenance))


def test_the_submission_is_valid(run, folder):
    files = ["--submission", folder / "out/submission.tsv", "--queries", folder / "queries.xml"]
    assert kbp("validate", *files).status == 0
