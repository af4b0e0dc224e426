import pytest

from kbp.pipeline.expand import LONGEST_SPAN, MOST_SPANS, answer, expand, justification
from kbp.records import EntryPoint, Query
from kbp.slots import SLOTS
from kbp.tac.ids import hop1_id
from tests.pipeline.marked import document, entity, inferred, stated

INES, NORVIK = "[Ines Varga|PERSON#1]", "[Norvik Steel|ORG]"
EMPLOYER = "per:employee_or_member_of"


def children(next_slot):
    doc = document(f"{INES} served [Norvik\nSteel|ORG], [Norway|COUNTRY] and [Halden Bank|ORG].", start=50)
    employers = {"Norvik\nSteel": 0.9, "Norway": 0.9, "Halden Bank": 0.1}
    ines = entity("Ines Varga", doc, slot=EMPLOYER, next_slot=next_slot)
    facts = inferred(ines, [doc], [stated(doc, "Ines Varga", "employee", *each) for each in employers.items()])
    return expand([ines.query], facts, SLOTS)


def test_a_kept_filler_of_the_right_type_becomes_a_query():
    id, entry = hop1_id("q", "Norvik Steel", [("d", 68, 80)]), EntryPoint(doc_id="d", start=68, end=80)
    assert children("org:website") == [
        Query(id=id, name="Norvik Steel", slot="org:website", entry=entry, hop=1, prior=0.762)
    ]
    assert [query.name for query in children("gpe:member_of")] == ["Norway"]
    assert children("per:age") == children(None) == []


@pytest.mark.parametrize("before", [0, 5, 40])
@pytest.mark.parametrize("between", [0, 31, 32, 33, 34, 35, 68])
@pytest.mark.parametrize("after", [0, 5])
def test_a_justification_holds_both_arguments_whole_within_the_limit(before, between, after):
    doc = document(f"Hello. So {'far ' * before}{INES} {'far ' * between}{NORVIK}{' far' * after}. Bye.", start=50)
    mention = stated(doc, "Ines Varga", "employee", "Norvik Steel")
    spans, sentence = justification(mention), mention.sentence
    assert all(sentence.start <= start < end <= min(sentence.end, start + LONGEST_SPAN) for _, start, end in spans)
    for argument in mention.subject, mention.filler:
        assert any(start <= argument.start and argument.end <= end for _, start, end in spans)
    assert len(sentence.text) > LONGEST_SPAN or spans == [("d", sentence.start, sentence.end)]


def test_a_pronoun_is_justified_by_its_name():
    doc = document(f"{INES} won. [She|#1] joined {NORVIK}.")
    spans = justification(stated(doc, "She", "employee", "Norvik Steel"))
    assert [doc.passage.text[start:end] for _, start, end in spans] == ["She joined Norvik Steel.", "Ines Varga"]


def test_a_date_is_a_string_that_cites_its_source_and_few_spans():
    docs = [document(f"{INES} won. [She|#1] was born on 3 March 1941.", id) for id in "abc"]
    mentions = [stated(doc, "She", "born_on", "3 March 1941", 0.6 + i / 10) for i, doc in enumerate(docs)]
    line = answer(*inferred(entity("Ines Varga", *docs, slot="per:date_of_birth"), docs, mentions), SLOTS)
    assert (line.filler, line.filler_type, line.filler_provenance) == ("1941-03-03", "STRING", [("c", 32, 44)])
    assert len(line.provenance) == MOST_SPANS and line.provenance[0][0] == "c"
