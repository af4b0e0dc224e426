"""Scoring the output of `kbp extract` against a key of labelled spans, with KnowledgeNet's properties."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from pydantic import BaseModel

from kbp.files import read_text
from kbp.tac.jsonl import read_jsonl
from kbp.tac.measures import Counts, Row
from kbp.tac.tables import data_lines

_Range = tuple[int, int]
_Pair = tuple[_Range, _Range]

# For each property, the slots that state it and the slots that state it from the filler's side.
_PROPERTIES = {
    "CHILD_OF": ("per:parents", "per:children"),
    "DATE_FOUNDED": ("org:date_founded", ""),
    "DATE_OF_BIRTH": ("per:date_of_birth", ""),
    "DATE_OF_DEATH": ("per:date_of_death", ""),
    "EDUCATED_AT": ("per:schools_attended", "org:students"),
    "EMPLOYEE_OR_MEMBER_OF": (
        "per:employee_or_member_of|per:top_member_employee_of",
        ".*:employees_or_members|org:top_members_employees",
    ),
    "FOUNDED_BY": ("org:founded_by", ".*:organizations_founded"),
    "HEADQUARTERS": ("org:.*_of_headquarters", "gpe:headquarters_in_.*"),
    "NATIONALITY": ("per:origin", ""),
    "PLACE_OF_BIRTH": ("per:(city|stateorprovince|country)_of_birth", "gpe:births_in_.*"),
    "PLACE_OF_RESIDENCE": ("per:.*_of_residence", "gpe:residents_of_.*"),
    "SPOUSE": ("per:spouse", "per:spouse"),
    "SUBSIDIARY_OF": ("org:parents", ".*:subsidiaries"),
}


class _Fact(BaseModel):
    property: str
    subject: _Range
    object: _Range


class _Passage(BaseModel):
    id: str
    labelled: set[str]
    facts: list[_Fact]


class _Argument(BaseModel):
    start: int
    end: int


class _Extraction(BaseModel):
    doc_id: str
    slot: str
    subject: _Argument
    filler: _Argument


def is_mentions_key(path: Path) -> bool:
    return any(re.search(r'"labelled"\s*:', line) for _, line in list(data_lines(read_text(path)))[:1])


def score_mentions(key: Path, extractions: Path) -> list[Row]:
    """A row for each property that is labelled in each passage, with the property as its slot."""
    predicted: dict[tuple[str, str], set[_Pair]] = defaultdict(set)
    for _, found in read_jsonl(extractions, _Extraction):
        subject, filler = (found.subject.start, found.subject.end), (found.filler.start, found.filler.end)
        for property, swapped in _stated_by(found.slot):
            predicted[found.doc_id, property].add((filler, subject) if swapped else (subject, filler))
    return [row for _, passage in read_jsonl(key, _Passage) for row in _rows(passage, predicted)]


@cache
def _stated_by(slot: str) -> list[tuple[str, bool]]:
    return [
        (property, swapped)
        for property, patterns in _PROPERTIES.items()
        for swapped, pattern in zip((False, True), patterns, strict=True)
        if pattern and re.fullmatch(pattern, slot)
    ]


def _rows(passage: _Passage, predicted: dict[tuple[str, str], set[_Pair]]) -> Iterator[Row]:
    for property in sorted(passage.labelled & _PROPERTIES.keys()):
        facts = {(fact.subject, fact.object) for fact in passage.facts if fact.property == property}
        given = predicted[passage.id, property]
        unused = sorted(given)
        for fact in sorted(facts):
            close = [pair for pair in unused if all(map(_overlap_enough, fact, pair))]
            if close:
                unused.remove(fact if fact in close else close[0])
        right, wrong = len(given) - len(unused), len(unused)
        if facts or given:
            counts = Counts(len(facts), len(given), correct=right, incorrect=wrong, right=right, wrong=wrong)
            yield Row(passage.id, None, property, counts)


def _overlap_enough(a: _Range, b: _Range) -> bool:
    shared, joint = min(a[1], b[1]) - max(a[0], b[0]), max(a[1], b[1]) - min(a[0], b[0])
    return shared >= joint / 4
