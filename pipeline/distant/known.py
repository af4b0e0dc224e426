"""The table of known facts, and the mapping from its fields to slots."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kbp.errors import InputError
from kbp.files import read_text
from kbp.pipeline.annotate.values import find_values, normalise_date
from kbp.records import Type
from kbp.slots import SLOTS, Slot
from kbp.tac.tables import at_line

_FORMER_NAMES = {slot.tacred: slot for slot in SLOTS if slot.tacred}
_NORMAL_DATE = re.compile(r"(\d{4})(?:-(0[1-9]|1[0-2]|XX)(?:-(0[1-9]|[12]\d|3[01]|XX))?)?")


@dataclass(frozen=True)
class Known:
    """Dates, as a value or as the fact's start and end, are YYYY-MM-DD with X for unknown digits."""

    entity: str
    slot: Slot
    value: str
    start: str | None = None
    end: str | None = None


@dataclass
class KnownFacts:
    by_entity: dict[str, list[Known]] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)  # Rows, by the reason.


def read_known(path: Path, mapping: Path | None = None) -> KnownFacts:
    """A field is a slot's name, or else stands for each slot that the mapping gives it."""
    mapped = _read_mapping(mapping) if mapping else {}
    facts = KnownFacts()
    for number, row in _rows(path, ("entity", "field", "value")):
        name = row["field"].lower()
        if mapping and not (name in mapped or name in SLOTS or name in _FORMER_NAMES):
            facts.skipped["with a field that is not mapped"] += 1
            continue
        with at_line(path, number):
            for slot in mapped.get(name) or [_slot(name)]:
                value = _date(row["value"]) if Type.DATE in slot.filler_types else row["value"]
                if value and row["entity"]:
                    known = Known(row["entity"], slot, value, _bound(row, "start"), _bound(row, "end"))
                    facts.by_entity.setdefault(known.entity, []).append(known)
                else:
                    facts.skipped["with an empty cell or an unreadable date"] += 1
    if not facts.by_entity:
        raise InputError(path, "no row gives an entity, a field that stands for a slot, and a value")
    return facts


def _read_mapping(path: Path) -> dict[str, list[Slot]]:
    mapped: dict[str, list[Slot]] = defaultdict(list)
    for number, row in _rows(path, ("field", "slot")):
        with at_line(path, number):
            mapped[row["field"].lower()] += map(_slot, row["slot"].lower().split())
    return {name: slots for name, slots in mapped.items() if slots}


def _slot(name: str) -> Slot:
    return _FORMER_NAMES.get(name) or SLOTS[name]


def _date(text: str) -> str | None:
    if match := _NORMAL_DATE.fullmatch(text):
        return "-".join(match.groups("XX"))
    words = re.findall(r"\d+(?:[/.]\d+)+|\w+|\S", text)
    found = [words[first:last] for first, last, type in find_values(words, []) if type is Type.DATE]
    date = normalise_date(found[0], None) if len(found) == 1 else None
    return date if date and date[:4].isdigit() else None


def _bound(row: Mapping[str, str], column: str) -> str | None:
    if row.get(column) and not _date(row[column]):
        raise ValueError(f"the {column} {row[column]!r} is no date; write YYYY, YYYY-MM or YYYY-MM-DD")
    return _date(row.get(column, ""))


def _rows(path: Path, columns: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows of a table with headings, whose cells are separated by tabs, semicolons or commas."""
    text = read_text(path)
    heading = text.lstrip().partition("\n")[0]
    rows = csv.reader(io.StringIO(text), delimiter=max("\t;,", key=heading.count), skipinitialspace=True, strict=True)
    filled = (cells for row in rows if any(cells := [" ".join(cell.split()) for cell in row]))
    try:
        header = [cell.lower() for cell in next(filled, [])]
        if not set(columns) <= set(header):
            raise InputError(path, f"the first row must name the columns {', '.join(columns)}", rows.line_num)
        for cells in filled:
            if any(cells[len(header) :]):
                cause = f"{len(cells)} cells under {len(header)} headings; put the value in quotes"
                raise InputError(path, cause, rows.line_num)
            yield rows.line_num, dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
    except csv.Error as error:
        cause = f"{error}; put the cell in quotes, and double each quote inside it"
        raise InputError(path, cause, rows.line_num) from error
