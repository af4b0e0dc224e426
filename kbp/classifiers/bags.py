"""Multi-instance training (Riedel et al. 2010): of the rows that one known fact labelled, at least one states it."""

import random
from collections.abc import Sequence

from kbp.classifiers.classifier import Classifier
from kbp.classifiers.examples import NO_RELATION, Example
from kbp.classifiers.vocabulary import Encoded


def likeliest(
    classifier: Classifier, examples: Sequence[Example], items: Sequence[Encoded], rng: random.Random
) -> list[int]:
    """The rows for the next epoch: the one of each bag that the model now believes most, and all that are in no bag."""
    bagged = [i for i, example in enumerate(examples) if example.bag and example.relation != NO_RELATION]
    rng.shuffle(bagged)  # An untrained model may tie.
    classifier.network.eval()
    verdicts = dict(zip(bagged, classifier.judge([items[i] for i in bagged]), strict=True))
    classifier.network.train()
    bagged.sort(key=lambda i: verdicts[i].probabilities[examples[i].relation])
    best = {(examples[i].bag, examples[i].relation): i for i in bagged}
    return [*best.values(), *(i for i in range(len(examples)) if i not in verdicts)]
