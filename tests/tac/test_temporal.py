import pytest
from hypothesis import given
from hypothesis import strategies as st

from kbp.tac.temporal import TEMPORAL_SLOTS, TemporalFile, TemporalFill, read_temporal, score_temporal, write_temporal
from tests.tac.examples import seeded

bound = st.none() | st.integers(19000000, 21000000).map(str)
fill = st.builds(
    TemporalFill,
    st.sampled_from(["Q1", "Q2"]),
    st.sampled_from(TEMPORAL_SLOTS),
    st.sampled_from(["Orla Venn", "Zoë #2"]),
    st.just("D"),
    st.tuples(bound, bound, bound, bound),
)


@seeded
@given(fills=st.lists(fill, min_size=1, unique_by=lambda fill: (fill.query_id, fill.slot, fill.filler)))
def test_fills_round_trip_and_score_one_against_themselves(tmp_path, fills):
    write_temporal(tmp_path / "run.tsv", fills)
    assert read_temporal(tmp_path / "run.tsv") == TemporalFile(fills, [])
    assert score_temporal(fills, fills) == (1, 1, 1)


def test_a_fill_scores_the_mean_closeness_of_its_bounds():
    key = [TemporalFill("Q", "per:employee_of", "Quill", "D", ("20000101", "20000101", "20050101", None))]
    system = [
        TemporalFill("Q", "per:employee_or_member_of", "QUILL", "E", ("20000101", "20010101", None, None)),
        TemporalFill("Q", "per:title", "baker", "E"),
    ]
    closeness = (1 + 0.5 + 0.00001 + 1) / 4
    assert score_temporal(key, system, ignore_case=True)[:2] == pytest.approx((closeness / 2, closeness))
    assert score_temporal(key, system).f1 == 0


def test_invalid_lines_are_skipped_and_listed(file):
    lines = [
        "# note",
        "Q per:title NIL",
        "Q per:title T1 18990101 r D a",
        "Q per:age V - r D 4",
        "Q per:title V - r D a",
    ]
    result = read_temporal(file("\n".join(lines).replace(" ", "\t")))
    assert result.fills == [TemporalFill("Q", "per:title", "a", "D")]
    assert [number for number, _ in result.skipped] == [3, 4]
