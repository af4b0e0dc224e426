"""Submissions: the eight columns of 2015 and 2016, or for single-hop queries the seven of 2014, with NIL lines."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from kbp.errors import KbpError
from kbp.records import Answer
from kbp.slots import SLOTS, SlotTable
from kbp.tac.queries import QuerySet
from kbp.tac.spans import DocSpan, format_spans, normal_form, parse_spans
from kbp.tac.tables import at_line, read_table, write_table, wrong_columns

FILLER_TYPES = ("PER", "ORG", "GPE", "STRING")
TYPE_COLUMN = 5


def write_submission(
    path: Path, query_set: QuerySet, answers: Sequence[Answer], run_id: str = "kbp1", *, keep_span_order: bool = False
) -> None:
    """Write the answers, among which each hop-1 answer must follow its parent.

    Provenance is put in normal form, unless it is to stay as a knowledge base gave it.
    """
    if not run_id.strip():
        raise KbpError("the run id is blank")
    for answer in answers:
        for doc_id, _, _ in answer.provenance + answer.filler_provenance:
            if ":" in doc_id or "," in doc_id:
                raise KbpError(f"a submission cannot cite the document {doc_id!r}, whose id holds ':' or ','")
    lines = [_columns(answer, run_id, format_spans if keep_span_order else normal_form) for answer in answers]
    write_table(path, _single_hop(query_set, lines, run_id) if query_set.single_hop else lines)


def format_confidence(confidence: float) -> str:
    """A decimal in (0, 1], with no exponent."""
    digits = f"{min(1.0, max(0.0001, confidence)):.4f}"
    return digits[:3] + digits[3:].rstrip("0")


def _columns(answer: Answer, run_id: str, provenance: Callable[[Sequence[DocSpan]], str]) -> list[str]:
    return [
        answer.query_id,
        answer.slot,
        run_id,
        provenance(answer.provenance),
        answer.filler,
        answer.filler_type,
        provenance(answer.filler_provenance),
        format_confidence(answer.confidence),
    ]


def _single_hop(query_set: QuerySet, lines: list[list[str]], run_id: str) -> Iterator[list[str]]:
    fills = defaultdict(list)
    for columns in lines:
        fills[columns[0], columns[1]].append(columns[:TYPE_COLUMN] + columns[TYPE_COLUMN + 1 :])
    for query in query_set.queries:
        yield from fills[query.id, query.slot] or [[query.id, query.slot, run_id, "NIL"]]


def read_submission(path: Path, slots: SlotTable = SLOTS) -> list[Answer]:
    """The answers in either set of columns, as written and in order. `kbp.tac.validation` applies NIST's rules."""
    answers = []
    for number, columns in read_table(path):
        if not is_nil(columns):
            with at_line(path, number):
                answers.append(parse_answer(columns, slots))
    return answers


def is_nil(columns: list[str]) -> bool:
    return columns[3:] == ["NIL"]


def parse_answer(columns: list[str], slots: SlotTable) -> Answer:
    """The answer on a line. The 2014 columns give no type, so theirs is the first that the slot allows."""
    if len(columns) not in (7, 8):
        raise wrong_columns(columns, "8 (or, for 2014, 7)")
    query_id, name, _, provenance, filler, *given_type, filler_provenance, confidence = columns
    slot = slots[name]
    if given_type:
        type = given_type[0].upper()
    else:
        type = min((slot.filler_type(type) for type in slot.filler_types), key=FILLER_TYPES.index)
    if type not in FILLER_TYPES:
        raise ValueError(f"the filler type {type!r} is not one of {', '.join(FILLER_TYPES)}")
    return Answer.model_validate(
        {
            "query_id": query_id,
            "slot": name,
            "filler": filler,
            "filler_type": type,
            "filler_provenance": parse_spans(filler_provenance),
            "provenance": parse_spans(provenance),
            "confidence": parse_confidence(confidence),
        }
    )


def parse_confidence(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise ValueError(f"the confidence {text!r} is not a number with a decimal point") from None
