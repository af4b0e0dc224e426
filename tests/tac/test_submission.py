import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbp.errors import KbpError
from kbp.records import Answer, Query
from kbp.tac.ids import hop1_id
from kbp.tac.queries import QuerySet
from kbp.tac.spans import format_spans, normal_form, parse_spans
from kbp.tac.submission import read_submission, write_submission
from kbp.tac.tables import cell
from kbp.tac.validation import validate_submission
from tests.tac.examples import answer, child, seeded

QUERIES = QuerySet([Query(id="Q_1", name="Orla", slot="per:children", next_slot="per:title")])
span = st.builds(
    lambda doc_id, start, length: (doc_id, start, start + length),
    st.sampled_from(["D", "a b", "é.1"]),
    st.integers(0, 1200),
    st.integers(1, 150),
)
spans = st.lists(span, min_size=1, max_size=6)
answers = st.builds(
    Answer,
    query_id=st.just("Q_1"),
    slot=st.just("per:children"),
    filler=st.text(min_size=1).filter(str.strip),
    filler_provenance=spans,
    provenance=spans,
    confidence=st.floats(),
)


@seeded
@given(spans)
def test_spans_round_trip_and_normal_form_is_stable(spans):
    assert parse_spans(format_spans(spans)) == spans
    assert normal_form(parse_spans(normal_form(spans))) == normal_form(spans)


def test_normal_form_sorts_starts_as_numbers_and_ends_as_text():
    assert normal_form(parse_spans("D:10-99,D:10-100,D:9-9")) == "D:9-9,D:10-100,D:10-99"


@seeded
@given(parents=st.lists(answers, min_size=1, max_size=4))
def test_what_is_written_reads_back_and_validates_without_warning(tmp_path, parents):
    path = tmp_path / "submission.tsv"
    written = [*parents, *(child(parent, "per:title", "baker") for parent in parents)]
    write_submission(path, QUERIES, written)
    assert validate_submission(path, QUERIES).problems == []
    for before, after in zip(written, read_submission(path), strict=True):
        assert (after.filler, format_spans(after.provenance)) == (cell(before.filler), normal_form(before.provenance))
        assert hop1_id("Q", after.filler, after.filler_provenance) == hop1_id(
            "Q", before.filler, before.filler_provenance
        )
        assert 0 < after.confidence <= 1


def test_single_hop_queries_get_seven_columns_and_nil_lines(tmp_path):
    path, age = tmp_path / "submission.tsv", answer("SF_1", "per:age", "41", type="STRING")
    queries = QuerySet([Query(id="SF_1", name="Orla", slot=slot) for slot in ("per:spouse", "per:age")], True)
    write_submission(path, queries, [age])
    assert path.read_text() == "SF_1\tper:spouse\tkbp1\tNIL\nSF_1\tper:age\tkbp1\tD:0-49\t41\tD:0-4\t0.9\n"
    assert read_submission(path) == [age]
    validation = validate_submission(path, queries)
    assert (validation.problems, validation.answers) == ([], [age])


def test_a_document_id_that_the_format_cannot_hold_is_refused(tmp_path):
    cited = answer("Q_1", "per:children", "Tobin").model_copy(update={"provenance": [("a,b", 0, 1)]})
    with pytest.raises(KbpError, match="'a,b'"):
        write_submission(tmp_path / "submission.tsv", QUERIES, [cited])
