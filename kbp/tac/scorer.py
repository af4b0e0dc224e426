"""Scoring against assessments, as NIST's final 2016 scorer does."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from kbp.errors import KbpError
from kbp.records import Answer, Query
from kbp.slots import SLOTS, SlotTable
from kbp.tac.assessments import Assessment
from kbp.tac.ids import hop1_id
from kbp.tac.measures import Counts, Row
from kbp.tac.spans import normal_form

Match = Literal["exact", "string", "string_nocase", "anydoc", "anydoc_nocase"]
Penalty = Literal["wrong", "ignore"]
Credit = Literal["right", "wrong", "ignore"]

_Place = tuple[str, str | None, str]  # A row: the hop-0 id, the parent's class at hop 1, and the slot.
_NO_CLASS = "0"
# Short and long fillers have no category: they lower precision without being counted as wrong.
_CATEGORIES = {"C": "correct", "X": "inexact", "W": "incorrect", "I": "ignored", "S": None, "L": None}


@dataclass(frozen=True, kw_only=True)
class Policy:
    """How responses are matched with assessments, and what each category counts as. The defaults are NIST's."""

    match: Match = "exact"
    inexact: Credit = "wrong"
    duplicate: Penalty = "wrong"
    wrong_parent: Penalty = "wrong"
    unassessed: Penalty = "ignore"


class _Pool:
    """The assessments of some queries, placed in their rows and indexed for matching."""

    def __init__(self, queries: Sequence[Query], assessments: Iterable[Assessment], match: Match) -> None:
        self.match, self.anydoc = match, match.startswith("anydoc")
        self.asked = {(query.id, query.slot) for query in queries}
        self.next_slots = {(query.id, query.next_slot) for query in queries}
        self.parent_classes: dict[str, str] = {}  # By the id of the hop-1 query.
        self.classes: dict[_Place, set[str | None]] = defaultdict(set)
        self._exact: dict[tuple[str, ...], list[Assessment]] = defaultdict(list)
        self._by_filler: dict[tuple[_Place, str], list[Assessment]] = defaultdict(list)
        for line in sorted(assessments, key=lambda line: (line.query_id, line.slot) not in self.asked):
            if place := self.place(line):
                self.classes[place].add(line.equivalence_class)
                self._exact[_identity(line)].append(line)
                self._by_filler[place, self._spelling(line)].append(line)
                if place[1] is None and line.equivalence_class:
                    self.parent_classes.setdefault(_child(line), line.equivalence_class)

    def place(self, line: Answer | Assessment) -> _Place | None:
        if (line.query_id, line.slot) in self.asked:
            return line.query_id, None, line.slot
        query_id = line.query_id.rpartition("_")[0]
        if (query_id, line.slot) in self.next_slots:
            return query_id, self.parent_classes.get(line.query_id, _NO_CLASS), line.slot
        return None

    def find(self, answer: Answer, place: _Place) -> Assessment | None:
        matches = None if self.anydoc else self._exact.get(_identity(answer))
        if not matches and self.match != "exact":
            matches = self._by_filler.get((place, self._spelling(answer)))
        return min(matches, key=lambda line: line.judgment != "C") if matches else None

    def _spelling(self, line: Answer | Assessment) -> str:
        return line.filler.lower() if self.match.endswith("nocase") else line.filler


def _identity(line: Answer | Assessment) -> tuple[str, ...]:
    return line.query_id, line.slot, line.filler, normal_form(line.provenance), normal_form(line.filler_provenance)


def _child(line: Answer | Assessment) -> str:
    return hop1_id(line.query_id, line.filler, line.filler_provenance)


def score_with_assessments(
    queries: Sequence[Query],
    assessments: Iterable[Assessment],
    answers: Iterable[Answer],
    policy: Policy,
    slots: SlotTable = SLOTS,
) -> list[Row]:
    """The official rows for answers that have passed validation. Assessments of other queries are left out."""
    pool = _Pool(queries, assessments, policy.match)
    if not pool.classes:
        raise KbpError("none of the assessments is for one of these queries; do the two files belong together?")
    responses: dict[_Place, list[Assessment | None]] = defaultdict(list)
    orphans: Counter[_Place] = Counter()
    good_parents: dict[tuple[str, str], bool] = {}  # By the hop-1 id, and the class of a line that yields it.
    for answer in answers:
        place = pool.place(answer)
        if place is None:
            raise KbpError(f"no query {answer.query_id!r} asks {answer.slot}")
        parent_class = place[1]
        if parent_class is not None and not good_parents.get((answer.query_id, parent_class)):
            orphans[place] += 1
            continue
        match = pool.find(answer, place)
        responses[place].append(match)
        if parent_class is None:
            child = _child(answer)
            own_class = (match.equivalence_class if match else pool.parent_classes.get(child)) or _NO_CLASS
            good_parents.setdefault((child, own_class), match is not None and match.judgment == "C")
            if pool.anydoc:
                pool.parent_classes[child] = own_class
    rows = []
    for place in pool.classes.keys() | responses.keys() | orphans.keys():
        truth, single = len(pool.classes[place] - {None}), slots[place[2]].single
        tally = _tally(responses[place], orphans[place], single, policy)
        rows.append(Row(*place, Counts(gt=min(truth, 1) if single else truth, **tally)))
    return sorted(rows, key=lambda row: (row.name, row.slot))


def _tally(matches: list[Assessment | None], orphans: int, single: bool, policy: Policy) -> Counter[str]:
    """Count one row's responses: those with a good parent, by their assessment if any, and those without."""
    categories = (_CATEGORIES[match.judgment] if match else "unassessed" for match in matches)
    tally = Counter(filter(None, categories))
    tally.update(submitted=len(matches) + orphans, wrong_parent=orphans)
    credited = ("C", "X") if policy.inexact == "right" else ("C",)
    candidates = [match for match in matches if match and match.judgment in credited]
    survivors: dict[str | None, Assessment] = {}
    for match in sorted(candidates, key=lambda match: (match.nominal, match.judgment != "C")):
        survivors.setdefault(None if single else match.equivalence_class, match)
    tally["duplicate"] = len(candidates) - len(survivors)
    for match in survivors.values():
        tally["ignored" if match.nominal and not match.nominal_class else "right"] += 1
    for category, treatment in (
        ("incorrect", "wrong"),
        ("inexact", policy.inexact),
        ("duplicate", policy.duplicate),
        ("wrong_parent", policy.wrong_parent),
        ("unassessed", policy.unassessed),
    ):
        if treatment != "right":
            tally["wrong" if treatment == "wrong" else "ignored"] += tally[category]
    return tally
