"""TACRED's metric: precision, recall and F1, micro-averaged over every label but `no_relation`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from kbp.classifiers.examples import NO_RELATION, Example

LENGTH_STEP, LONGEST = 10, 60  # The bins of figure 5.


@dataclass(frozen=True)
class Score:
    correct: int
    predicted: int
    gold: int

    @property
    def p(self) -> float:
        return self.correct / (self.predicted or 1)

    @property
    def r(self) -> float:
        return self.correct / (self.gold or 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.predicted + self.gold or 1)


def by_slot(examples: Sequence[Example], labels: Sequence[str]) -> list[tuple[str, Score]]:
    gold, predicted = Counter(example.relation for example in examples), Counter(labels)
    correct = Counter(label for example, label in zip(examples, labels, strict=True) if label == example.relation)
    slots = sorted((gold.keys() | predicted.keys()) - {NO_RELATION})
    return [(slot, Score(correct[slot], predicted[slot], gold[slot])) for slot in slots]


def score(examples: Sequence[Example], labels: Sequence[str]) -> Score:
    parts = [part for _, part in by_slot(examples, labels)]
    return Score(sum(s.correct for s in parts), sum(s.predicted for s in parts), sum(s.gold for s in parts))


def by_length(examples: Sequence[Example], labels: Sequence[str]) -> list[tuple[str, Score]]:
    bins: dict[int, list[int]] = {}
    for i, example in enumerate(examples):
        bins.setdefault(min((len(example.token) - 1) // LENGTH_STEP * LENGTH_STEP, LONGEST), []).append(i)
    return [
        (
            f"{low + 1}-{low + LENGTH_STEP}" if low < LONGEST else f"{low + 1}+",
            score([examples[i] for i in rows], [labels[i] for i in rows]),
        )
        for low, rows in sorted(bins.items())
    ]
