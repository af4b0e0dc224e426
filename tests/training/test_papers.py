from kbp.classifiers.scores import Score
from training.papers.kbp37 import EXPERIMENTS
from training.papers.results import Result
from training.papers.tables import TABLE_4, TABLE_6, refreshed


def test_every_row_has_its_experiment():
    assert {name for _, name, _ in TABLE_4 + TABLE_6} == {
        "ensemble",
        "patterns",
        "lr-patterns",
        *(each.name for each in EXPERIMENTS),
    }


def test_refreshing_replaces_a_table_and_keeps_the_prose():
    score = Score(correct=1, predicted=2, gold=4)
    results = {"cnn": Result(settings=[], dev=score, test=score, dev_by_length={"1-10": score})}
    page = refreshed("Before\n<!-- kbp37 table_4 -->\nstale\n<!-- end -->\nAfter\n", results)
    assert "| CNN | 50.0 / 25.0 / 33.3 |" in page
    assert "| LSTM | not run |" in page
    assert page.startswith("Before") and page.endswith("After\n") and "stale" not in page
    assert refreshed(page, results) == page
