import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbp.errors import InputError
from kbp.tac.assessments import read_assessments
from kbp.tac.measures import Counts, Row, f1_interval, micro
from kbp.tac.queries import read_queries
from kbp.tac.scorer import Policy, score_with_assessments
from kbp.tac.validation import validate_submission
from tests.tac.examples import DATA, answer, child, seeded

CASE = DATA / "cases/10-random"
FILES = [f"--{path.stem}={path}" for path in [CASE / "queries.xml", *sorted(CASE.glob("*.tsv"))]]
QUERY_SET = read_queries(CASE / "queries.xml")
ASSESSMENTS = read_assessments(CASE / "assessments.tsv")
ANSWERS = validate_submission(CASE / "submission.tsv", QUERY_SET).answers
ORLA = read_queries(DATA / "validator/queries.xml").queries[0]


def assessed(line, judgment, label):
    [(_, start, _)] = line.provenance
    columns = f"D:{start}-{start + 49}\t{line.filler}\tD:{start}-{start + 4}\t{judgment}\tC"
    return f"1\t{line.query_id}:{line.slot}\t{columns}\t{f'{ORLA.id}:{label}' if label else 0}\n"


@seeded
@given(st.builds(Policy, match=..., inexact=..., duplicate=..., wrong_parent=..., unassessed=...), st.randoms())
def test_counts_add_up_under_every_policy(policy, random):
    some = [line for line in ANSWERS if random.random() < 0.7]
    rows = score_with_assessments(QUERY_SET.queries, ASSESSMENTS, some, policy)
    assert (micro(rows).submitted, micro(rows).gt) == (len(some), 105)
    for c in (row.counts for row in rows):
        assert c.submitted == c.right + c.wrong + c.ignored
        assert c.submitted == c.correct + c.incorrect + c.inexact + c.wrong_parent + c.unassessed
        assert c.right <= c.gt and all(0 <= value <= 1 for value in c.measures)


@seeded
@given(st.builds(Policy, match=...))
def test_repeating_every_line_gains_nothing(policy):
    once, twice = (score_with_assessments(QUERY_SET.queries, ASSESSMENTS, ANSWERS * n, policy) for n in (1, 2))
    assert [row.counts.right for row in once] == [row.counts.right for row in twice]


@pytest.mark.parametrize(
    ("match", "name", "right"),
    [
        ("exact", "Tobin", 0),
        ("string", "Tobin", 1),
        ("anydoc", "Tobin", 2),
        ("anydoc", "TOBIN", 0),
        ("anydoc_nocase", "TOBIN", 2),
    ],
)
def test_anydoc_alone_credits_the_children_of_a_parent_found_elsewhere(file, match, name, right):
    pooled, found = answer(ORLA.id, "per:children", "Tobin"), answer(ORLA.id, "per:children", name, 500)
    assessments = read_assessments(
        file(assessed(pooled, "C", 1) + assessed(child(pooled, "per:title", "baker"), "C", "1:1"))
    )
    rows = score_with_assessments(
        [ORLA], assessments, [found, child(found, "per:title", "baker", 9)], Policy(match=match)
    )
    assert (micro(rows).right, micro(rows).gt) == (right, 2)


def test_rare_judgments(file):
    lines = [answer(ORLA.id, "per:children", judgment) for judgment in "ISL"]
    assessments = read_assessments(file("".join(assessed(line, line.filler, None) for line in lines)))
    assert micro(score_with_assessments([ORLA], assessments, lines, Policy())) == Counts(submitted=3, ignored=1)


@pytest.mark.parametrize(
    ("filler", "judgment", "label", "cause"),
    [
        ("A", "C", None, "needs an equivalence class"),
        ("A", "W", 1, "class 0"),
        ("A", "Y", None, "judgment 'Y'"),
        ("", "W", None, "empty"),
        ('"Ilse ""Ace"" Ash"', "W", None, "spreadsheet"),
    ],
)
def test_bad_assessments_name_the_cause(file, filler, judgment, label, cause):
    with pytest.raises(InputError, match=f"line 1: .*{cause}"):
        read_assessments(file(assessed(answer(ORLA.id, "per:children", filler), judgment, label)))


def test_interval_matches_the_binomial_and_widens_when_entry_points_share_a_query():
    rows = [Row(str(n), None, "per:age", Counts(1, 1, right=n % 2, wrong=1 - n % 2)) for n in range(400)]
    assert f1_interval(rows, {}) == pytest.approx((0.451, 0.549), abs=0.01)
    alike = {f"L{n}": [str(m) for m in range(n, 400, 100)] for n in range(100)}
    assert f1_interval(rows, alike) == pytest.approx((0.402, 0.598), abs=0.015)


def test_table_gives_hops_slots_and_the_unassessed_count(kbp):
    out = kbp("score", *FILES, "--by-slot").out
    assert all(part in out for part in ("hop-all", "0.3707", "per:title", "33 of 162 lines are unassessed"))


def test_a_list_restricts_queries_and_hops(kbp, file):
    id = QUERY_SET.queries[0].id
    assert list(json.loads(kbp("score", *FILES, "--only", file(f"L {id} 0"), "--json").out)["sf"]["rows"]) == [id]
    assert "leaves nothing to score" in kbp("score", *FILES, "--only", file(f"{id} 0")).err


def test_a_wrong_prefix_is_named(kbp):
    result = kbp("score", *FILES, "--ldc-queries", CASE / "ldc_queries.xml", "--id-prefix", "CSSF15")
    assert result.status == 2 and "--id-prefix" in result.err


def test_scoring_imports_no_model_library():
    code = (
        "import sys; from kbp.cli import app; app(sys.argv[1:], standalone_mode=False);"
        "sys.exit(bool({'torch', 'stanza', 'sklearn', 'onnxruntime'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code, "score", *FILES], capture_output=True).returncode == 0


def test_padding_is_ignored_except_in_a_filler_where_it_is_pointed_out(kbp, file):
    folder = DATA / "cases" / "08-entry-points"
    files = ["--queries", folder / "queries.xml", "--submission", folder / "submission.tsv", "--assessments"]
    text = (folder / "assessments.tsv").read_text()
    assert kbp("score", *files, file(text.replace("\tC\t", " \t C \t "))) == kbp("score", *files, file(text))
    pasted = kbp("score", *files, file(text.replace("Mira Venn", "Mira\u00a0Venn")))
    assert r"'Mira Venn' and 'Mira\xa0Venn'" in pasted.out
