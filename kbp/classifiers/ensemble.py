"""Majority voting. A single model is an ensemble of one."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from kbp.classifiers.classifier import Classifier, Verdict
from kbp.classifiers.examples import Example
from kbp.classifiers.folders import member_folders


def vote(verdicts: Sequence[Verdict]) -> Verdict:
    """The label with the most votes, and in a tie the one with the higher mean probability."""
    votes = Counter(verdict.label for verdict in verdicts)
    means: dict[str, float] = {}
    for verdict in verdicts:
        for label, probability in verdict.probabilities.items():
            means[label] = means.get(label, 0) + probability / len(verdicts)
    winner = max(votes, key=lambda label: (votes[label], means[label]))
    return Verdict(winner, means, next(verdict.attention for verdict in verdicts if verdict.label == winner))


class Ensemble:
    def __init__(self, members: Sequence[Classifier]) -> None:
        self.members = members
        self.labels = sorted({label for member in members for label in member.labels})

    @classmethod
    def load(cls, folders: Sequence[Path], device: str = "cpu") -> Self:
        return cls([Classifier.load(member, device) for folder in folders for member in member_folders(folder)])

    def predict(self, examples: Sequence[Example]) -> list[Verdict]:
        return [vote(verdicts) for verdicts in zip(*(member.predict(examples) for member in self.members), strict=True)]
