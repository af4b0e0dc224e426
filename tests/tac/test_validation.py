import json

import pytest

from kbp.tac.queries import read_queries
from kbp.tac.validation import validate_submission
from tests.tac.examples import DATA

FOLDER = DATA / "validator"
QUERIES = FOLDER / "queries.xml"
PARENT, CHILD = (FOLDER / "two-hops.tsv").read_text().splitlines()
OTHER = PARENT.replace("Tobin", "Mira")


@pytest.mark.parametrize(
    ("lines", "problems", "kept"),
    [
        ([PARENT.replace("0.9", ".5")], [("error", 1)], 0),
        (["# note", OTHER, PARENT.replace("0.9", ".5")], [], 2),
        ([PARENT.replace("toy1", "")], [("error", 1)], 0),
        ([OTHER, PARENT.replace("toy1", ""), CHILD], [("warning", 2), ("warning", 3)], 1),
        ([PARENT, PARENT.replace("per:children", "per:siblings"), CHILD], [("warning", 2)], 2),
        ([PARENT.replace("0.9", "2.0"), CHILD], [("error", 1)], 0),
        ([PARENT.replace("0.9", "1.0e-20")], [("error", 1)], 0),
        ([PARENT.replace("Tobin", "To\rbin"), CHILD], [], 2),
        (["\ufeff" + PARENT, CHILD], [], 2),
        ([" "], [("error", None)], 0),
    ],
)
def test_rules_that_depend_on_the_place_of_a_line(file, lines, problems, kept):
    result = validate_submission(file("\n".join(lines)), read_queries(QUERIES))
    assert ([(p.severity, p.line) for p in result.problems], len(result.repaired)) == (problems, kept)


def test_rejection_names_the_line_and_the_cause(kbp):
    result = kbp("validate", "--queries", QUERIES, "--submission", FOLDER / "type-date.tsv")
    assert result.status == 1
    assert "type-date.tsv, line 2: error: the filler type 'DATE'" in result.out


def test_the_repaired_file_needs_no_repair(kbp, tmp_path):
    repaired = tmp_path / "repaired.tsv"
    kbp("validate", "--queries", QUERIES, "--submission", FOLDER / "span-151.tsv", "--repaired", repaired)
    assert kbp("validate", "--queries", QUERIES, "--submission", repaired).out == f"{repaired}: accepted\n"


@pytest.mark.parametrize(("length", "status"), [(160, 0), (159, 1)])
def test_offsets_are_checked_against_a_corpus(kbp, file, length, status):
    corpus = file("x" * length, "TOY_ENG_20130101.0001.txt")
    assert kbp("validate", "--queries", QUERIES, "--submission", file(PARENT), "--corpus", corpus).status == status


def test_queries_alone_are_checked_against_the_documents(kbp, file):
    result = kbp("validate", "--queries", QUERIES, "--doc-lengths", file("TOY_ENG_20130101.0001\t600"), "--json")
    [problem] = json.loads(result.out)["problems"]
    assert "653-662 ends past" in problem["cause"]


@pytest.mark.parametrize(
    ("table", "cause"), [('"D"\t5', "quot"), ("D\t2,000", "digits"), ("D\t1\nD\t2", "two lengths")]
)
def test_bad_length_tables_name_the_cause(kbp, file, table, cause):
    result = kbp("validate", "--queries", QUERIES, "--doc-lengths", file(table))
    assert result.status == 2 and cause in result.err


def test_a_document_that_cannot_be_read_is_named_and_missed_once(kbp, file, tmp_path):
    (tmp_path / "TOY_ENG_20130101.0001.txt").write_bytes("Zoë".encode("cp1252"))
    file("Another", "other.txt")
    result = kbp("validate", "--queries", QUERIES, "--submission", file(PARENT, "run.tsv"), "--corpus", tmp_path)
    assert result.out.count("there is no document") == 1
    assert "0001.txt, line 1: not utf-8 text" in result.err


def test_a_second_slot_that_no_filler_can_have_is_a_warning(kbp, file):
    query = '<query id="Q_1"><name>Orla</name><slot0>per:spouse</slot0><slot1>org:website</slot1></query>'
    assert (
        "warning: query Q_1: an answer to per:spouse can have no org:" in kbp("validate", "--queries", file(query)).out
    )
