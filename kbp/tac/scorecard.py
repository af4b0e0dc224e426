"""Scoring a submission file against a key or assessments."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from kbp.errors import InputError, KbpError
from kbp.records import Answer
from kbp.slots import SLOTS, SlotTable
from kbp.tac.assessments import Assessment, read_assessments
from kbp.tac.key import read_key, score_with_key, unnormalised_dates
from kbp.tac.measures import Row
from kbp.tac.queries import QuerySet, read_queries
from kbp.tac.scorer import Policy, score_with_assessments
from kbp.tac.submission import read_submission
from kbp.tac.tables import read_table
from kbp.tac.validation import validate_submission


@dataclass(frozen=True)
class Scorecard:
    """Rows to average with `kbp.tac.measures`, and what the reader of the averages should know."""

    rows: list[Row]
    entry_points: Mapping[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def restricted(self, highest_hops: Mapping[str, int]) -> "Scorecard":
        rows = [row for row in self.rows if row.hop <= highest_hops.get(row.query_id, -1)]
        if self.rows and not rows:
            raise KbpError(
                f"--only leaves nothing to score; its second column should have ids like {self.rows[0].query_id}"
            )
        return replace(self, rows=rows)


def card_from_key(
    submission: Path, key: Path, query_set: QuerySet | None = None, slots: SlotTable = SLOTS
) -> Scorecard:
    """Score the lines as written. Given the queries, use their slots, and leave out the key's other queries."""
    slots = query_set.slots if query_set else slots
    everything = keyed = read_key(key, slots)
    if query_set:
        asked = {(query.id, query.slot) for query in query_set.queries}
        keyed = [query for query in everything if (query.query, query.slot0) in asked]
    unasked = len(everything) - len(keyed)
    notes = [f"Queries of the key left out because the query file does not ask them: {unasked}."] if unasked else []
    answers = read_submission(submission, slots)
    if dates := unnormalised_dates(keyed, answers, slots):
        notes.append(f"Dates in the submission or the key that are not YYYY-MM-DD: {len(dates)}, such as {dates[0]!r}.")
    rows = score_with_key(keyed, answers, slots).rows
    return Scorecard(rows, query_set.entry_points if query_set else {}, notes)


def card_from_assessments(submission: Path, assessments: Path, query_set: QuerySet, policy: Policy) -> Scorecard:
    """Score the submission as the validator repairs it, as NIST did."""
    validation = validate_submission(submission, query_set)
    if errors := validation.errors:
        more = f" (`kbp validate` lists all {len(errors)} errors)" if len(errors) > 1 else ""
        raise InputError(submission, errors[0].cause + more, errors[0].line)
    assessed = read_assessments(assessments, query_set.slots)
    rows = score_with_assessments(query_set.queries, assessed, validation.answers, policy, query_set.slots)
    unassessed = sum(row.counts.unassessed for row in rows)
    treatment = "ignored" if policy.unassessed == "ignore" else "counted as wrong"
    notes = [f"{unassessed} of {len(validation.answers)} lines are unassessed, and {treatment}."]
    if unassessed and policy == Policy():
        notes.append("If this run was not among those assessed, use `kbp score --match anydoc --unassessed wrong`.")
    if unassessed and (alike := _lookalikes(validation.answers, assessed)):
        notes.append(
            f"Fillers that differ from an assessed one only in spacing or Unicode form: {', '.join(alike[:5])}."
        )
    if validation.problems:
        notes.append(f"Warnings from the validator: {len(validation.problems)}. `kbp validate` lists them.")
    return Scorecard(rows, query_set.entry_points, notes)


def _lookalikes(answers: Iterable[Answer], assessed: Iterable[Assessment]) -> list[str]:
    """Pairs of fillers that NIST tells apart though a reader cannot, as after a file was edited or pasted."""

    def look(line: Answer | Assessment) -> tuple[str, ...]:
        return line.query_id, *unicodedata.normalize("NFKC", line.filler).split()

    spellings = defaultdict(list)
    for line in assessed:
        spellings[look(line)].append(line.filler)
    pairs = ((answer.filler, spellings.get(look(answer))) for answer in answers)
    return list(dict.fromkeys(f"{given!a} and {known[0]!a}" for given, known in pairs if known and given not in known))


def with_ldc_queries(query_set: QuerySet, path: Path, id_prefix: str | None) -> QuerySet:
    """The queries, grouped as the entry points of the LDC queries in a file."""
    entry_points = read_queries(path, id_prefix=id_prefix, slots=query_set.slots).entry_points
    if {query.id for query in query_set.queries}.isdisjoint(id for ids in entry_points.values() for id in ids):
        example = query_set.queries[0].id if query_set.queries else "CSSF16_ENG_..."
        raise KbpError(f"no entry point in {path} expands to one of the queries, such as {example}; check --id-prefix")
    return replace(query_set, entry_points=entry_points)


def read_restriction(path: Path) -> dict[str, int]:
    """The highest hop to score for each query, from lines of `LDC-id SF-id [hop]`."""
    highest_hops = {}
    for number, columns in read_table(path):
        match " ".join(columns).split():
            case [_, id]:
                highest_hops[id] = 1
            case [_, id, "0" | "1" as hop]:
                highest_hops[id] = int(hop)
            case _:
                raise InputError(path, "expected an LDC id, a query id and perhaps the highest hop, 0 or 1", number)
    return highest_hops
