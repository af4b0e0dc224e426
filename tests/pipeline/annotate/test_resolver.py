import pytest

from kbp.pipeline.annotate import annotate
from kbp.pipeline.annotate.compact import CompactAnnotator
from kbp.records import Passage


def chains(text):
    doc = annotate(Passage(doc_id="d", text=text), CompactAnnotator())
    return {doc.name(mention): mention.chain for mention in doc.mentions}


def test_pronouns_and_nominals_find_their_names():
    found = chains("Maria Varga founded Norvik Systems Inc. in 1990. She still runs the company.")
    assert found["She"] == found["Maria Varga"] != found["company"] == found["Norvik Systems Inc."]


@pytest.mark.parametrize("text", ["His son, Peter Berg, was a painter.", "His father, Dr. Peter Berg, was a painter."])
def test_nobody_is_his_own_relative(text):
    found = chains(text)
    assert found["His"] != found["Peter Berg"]
