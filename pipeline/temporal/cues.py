"""The n-grams that mark a date as the start or the end of a fact: "joined on", "left on"."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from math import log
from typing import Annotated, Literal

from pydantic import Field

from kbp.errors import KbpError
from kbp.records import AnnotatedDocument, Mention, Record

Edge = Literal["start", "end"]
Weights = dict[str, Annotated[float, Field(gt=0, le=1)]]

WINDOW = 5
MOST_NGRAMS = 200  # Of each edge. Jaccard's coefficient would vanish in a union with thousands.
DATE = "<date>"


def context(doc: AnnotatedDocument, date: Mention) -> frozenset[str]:
    """The 2-grams and 3-grams within five words of a date, which counts as one word."""
    first, last = doc.sentences[date.sentence]
    before = doc.words[max(first, date.first - WINDOW) : date.first]
    words = [word.lower() for word in (*before, DATE, *doc.words[date.last : min(last, date.last + WINDOW)])]
    return frozenset(" ".join(words[i : i + size]) for size in (2, 3) for i in range(len(words) - size + 1))


def jaccard(weights: Mapping[str, float], ngrams: frozenset[str]) -> float:
    """The weight of the intersection over that of the union, in which an unlisted n-gram weighs as the lightest."""
    union = sum(weights.values()) + len(ngrams - weights.keys()) * min(weights.values(), default=1)
    return sum(weights[ngram] for ngram in sorted(ngrams & weights.keys())) / (union or 1)


class Cues(Record):
    start: Weights
    end: Weights
    threshold: float = 0

    def nearest(self, ngrams: frozenset[str]) -> tuple[float, Edge]:
        start, end = jaccard(self.start, ngrams), jaccard(self.end, ngrams)
        return (start, "start") if start >= end else (end, "end")

    def edge(self, ngrams: frozenset[str]) -> Edge | None:
        similarity, edge = self.nearest(ngrams)
        return edge if similarity > self.threshold else None


def learn_cues(
    examples: Sequence[tuple[frozenset[str], Edge | None]], frequency: Callable[[str], int], passages: int
) -> Cues:
    """Weigh n-grams by tf-idf, given how many of a corpus's passages hold some words.

    The threshold is the one that labels most examples rightly. Those with no edge are a sentence's other dates.
    """

    def weights(edge: Edge) -> dict[str, float]:
        counts = Counter(ngram for ngrams, its_edge in examples if its_edge == edge for ngram in ngrams)
        scores = {
            ngram: count * log(1 + passages / max(1, *map(frequency, ngram.split(DATE))))
            for ngram, count in counts.items()
            if count > 1
        }
        kept = sorted(scores, key=lambda ngram: (-scores[ngram], ngram))[:MOST_NGRAMS]
        return {ngram: scores[ngram] / scores[kept[0]] for ngram in kept}

    cues = Cues(start=weights("start"), end=weights("end"))
    if not cues.start and not cues.end:
        raise KbpError("too few sentences hold a known fact with its start or end date: no n-gram occurs twice")
    gains: Counter[float] = Counter({0.0: 0})  # How many more are right once the threshold reaches a similarity.
    for ngrams, edge in examples:
        similarity, guess = cues.nearest(ngrams)
        gains[similarity] += (edge is None) - (edge == guess)
    thresholds = sorted(gains)
    right = dict(zip(thresholds, accumulate(gains[threshold] for threshold in thresholds), strict=True))
    return cues.model_copy(update={"threshold": max(thresholds, key=right.__getitem__)})
