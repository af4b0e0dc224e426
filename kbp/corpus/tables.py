"""Files with a record for each document: JSONL, CSV and TSV."""

import csv
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import TextIO

from kbp.corpus.dates import parse_date
from kbp.corpus.entries import MAX_CHARACTERS, Entries, Entry, Skip, make_document
from kbp.corpus.streams import read_lines, undecodable
from kbp.errors import InputError

_ALIASES = {"docid": "id", "doc_id": "id", "doc id": "id", "document_id": "id"}
_THREE_PARTS = re.compile(r"\d\W*[^\W\d]+\W*\d|\d\W+\d+\W+\d|\d{5}")  # "2013-05" and "unknown" are just no date.
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_LINES_BEFORE_HEADER = 20
_RECORDS_BEFORE_TEXT = 100


def read_jsonl(path: Path, stream: TextIO) -> Entries:
    records, has_text = 0, False
    for number, line in enumerate(read_lines(path, stream), 1):
        if not line or line.isspace():
            continue
        record = undecodable(path, line, stream.encoding, number) or _parse_json(path, number, line)
        if isinstance(record, InputError):
            yield record
            continue
        records, has_text = records + 1, has_text or "text" in record
        if not has_text and records == _RECORDS_BEFORE_TEXT:
            break
        yield from _read_record(path, number, record)
    if records and not has_text:  # An answer key, for instance.
        raise Skip('no "text" field')


def _parse_json(path: Path, number: int, line: str) -> Mapping[str, object] | InputError:
    try:
        record = json.loads(line, strict=False, parse_int=str, parse_float=str)
    except (json.JSONDecodeError, RecursionError) as error:
        return InputError(path, f"not one JSON object on a line ({getattr(error, 'msg', 'too deep')})", number)
    if not isinstance(record, dict):
        return InputError(path, 'expected one object on each line, such as {"id": "a", "text": "..."}', number)
    return {_field(key): value for key, value in record.items()} | record


def read_csv(path: Path, stream: TextIO) -> Entries:
    lines = read_lines(path, stream)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    header, separator, header_line = find_header(path, lines, ("id", "text"))
    rows = csv.reader(lines, delimiter=separator[0], skipinitialspace=separator.endswith(" "), strict=True)
    while True:
        number = header_line + rows.line_num + 1
        try:
            row = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            yield InputError(path, f"{error}; put the text in quotes, and double each quote inside it", number)
            continue
        if failure := undecodable(path, "".join(row), stream.encoding, number):
            yield failure
        elif any(cell.strip() for cell in row[len(header) :]):
            yield InputError(path, f"{len(row)} cells under {len(header)} headings; put the text in quotes", number)
        elif any(cell.strip() for cell in row) and [_field(cell[:20]) for cell in row] != header:
            yield from _read_record(path, number, dict(zip(header, row, strict=False)))


def find_header(path: Path, lines: Iterator[str], needed: Sequence[str]) -> tuple[list[str], str, int]:
    """The columns, the separator and the line of the first row that names all the needed columns."""
    for number, line in enumerate(islice(lines, _LINES_BEFORE_HEADER), 1):
        for delimiter in ",;\t|":
            header = [_field(cell) for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
            if set(needed) <= set(header):
                if repeated := [name for name in (*needed, "date") if header.count(name) > 1]:
                    raise InputError(path, f"more than one column is the {repeated[0]}; rename the others", number)
                return header, f"{delimiter} " if f"{delimiter} " in line else delimiter, number
    raise Skip(f"no {' and '.join(needed)} columns")


def _field(heading: str) -> str:
    name = heading.strip().lower()
    return _ALIASES.get(name, name)


def _read_record(path: Path, line: int, record: Mapping[str, object]) -> Entries:
    name, text, stated = record.get("id"), record.get("text"), str(record.get("date") or "").strip()
    if not isinstance(name, str) or not name.strip():
        yield InputError(path, 'the record has no "id" that is a string or a number', line)
    elif not isinstance(text, str):
        yield InputError(path, f'the record {name[:80]!r} has no "text" that is a string', line)
    else:
        date = parse_date(stated)
        if not date and _THREE_PARTS.search(stated[:100]):
            cause = f"the date {stated[:40]!r} is not one clear day, and is left out; write it as YYYY-MM-DD"
            yield InputError(path, cause, line)
        if undecodable(path, text, "utf-8"):  # JSON can hold half an emoji.
            text = _SURROGATE.sub("\ufffd", text)
        yield Entry(make_document(name, text, date), line)
