"""LDC's assessments, in the eight columns of 2015 or the ten of 2016."""

import re
from dataclasses import dataclass
from pathlib import Path

from kbp.errors import InputError
from kbp.slots import SLOTS, SlotTable
from kbp.tac.spans import DocSpan, parse_spans
from kbp.tac.tables import at_line, read_table, refuse_quoting, wrong_columns

_JUDGMENTS = ("C", "X", "W", "I", "S", "L")
_CLASS = re.compile(r"[^:]+:([0-9]+(?::[0-9]+)?)")


@dataclass(frozen=True)
class Assessment:
    query_id: str
    slot: str
    provenance: list[DocSpan]
    filler: str
    filler_provenance: list[DocSpan]
    judgment: str  # Of the filler: C correct, X inexact, W wrong, I ignored, S short or L long.
    equivalence_class: str | None  # "n" at hop 0 and "n:m" at hop 1, for C and X alone.
    nominal: bool = False
    nominal_class: bool = False


def read_assessments(path: Path, slots: SlotTable = SLOTS) -> list[Assessment]:
    assessments = []
    for number, columns in read_table(path):
        with at_line(path, number):
            assessments.append(_parse(columns, slots))
    if not assessments:
        raise InputError(path, "there are no assessments")
    return assessments


def _parse(columns: list[str], slots: SlotTable) -> Assessment:
    refuse_quoting(columns)
    if len(columns) == 8:
        columns = [*columns[:6], "NAM", *columns[6:], "NAM"]
    if len(columns) != 10:
        raise wrong_columns(columns, "8 (2015) or 10 (2016)")
    _, asked, provenance, _, filler_provenance, judgment, kind, _, label, class_kind = map(str.strip, columns)
    filler = columns[3]  # As it is, since hop-1 ids are hashes of it.
    query_id, colon, slot = asked.partition(":")
    if not colon:
        raise ValueError(f"column 2 should be QUERY:SLOT, not {asked!r}; the file has no header")
    if not filler.strip():
        raise ValueError("the filler is empty")
    judgment = judgment.upper()
    if judgment not in _JUDGMENTS:
        raise ValueError(f"the judgment {judgment!r} is not one of {', '.join(_JUDGMENTS)}")
    number = _CLASS.fullmatch(label)
    if judgment in ("C", "X") and not number:
        raise ValueError(f"a line judged {judgment} needs an equivalence class such as QUERY:1, not {label!r}")
    if judgment not in ("C", "X") and label != "0":
        raise ValueError(f"a line judged {judgment} must have the equivalence class 0, not {label!r}")
    return Assessment(
        query_id=query_id,
        slot=slots[slot].name,
        provenance=parse_spans(provenance),
        filler=filler,
        filler_provenance=parse_spans(filler_provenance),
        judgment=judgment,
        equivalence_class=number[1] if number else None,
        nominal=kind.upper() == "NOM",
        nominal_class=class_kind.upper() == "NOM",
    )
