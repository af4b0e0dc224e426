import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbp.errors import InputError
from kbp.records import EntryPoint, Query
from kbp.tac.kb import Assertion, KnowledgeBase, read_kb, write_kb
from kbp.tac.kb_answers import answer_queries
from kbp.tac.queries import read_queries
from kbp.tac.submission import write_submission
from kbp.tac.tables import cell
from tests.tac.examples import DATA, seeded

FOLDER = DATA / "kb"
KB = (FOLDER / "kb.tsv").read_text()
DOC = "TOY_ENG_20130101.0001"


def fillers(path, slot, name="", span=None):
    entry = span and EntryPoint(doc_id=DOC, start=span[0], end=span[1])
    return [line.filler for line in answer_queries(read_kb(path), [Query(id="Q", name=name, slot=slot, entry=entry)])]


def test_answers_agree_with_nist(tmp_path):
    kb, query_set, path = read_kb(FOLDER / "kb.tsv"), read_queries(FOLDER / "queries.xml"), tmp_path / "out.tsv"
    write_submission(path, query_set, answer_queries(kb, query_set.queries), kb.run_id, keep_span_order=True)
    assert sorted(path.read_text().splitlines()) == (FOLDER / "expected_submission.tsv").read_text().splitlines()


def test_the_example_is_written_back_unchanged(tmp_path):
    write_kb(tmp_path / "kb.tsv", read_kb(FOLDER / "kb.tsv"))
    assert (tmp_path / "kb.tsv").read_text() == KB


@seeded
@given(name=st.text(st.sampled_from('#"\\ \t') | st.characters(codec="utf-8")).map(cell))
def test_any_string_round_trips(tmp_path, name):
    kb = KnowledgeBase("r1", [Assertion(":A", "type", "PER"), Assertion(":A", "mention", name, (("D", 0, 3),), 0.5)])
    write_kb(tmp_path / "kb.tsv", kb)
    assert read_kb(tmp_path / "kb.tsv") == kb


def test_inverses_are_added_and_a_name_alone_finds_its_node():
    assert fillers(FOLDER / "kb.tsv", "per:parents", "tobin") == ["Orla Venn"]


@pytest.mark.parametrize(("span", "age"), [((100, 109), "41"), ((100, 104), "41"), ((100, 112), "9"), ((0, 100), None)])
def test_the_mention_that_overlaps_most_and_then_tightest_wins(file, span, age):
    rival = f':B\ttype\tPER # rival\n:B\tmention\t"x"\t{DOC}:100-120\n:B\tper:age\t"9"\t{DOC}:5-5\n'
    assert fillers(file(KB.replace("\n", "\n" + rival, 1)), "per:age", span=span) == [age] * bool(age)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (":Orla\ttype\tORG", "already has the type"),
        (':New\tmention\t"x"\tD:1-1', "no type"),
        (f':Orla\tcanonical_mention\t"x"\t{DOC}:1-1', "already has a canonical"),
        (":Orla\tper:spouse\t:Tobin\tD:1-1", "no mention"),
        (":Orla\tper:spouse\t:Tobin", "1 to 4 spans"),
        (f":Orla\tper:schools_attended\t:Tobin\t{DOC}:1-1", "cannot be filled"),
        (f":Orla\tper:age\t41\t{DOC}:1-1", "double quotes"),
        (f':Orla\tper:age\t"41\t{DOC}:1-1', "not closed"),
        (f':Orla\tper:age\t"41"\t{DOC}:1-1\t.5', "confidence"),
    ],
)
def test_bad_lines_name_the_cause(file, line, cause):
    with pytest.raises(InputError, match=f"line 13: .*{cause}"):
        read_kb(file(KB + line))
