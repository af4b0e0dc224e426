"""NIST's validator: its verdict on a submission, and the repaired file on which official scores are computed."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Literal

from kbp.corpus import document_id
from kbp.errors import InputError, KbpError
from kbp.files import read_text
from kbp.records import Answer
from kbp.tac.ids import hop1_id
from kbp.tac.queries import QuerySet, dead_end
from kbp.tac.spans import MAX_SPAN_LENGTH, MAX_SPANS, DocSpan, format_spans, normal_form, parse_spans
from kbp.tac.submission import TYPE_COLUMN, is_nil, parse_answer
from kbp.tac.tables import at_line, data_lines, read_table, refuse_quoting, wrong_columns

_OFFICIAL_ID = re.compile(r"_([0-9a-f]{10}|[0-9]+)$")
_CONFIDENCE = re.compile(r"1\.0*|0?\.0*[1-9][0-9]*")
_SCIENTIFIC = re.compile(r"[0-9]+\.[0-9]+e[-+]?[0-9]{2}")
_FIRST_LINE = "NIST's validator guesses the file's type from the first line, which must not have"


@dataclass(frozen=True)
class Problem:
    severity: Literal["error", "warning"]
    line: int | None
    cause: str


@dataclass(frozen=True)
class Validation:
    """The problems found and, unless one is an error, the repaired lines and their answers."""

    problems: list[Problem]
    repaired: list[list[str]]
    answers: list[Answer]

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "error"]


@dataclass(frozen=True)
class _Line:
    order: tuple[int, str, str, str]
    columns: list[str]
    answer: Answer | None = None


def read_doc_lengths(path: Path) -> dict[str, int]:
    lengths: dict[str, int] = {}
    for number, columns in read_table(path):
        with at_line(path, number):
            refuse_quoting(columns)
            if len(columns) != 2:
                raise wrong_columns(columns, "2")
            doc_id, length = map(str.strip, columns)
            if not length.isdecimal():
                raise ValueError(f"the length {length!r} is not a whole number in plain digits")
            if lengths.setdefault(doc_id, int(length)) != int(length):
                raise ValueError(f"the document {doc_id!r} has two lengths")
    if not lengths:
        raise InputError(path, "there are no documents")
    return lengths


def validate_queries(query_set: QuerySet, doc_lengths: Mapping[str, int] | None = None) -> Validation:
    """Warn of what kbp can work with, but which suggests a mistake or which NIST's tools would refuse."""
    causes = []
    for id, entry in {query.id: query.entry for query in query_set.queries}.items():
        if not _OFFICIAL_ID.search(id):
            causes.append(f"query {id}: NIST's tools need an id that ends in _ and digits, or _ and 10 hex digits")
        if entry and (cause := _outside((document_id(entry.doc_id), entry.start or 0, entry.end or 0), doc_lengths)):
            causes.append(f"query {id}: {cause}")
    causes += filter(None, (dead_end(query, query_set.slots) for query in query_set.queries))
    return Validation([Problem("warning", None, cause) for cause in causes], [], [])


def validate_submission(path: Path, query_set: QuerySet, doc_lengths: Mapping[str, int] | None = None) -> Validation:
    text = _read_raw(path)
    if not text:
        return Validation([Problem("warning", None, "the file is empty")], [], [])
    numbered = list(data_lines(text.replace("\r", "")))
    if not numbered:
        return Validation([Problem("error", None, "the file has only comments and blank lines")], [], [])
    checker = _Checker(query_set, doc_lengths)
    kept = [line for number, content in numbered if (line := checker.check(number, content.split("\t")))]
    verdict = Validation(list(dict.fromkeys(checker.problems)), [], [])
    if verdict.errors:
        return verdict
    kept.sort(key=lambda line: line.order)
    merged = [next(same) for _, same in groupby(kept, key=lambda line: line.columns)]
    return Validation(verdict.problems, [line.columns for line in merged], [x.answer for x in merged if x.answer])


def _read_raw(path: Path) -> str:
    """The text with its carriage returns, which to NIST do not end a line."""
    try:
        return path.read_bytes().decode("utf-8-sig")
    except (OSError, UnicodeDecodeError):
        return read_text(path)  # Fails in the same way, with the cause.


def _outside(span: DocSpan, doc_lengths: Mapping[str, int] | None) -> str | None:
    doc_id, _, end = span
    if doc_lengths is None:
        return None
    if doc_id not in doc_lengths:
        return f"there is no document {doc_id!r}"
    if end - 1 > doc_lengths[doc_id]:  # NIST lets an offset equal the length.
        return f"the span {format_spans([span])} ends past the document's {doc_lengths[doc_id]} characters"
    return None


class _Checker:
    """Checks lines in order, since each hop-0 line makes a hop-1 id known."""

    def __init__(self, query_set: QuerySet, doc_lengths: Mapping[str, int] | None) -> None:
        self.single_hop, self.slots, self.doc_lengths = query_set.single_hop, query_set.slots, doc_lengths
        # For each known id, the slots that it asks, each with the slot to ask next.
        self.asked: dict[str, dict[str, str | None]] = defaultdict(dict)
        for query in query_set.queries:
            self.asked[query.id][query.slot] = query.next_slot
        self.hop0_ids = set(self.asked)
        self.problems: list[Problem] = []
        self.run_id = ""
        self.number, self.first = 0, True

    def check(self, number: int, columns: list[str]) -> _Line | None:
        """The repaired line, unless it is dropped or in error."""
        self.number, self.first = number, not self.number
        try:
            return self._repair(columns)
        except (ValueError, KbpError) as error:
            self._report("error", str(error))
            return None
        finally:
            self._admit_children(columns)

    def _report(self, severity: Literal["error", "warning"], cause: str) -> None:
        self.problems.append(Problem(severity, self.number, cause))

    def _lapse(self, what: str, repair: str) -> None:
        """A fault that is fatal on the first line and is repaired on any other."""
        if self.first:
            self._report("error", f"{_FIRST_LINE} {what}")
        else:
            self._report("warning", f"the line has {what}; {repair}")

    def _repair(self, columns: list[str]) -> _Line | None:
        nil = self.single_hop and is_nil(columns)
        if not nil and len(columns) != (7 if self.single_hop else 8):
            if is_nil(columns):
                raise ValueError("the 8 columns of cold-start queries have no NIL lines; leave the line out")
            raise wrong_columns(columns, "7" if self.single_hop else "8")
        if not all(map(str.strip, columns)):
            self._lapse("an empty column", "it is dropped")
            return None
        query_id, slot, run_id = columns[:3]
        self.run_id = self.run_id or run_id
        if run_id != self.run_id:
            self._report("warning", f"the run id {run_id!r} is replaced by the first, {self.run_id!r}")
        columns = [query_id, slot, self.run_id, *columns[3:]]
        if query_id not in self.asked:
            self._report("error", f"{query_id!r} is neither in the query file nor derived from an earlier line")
        answer = None
        if not nil:
            columns[3], columns[-2] = self._provenance(columns[3]), self._provenance(columns[-2])
            columns[-1] = self._confidence(columns[-1])
            answer = parse_answer(columns, self.slots)
            if not self.single_hop:
                columns[TYPE_COLUMN] = answer.filler_type
        if query_id not in self.asked:
            return None
        if slot not in self.asked[query_id]:
            why = f"does not ask {slot}" if self.asked[query_id] else "has a dropped parent, or one with no next slot"
            self._report("warning", f"the query {query_id} {why}; the line is dropped")
            return None
        filler = (answer.filler.lower(), columns[-2]) if answer else ("", "")
        return _Line((int(query_id not in self.hop0_ids), query_id.rpartition("_")[2], *filler), columns, answer)

    def _admit_children(self, columns: list[str]) -> None:
        """Make the line's hop-1 id known. If the line was dropped, that id asks nothing."""
        if len(columns) != 8:
            return
        try:
            spans = parse_spans(",".join(columns[-2].split(",")[:MAX_SPANS]))
        except ValueError:
            spans = []
        child = self.asked[hop1_id(columns[0], columns[4], spans)]
        if all(map(str.strip, columns)) and (next_slot := self.asked.get(columns[0], {}).get(columns[1])):
            child[next_slot] = None

    def _provenance(self, text: str) -> str:
        parts = text.split(",")
        if len(parts) > MAX_SPANS:
            self._lapse(f"more than {MAX_SPANS} spans in a column", f"the first {MAX_SPANS} are kept")
        spans = parse_spans(",".join(parts[:MAX_SPANS]))
        for span in spans:
            if cause := _outside(span, self.doc_lengths):
                self._report("error", cause)
            elif span[2] - span[1] > MAX_SPAN_LENGTH:
                self._report("warning", f"the span {format_spans([span])} is cut to {MAX_SPAN_LENGTH} characters")
        return normal_form(spans)

    def _confidence(self, text: str) -> str:
        repaired = "1.0" if text == "1" else f"{float(text):.12f}" if _SCIENTIFIC.fullmatch(text) else text
        if not _CONFIDENCE.fullmatch(repaired):
            raise ValueError(f"the confidence {text!r} is not a decimal such as 0.5, above 0 and at most 1")
        if repaired != text:
            self._report("warning", f"the confidence {text} is rewritten as {repaired}")
        elif self.first and text.strip(".") != text:
            self._report("error", f"{_FIRST_LINE} a confidence like {text!r}; put a digit on each side of the point")
        return repaired
