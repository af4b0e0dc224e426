from kbp.classifiers.classifier import Verdict
from kbp.classifiers.ensemble import vote
from kbp.classifiers.examples import Example
from kbp.classifiers.scores import Score, by_length, by_slot, score
from tests.classifiers.rows import row

GOLD = [("a", 0), ("a", 6), ("b", 7), ("no_relation", 56), ("no_relation", 57), ("no_relation", 90)]
EXAMPLES = [Example(**row(relation=label, extra=extra)) for label, extra in GOLD]
LABELS = ["a", "b", "b", "a", "no_relation", "no_relation"]


def test_correct_negatives_count_for_nothing():
    total = score(EXAMPLES, LABELS)
    assert (total.p, total.r, total.f1) == (2 / 4, 2 / 3, 4 / 7)


def test_predicting_nothing_scores_zero():
    total = score(EXAMPLES[3:], ["no_relation"] * 3)
    assert (total.p, total.r, total.f1) == (0, 0, 0)


def test_breakdowns():
    assert by_slot(EXAMPLES, LABELS) == [("a", Score(1, 2, 2)), ("b", Score(1, 2, 1))]
    assert by_length(EXAMPLES, LABELS) == [
        ("1-10", Score(1, 2, 2)),
        ("11-20", Score(1, 1, 1)),
        ("51-60", Score(0, 1, 0)),
        ("61+", Score(0, 0, 0)),
    ]


def test_votes_outweigh_probabilities_which_only_break_ties():
    weak, strong = Verdict("a", {"a": 0.6, "b": 0.4}), Verdict("b", {"a": 0.0, "b": 1.0})
    assert (vote([weak, weak, strong]).label, vote([weak, strong]).label) == ("a", "b")
