"""Temporal slot filling, 2011: fills whose start lies between T1 and T2, and whose end between T3 and T4."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from kbp.errors import KbpError
from kbp.slots import SLOTS
from kbp.tac.measures import Measures
from kbp.tac.tables import read_table, write_table, wrong_columns

TEMPORAL_SLOTS = (
    "per:spouse",
    "per:title",
    "per:employee_of",
    "per:member_of",
    "per:cities_of_residence",
    "per:stateorprovinces_of_residence",
    "per:countries_of_residence",
    "org:top_members/employees",
)
_BOUNDS = ("T1", "T2", "T3", "T4")
_UNBOUNDED = (-100_000.0, 100_000.0, -100_000.0, 100_000.0)


@dataclass(frozen=True)
class TemporalFill:
    query_id: str
    slot: str
    filler: str
    doc_id: str
    bounds: tuple[str | None, ...] = (None, None, None, None)  # T1 to T4, as YYYYMMDD.


@dataclass(frozen=True)
class TemporalFile:
    fills: list[TemporalFill]
    skipped: list[tuple[int, str]]  # The number of each invalid line, and the cause.


def temporal_slot(name: str) -> str | None:
    """The 2011 spelling of a slot, if the task covers it."""
    former = SLOTS[name].tacred if name in SLOTS else name
    return former if former in TEMPORAL_SLOTS else None


def is_valid_date(date: str) -> bool:
    return bool(re.fullmatch("[0-9]{8}", date)) and "19000000" <= date <= "21000000"


def read_temporal(path: Path) -> TemporalFile:
    """Read a run or a key. Like NIST's scorer, it skips invalid lines."""
    parts, skipped = [], []
    for number, columns in read_table(path):
        if columns[2:3] != ["NIL"]:
            try:
                parts.append(_parse(columns))
            except ValueError as error:
                skipped.append((number, str(error)))
    return TemporalFile(list(_merged(parts, ignore_case=False).values()), skipped)


def _parse(columns: list[str]) -> TemporalFill:
    if len(columns) != 7:
        raise wrong_columns(columns, "7")
    query_id, slot, kind, date, _, doc_id, filler = columns
    if slot not in TEMPORAL_SLOTS:
        raise ValueError(f"the slot {slot!r} is not one of {', '.join(TEMPORAL_SLOTS)}")
    if kind not in (*_BOUNDS, "V"):
        raise ValueError(f"the kind {kind!r} is not T1, T2, T3, T4, V or NIL")
    if kind != "V" and not is_valid_date(date):
        raise ValueError(f"the date {date!r} is not YYYYMMDD between 19000000 and 21000000")
    return TemporalFill(query_id, slot, filler, doc_id, tuple(date if kind == bound else None for bound in _BOUNDS))


def _merged(fills: Iterable[TemporalFill], *, ignore_case: bool) -> dict[tuple[str, str, str], TemporalFill]:
    merged: dict[tuple[str, str, str], TemporalFill] = {}
    for fill in fills:
        slot = temporal_slot(fill.slot) or fill.slot
        identity = fill.query_id, slot, fill.filler.lower() if ignore_case else fill.filler
        earlier = merged.get(identity, fill)
        bounds = tuple(new or old for new, old in zip(fill.bounds, earlier.bounds, strict=True))
        merged[identity] = replace(earlier, bounds=bounds)
    return merged


def write_temporal(path: Path, fills: Iterable[TemporalFill], run_id: str = "kbp1") -> None:
    """Write slots in their 2011 spellings. A bound outside the format's years is written as unknown."""
    write_table(path, (line for fill in fills for line in _lines(fill, run_id)))


def _lines(fill: TemporalFill, run_id: str) -> Iterator[list[str]]:
    slot = temporal_slot(fill.slot)
    if slot is None:
        raise KbpError(f"{fill.slot} is not a temporal slot")
    known = [(kind, date) for kind, date in zip(_BOUNDS, fill.bounds, strict=True) if date and is_valid_date(date)]
    for kind, date in known or [("V", "-")]:
        yield [fill.query_id, slot, kind, date, run_id, fill.doc_id, fill.filler]


def score_temporal(
    key: Iterable[TemporalFill], system: Iterable[TemporalFill], *, ignore_case: bool = False
) -> Measures:
    truth, given = _merged(key, ignore_case=ignore_case), _merged(system, ignore_case=ignore_case)
    total = sum(_closeness(fill, truth[identity]) for identity, fill in given.items() if identity in truth)
    return Measures.of(total, len(given), len(truth))


def _closeness(a: TemporalFill, b: TemporalFill) -> float:
    return fmean(1 / (1 + abs(x - y)) for x, y in zip(_years(a), _years(b), strict=True))


def _years(fill: TemporalFill) -> Iterator[float]:
    for date, infinity in zip(fill.bounds, _UNBOUNDED, strict=True):
        yield int(date[:4]) + int(date[4:6]) / 12 + int(date[6:]) / 365 if date else infinity
