"""Choosing the two thresholds of Surdeanu et al. (2011) on development queries."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from kbp.pipeline.expand import answer
from kbp.pipeline.infer.voting import vote
from kbp.pipeline.runner.combination import ballots, supported
from kbp.pipeline.runner.library import Annotations, Library
from kbp.pipeline.runner.stages import STAGES, Hop
from kbp.records import Answer, Query
from kbp.tac.measures import Measures, Row, micro

PROBABILITIES = (0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
SUMS = (*PROBABILITIES, 1.0, 1.25, 1.5, 2.0, 3.0, 5.0)

Judge = Callable[[list[Answer]], Sequence[Row]]


@dataclass(frozen=True)
class Trial:
    min_confidence: float
    min_votes: int | None
    measures: Measures


def trials(queries: Sequence[Query], library: Library, judge: Judge) -> Iterator[Trial]:
    """The hop-0 score at each threshold and, if models vote, for each number of votes. Passages are read once."""
    settings, slots = library.reader.settings, library.reader.knowledge.slots
    hop = Hop(list(queries), Annotations(library.cache, {}))
    for name in list(STAGES)[: list(STAGES).index("infer")]:
        STAGES[name](hop, library)
    thresholds = PROBABILITIES if settings.inference == "pooled" else SUMS
    for done, threshold in enumerate(thresholds, 1):
        tried = settings.model_copy(update={"min_confidence": threshold})
        proposed = ballots(hop.entities, hop.mentions, hop.docs, slots, tried)
        for votes in range(1, max(len(proposed), 1) + 1) if settings.min_votes else [None]:
            facts = [fact for ballot in proposed for fact in ballot]
            if votes:
                facts = vote(proposed, slots, tried.model_copy(update={"min_votes": votes}))
            facts = supported(facts, hop.hits, hop.entities, hop.docs, library)
            rows = judge([answer(fact, slots) for fact in facts if not fact.dropped])
            yield Trial(threshold, votes, micro(row for row in rows if row.hop == 0).measures)
        library.progress("Tuning", done, len(thresholds))


def best(tried: Sequence[Trial]) -> Trial:
    """Of those with the highest F1 the middle one, which is farthest from where the score falls."""
    top = max(trial.measures.f1 for trial in tried)
    tied = [trial for trial in tried if trial.measures.f1 == top]
    return tied[len(tied) // 2]
