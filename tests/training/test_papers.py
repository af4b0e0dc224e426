from kbp.classifiers.scores import Score
from kbp.tac.measures import Measures
from training.papers import cold_start, distant, temporal
from training.papers.kbp37 import EXPERIMENTS
from training.papers.results import Result, Scores
from training.papers.tables import BENCHMARKS, TABLE_4, TABLE_5, TABLE_6, refreshed


def test_every_row_has_its_experiment():
    assert {name for _, name, _ in TABLE_4 + TABLE_6} == {
        "ensemble",
        "patterns",
        "lr-patterns",
        *(each.name for each in EXPERIMENTS),
    }
    assert list(TABLE_5) == list(cold_start.ROWS)
    assert list(BENCHMARKS["distant"][1]) == [each.title for each in distant.EXPERIMENTS]
    assert list(BENCHMARKS["temporal"][1]) == list(temporal.ROWS)


def test_refreshing_replaces_a_table_and_keeps_the_prose():
    score = Score(correct=1, predicted=2, gold=4)
    results = {"cnn": Result(settings=[], dev=score, test=score, dev_by_length={"1-10": score})}
    page = refreshed("Before\n<!-- kbp37 table_4 -->\nstale\n<!-- end -->\nAfter\n", results, {})
    assert "| CNN | 50.0 / 25.0 / 33.3 |" in page
    assert "| LSTM | not run |" in page
    assert page.startswith("Before") and page.endswith("After\n") and "stale" not in page
    assert refreshed(page, results, {}) == page


def test_absent_scores_are_marked_not_run():
    title = distant.EXPERIMENTS[0].title
    scores = {"distant": Scores(rows={title: [Measures.of(1, 2, 4)]}, notes={title: "0.3"})}
    page = refreshed("<!-- distant -->\n<!-- end -->\n<!-- temporal -->\nstale\n<!-- end -->\n", {}, scores)
    assert f"| {title} | 50.0 / 25.0 / 33.3 | 0.3 |" in page
    assert "| 4: 3 with snippets | not run | not run | 27.1" in page
    assert "| No dates | not run | not run | 37.0" in page
