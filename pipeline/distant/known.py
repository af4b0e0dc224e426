"""The table of known facts, and the mapping from its fields to slots."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kbp.corpus.entries import Skip
from kbp.corpus.tables import find_header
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
        if not (row["entity"] and name and row["value"]):
            facts.skipped["with an empty cell"] += 1
            continue
        if mapping and not (name in mapped or name in SLOTS or name in _FORMER_NAMES):
            facts.skipped["with a field that is not mapped"] += 1
            continue
        with at_line(path, number):
            for slot in mapped.get(name) or [_slot(name)]:
                value = _date(row["value"]) if Type.DATE in slot.filler_types else row["value"]
                if value:
                    known = Known(row["entity"], slot, value, _bound(row, "start"), _bound(row, "end"))
                    facts.by_entity.setdefault(known.entity, []).append(known)
                else:
                    facts.skipped["with a date that is unreadable, or ambiguous as 04/05/1950 is"] += 1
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
    # Of "04/05/1950" only the year can be read, which would match any day of that year.
    unclear = date and "X" in date and re.search(r"\d[-/.]\d+[-/.]\d", text)
    return date if date and date[:4].isdigit() and not unclear else None


def _bound(row: Mapping[str, str], column: str) -> str | None:
    if row.get(column) and not _date(row[column]):
        raise ValueError(f"the {column} {row[column]!r} is not one clear date; write YYYY, YYYY-MM or YYYY-MM-DD")
    return _date(row.get(column, ""))


def _rows(path: Path, columns: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row under the headings, with its line."""
    lines, number = io.StringIO(read_text(path)), 1
    try:
        header, separator, header_line = find_header(path, lines, columns)
        rows = csv.reader(lines, delimiter=separator[0], skipinitialspace=True, strict=True)
        number = header_line + 1
        for row in rows:
            cells = [" ".join(cell.split()) for cell in row]
            if any(cells[len(header) :]):
                cause = f"{len(cells)} cells under {len(header)} headings; put the value in quotes"
                raise InputError(path, cause, number)
            if any(cells) and [cell.lower() for cell in cells] != header:
                yield number, dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
            number = header_line + rows.line_num + 1
    except Skip as error:
        raise InputError(path, f"no row names the columns {', '.join(columns)}") from error
    except csv.Error as error:
        raise InputError(path, f"{error}; put the cell in quotes, and double each quote inside it", number) from error
