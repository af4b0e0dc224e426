"""A run's scores, and with a key the verdict on each answer."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from os import PathLike
from pathlib import Path

from kbp.errors import InputError, KbpError
from kbp.records import Answer
from kbp.tac.assessments import read_assessments
from kbp.tac.ids import hop1_id
from kbp.tac.key import Judgement, Miss, read_key, score_with_key
from kbp.tac.measures import Measures, Row
from kbp.tac.queries import QuerySet
from kbp.tac.scorecard import card_from_assessments
from kbp.tac.scorer import Policy, score_with_assessments

_File = str | PathLike[str] | None
Point = tuple[float, float, float]  # A threshold, and the precision and recall of the answers that reach it.


@dataclass(frozen=True)
class Grades:
    rows: Sequence[Row] = ()
    notes: Sequence[str] = ()
    judgements: Sequence[Judgement] = ()  # One for each answer, given a key.
    missed: Sequence[Miss] = ()

    @property
    def verdicts(self) -> list[str]:
        return [
            "wrong parent" if j.wrong_parent else "duplicate" if j.duplicate else j.outcome for j in self.judgements
        ]


class Grader:
    """Reads the key or the assessments at once, so that a mistake in them shows before the long work."""

    def __init__(self, query_set: QuerySet, *, key: _File = None, assessments: _File = None) -> None:
        if key and assessments:
            raise KbpError("give either --assessments or --key, not both")
        self._query_set, slots = query_set, query_set.slots
        self._assessments = Path(assessments) if assessments else None
        if self._assessments:
            score_with_assessments(query_set.queries, read_assessments(self._assessments, slots), [], Policy(), slots)
        self._key = []
        if key:
            keyed = {(entry.query, entry.slot0): entry for entry in read_key(Path(key), slots)}
            for query in query_set.queries:
                entry = keyed.get((query.id, query.slot))
                if entry is None or query.next_slot not in (None, entry.slot1):
                    asked = " and then ".join(filter(None, (query.slot, query.next_slot)))
                    raise InputError(Path(key), f"the key has no query {query.id!r} that asks {asked}")
                self._key.append(entry)

    def grade(self, answers: Sequence[Answer], submission: Path) -> Grades:
        if self._assessments:
            card = card_from_assessments(submission, self._assessments, self._query_set, Policy())
            return Grades(card.rows, card.notes)
        if self._key:
            score = score_with_key(self._key, answers, self._query_set.slots)
            return Grades(score.rows, (), score.judgements, score.missed)
        return Grades()


def curve(judgements: Sequence[Judgement], hop: str, truth: int) -> list[Point]:
    """The scores at each higher threshold, for hop "0", "1" or "all". A hop-1 answer falls with its parent."""
    parents: dict[str, float] = {}
    marks = []
    for judgement in judgements:
        line = judgement.answer
        if not judgement.hop:
            parents[hop1_id(line.query_id, line.filler, line.filler_provenance)] = line.confidence
        if hop in ("all", str(judgement.hop)) and judgement.outcome != "ignored":
            marks.append((min(line.confidence, parents.get(line.query_id, 1)), judgement.outcome))
    points = []
    tally: Counter[str] = Counter()
    for threshold, group in groupby(sorted(marks, reverse=True), lambda mark: mark[0]):
        tally.update(outcome for _, outcome in group)
        p, r, _ = Measures.of(tally["right"], tally.total(), truth)
        points.append((threshold, round(p, 4), round(r, 4)))
    return points
