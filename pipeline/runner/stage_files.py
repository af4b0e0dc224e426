"""The stages' records as JSONL: `hop0-retrieve.jsonl` and so on, each under a line that gives its format."""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from kbp.errors import InputError, KbpError
from kbp.files import write_whole
from kbp.records import AnnotatedDocument, Candidate, Entity, Fact, Hit, Query, Record, RelationMention

FORMAT = 1
# Each file's name, the field of a Hop that it holds, and the type of its records.
FILES: dict[str, tuple[str, type[Record]]] = {
    "queries": ("queries", Query),
    "retrieve": ("hits", Hit),
    "annotate": ("docs", AnnotatedDocument),
    "link": ("entities", Entity),
    "candidates": ("candidates", Candidate),
    "extract": ("mentions", RelationMention),
    "infer": ("facts", Fact),
    "expand": ("next_queries", Query),
}

R = TypeVar("R", bound=Record)


def stage_file(out: Path, hop: int, stage: str) -> Path:
    return out / "stages" / f"hop{hop}-{stage}.jsonl"


def write_lines(out: Path, hop: int, stage: str, lines: Iterable[str]) -> None:
    with write_whole(stage_file(out, hop, stage)) as file:
        file.write(json.dumps({"format": FORMAT, "stage": stage}) + "\n")
        file.writelines(line + "\n" for line in lines)


def read_records(
    out: Path, hop: int, stage: str, type: type[R], check: Callable[[R], None] = lambda record: None
) -> Iterator[R]:
    """A KbpError from `check` is reported with the record's line."""
    path = stage_file(out, hop, stage)
    try:
        with path.open("rb") as file:
            _check_header(path, file.readline(), stage)
            for number, line in enumerate(file, 2):
                if line.isspace():
                    continue
                try:
                    check(record := type.model_validate_json(line))
                except ValidationError as error:
                    raise InputError(path, describe(error), number) from error
                except KbpError as error:
                    raise InputError(path, str(error), number) from error
                yield record
    except OSError as error:
        writer = "`kbp stage retrieve --queries FILE`" if (hop, stage) == (0, "queries") else "an earlier stage"
        raise InputError(path, f"{error.strerror}; `kbp run` or {writer} writes it") from error


def describe(error: ValidationError) -> str:
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc'])) or 'record'}: {first['msg']}"


def _check_header(path: Path, line: bytes, stage: str) -> None:
    expected = {"format": FORMAT, "stage": stage}
    try:
        header = json.loads(line)
    except ValueError:
        header = None
    if header != expected:
        raise InputError(path, f"the first line must be {json.dumps(expected)}; this kbp reads no other format", 1)
