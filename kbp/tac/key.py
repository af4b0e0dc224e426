"""Scoring against an answer key, which lists the names of each answer and does not judge provenance."""

import html
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, model_validator

from kbp.errors import InputError, KbpError
from kbp.records import Answer, Type
from kbp.slots import SLOTS, Slot, SlotTable
from kbp.tac.ids import hop1_id
from kbp.tac.jsonl import read_jsonl
from kbp.tac.measures import Counts, Outcome, Row
from kbp.tac.tables import at_line

_DATE = re.compile(r"[0-9X]{4}-[0-9X]{2}-[0-9X]{2}", re.IGNORECASE)


class _KeyRecord(BaseModel):
    """Other fields are ignored, unless they look meant for one of ours."""

    model_config = ConfigDict(frozen=True, defer_build=True, extra="allow")

    @model_validator(mode="after")
    def _refuse_misspelt(self) -> Self:
        for name in self.model_extra or ():
            if (meant := fold(name)) in type(self).model_fields:
                raise ValueError(f"write the field {name!r} as {meant!r}")
        return self


class KeyAnswer(_KeyRecord):
    """An answer that is not required is neither right nor wrong, and nor is anything under it."""

    names: list[str]
    required: bool
    hop1: tuple["KeyAnswer", ...] = ()


class KeyQuery(_KeyRecord):
    query: str
    slot0: str
    slot1: str | None = None
    answers: list[KeyAnswer]


@dataclass(frozen=True)
class Judgement:
    """The verdict on one line. `query_id` is the hop-0 query's at both hops; `answer` has the line's own."""

    query_id: str
    hop: int
    answer: Answer
    outcome: Outcome
    duplicate: bool = False  # It repeats an answer, or fills a single-valued slot again.
    wrong_parent: bool = False


@dataclass(frozen=True)
class Miss:
    """A required answer that no line gave. At hop 1, `parent` is the hop-0 answer that it belongs to."""

    query_id: str
    parent: KeyAnswer | None
    slot: str
    names: list[str]

    @property
    def hop(self) -> int:
        return int(self.parent is not None)


@dataclass(frozen=True)
class KeyScore:
    judgements: list[Judgement]  # One for each answer, in order.
    missed: list[Miss]
    rows: list[Row]


def fold(name: str) -> str:
    """The name without its case, accents, punctuation, spacing and leading "the"."""
    plain = unicodedata.normalize("NFKD", html.unescape(name)).casefold()
    return "".join(filter(str.isalnum, re.sub(r"^the\s", "", plain)))


def read_key(path: Path, slots: SlotTable = SLOTS) -> list[KeyQuery]:
    key: dict[tuple[str, str], KeyQuery] = {}
    for number, query in read_jsonl(path, KeyQuery):
        with at_line(path, number):
            asked = [slots[name].name for name in (query.slot0, query.slot1 or query.slot0)]
            if not query.slot1 and any(answer.hop1 for answer in query.answers):
                raise ValueError(f"the query {query.query!r} has hop1 answers but no slot1")
            if key.setdefault((query.query, asked[0]), query) is not query:
                raise ValueError(f"the query {query.query!r} is listed twice")
    if not key:
        raise InputError(path, "the key is empty")
    return list(key.values())


def unnormalised_dates(key: Iterable[KeyQuery], answers: Iterable[Answer], slots: SlotTable = SLOTS) -> list[str]:
    """The dates, of the key or the submission, that lack the form YYYY-MM-DD and so are unlikely to match."""
    fills: list[tuple[str | None, list[str]]] = [(line.slot, [line.filler]) for line in answers]
    for query in key:
        for answer in query.answers:
            fills += [(query.slot0, answer.names), *((query.slot1, child.names) for child in answer.hop1)]
    dates = (names for slot, names in fills if slot and names and Type.DATE in slots[slot].filler_types)
    return [names[0] for names in dates if not any(map(_DATE.fullmatch, names))]


class _Sheet:
    """The answers to one slot of one entity, and the marks given so far."""

    def __init__(self, query: KeyQuery, slot: Slot, answers: Sequence[KeyAnswer], parent: int | None = None) -> None:
        self.query, self.answers, self.parent = query, answers, parent  # Parents count from 1.
        self.slot, self.single = slot.name, slot.single
        self.found: set[int] = set()
        self.tally: Counter[str] = Counter()
        self.by_name: dict[str, list[int]] = defaultdict(list)
        for index, answer in enumerate(answers):
            for name in answer.names:
                self.by_name[fold(name)].append(index)

    def mark(self, line: Answer, *, skip: bool) -> tuple[Judgement, int | None]:
        """The verdict, and the index of the answer that the line gives."""
        hits = [] if skip else self.by_name.get(fold(line.filler), [])
        index = min(hits, key=lambda i: (i in self.found, not self.answers[i].required), default=None)
        duplicate, wrong_parent = False, self.parent == 0 and not skip
        outcome: Outcome = "ignored" if skip else "wrong"
        if index is not None:
            duplicate = index in self.found or (self.single and bool(self.found))
            self.found.add(index)
            if not duplicate:
                outcome = "right" if self.answers[index].required else "ignored"
        category = "correct" if hits else "unassessed" if skip else "wrong_parent" if wrong_parent else "incorrect"
        self.tally.update(["submitted", category, outcome] + ["duplicate"] * duplicate)
        hop = int(self.parent is not None)
        return Judgement(self.query.query, hop, line, outcome, duplicate, wrong_parent), index

    def row(self) -> Row:
        required = sum(answer.required for answer in self.answers)
        counts = Counts(gt=min(required, 1) if self.single else required, **self.tally)
        return Row(self.query.query, None if self.parent is None else str(self.parent), self.slot, counts)

    def missed(self) -> Iterator[Miss]:
        if self.single and any(self.answers[index].required for index in self.found):
            return
        parent = self.query.answers[self.parent - 1] if self.parent else None
        for index, answer in enumerate(self.answers):
            if answer.required and index not in self.found:
                yield Miss(self.query.query, parent, self.slot, answer.names)


def score_with_key(key: Iterable[KeyQuery], answers: Iterable[Answer], slots: SlotTable = SLOTS) -> KeyScore:
    """Judge the answers in order: of two that give the same thing, the first is the right one."""
    asked: dict[tuple[str, str], _Sheet] = {}
    children: dict[tuple[str, str, int], _Sheet] = {}
    for query in key:
        asked[query.query, query.slot0] = _Sheet(query, slots[query.slot0], query.answers)
        if query.slot1:
            under = [(), *(answer.hop1 if answer.required else () for answer in query.answers)]
            for parent, hop1 in enumerate(under):
                children[query.query, query.slot0, parent] = _Sheet(query, slots[query.slot1], hop1, parent)
    sheets = [*asked.values(), *children.values()]
    optional: set[str] = set()
    judgements = []
    for line in answers:
        sheet = asked.get((line.query_id, line.slot))
        if sheet is None:
            raise KbpError(f"the key has no query {line.query_id!r} that asks {line.slot}; is it for other queries?")
        judgement, index = sheet.mark(line, skip=line.query_id in optional)
        judgements.append(judgement)
        if sheet.parent is None and sheet.query.slot1:
            child = hop1_id(line.query_id, line.filler, line.filler_provenance)
            asked[child, sheet.query.slot1] = children[line.query_id, line.slot, 0 if index is None else index + 1]
            if index is not None and not sheet.answers[index].required:
                optional.add(child)
    rows = [row for sheet in sheets if any((row := sheet.row()).counts)]
    return KeyScore(judgements, [miss for sheet in sheets for miss in sheet.missed()], rows)
