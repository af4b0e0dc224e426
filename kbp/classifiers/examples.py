"""Labelled sentences, and the reader of TACRED's JSON."""

import gzip
import json
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from kbp.errors import InputError, KbpError
from kbp.files import read_text, write_whole

NO_RELATION = "no_relation"
MAX_TOKENS = 1000


class Example(BaseModel):
    """One row of TACRED. As in the file, ends are inclusive, and heads count from 1, with 0 for a root."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: str
    relation: str = Field(min_length=1)
    token: list[str] = Field(max_length=MAX_TOKENS)
    subj_start: int
    subj_end: int
    obj_start: int
    obj_end: int
    subj_type: str
    obj_type: str
    stanford_pos: list[str]
    stanford_ner: list[str]
    stanford_head: list[int] | None = None
    stanford_deprel: list[str] | None = None
    entity: str | None = None  # Whom the row is about. Folds keep an entity's rows together.
    bag: str | None = None  # The fact that gave a distant label. At least one row of a bag states it.
    file: str = Field("examples", exclude=True)  # Where the row was read, for messages.

    @property
    def subject(self) -> range:
        return range(self.subj_start, self.subj_end + 1)

    @property
    def filler(self) -> range:
        return range(self.obj_start, self.obj_end + 1)

    @model_validator(mode="after")
    def _check_alignment(self) -> Self:
        length = len(self.token)
        for name, span in ("subj", self.subject), ("obj", self.filler):
            if not 0 <= span.start < span.stop <= length:
                raise ValueError(
                    f"{name}_start {span.start} to {name}_end {span.stop - 1} is no span of {length} tokens; "
                    "both count from 0, and the end is inclusive"
                )
        for name in "stanford_pos", "stanford_ner", "stanford_head", "stanford_deprel":
            if (column := getattr(self, name)) is not None and len(column) != length:
                raise ValueError(f"{name} has {len(column)} items for {length} tokens")
        if (self.stanford_head is None) != (self.stanford_deprel is None):
            raise ValueError("a parse needs both stanford_head and stanford_deprel")
        if not all(0 <= head <= length for head in self.stanford_head or ()):
            raise ValueError(f"stanford_head must hold numbers from 0 to {length}")
        return self


def first_fault(error: ValidationError) -> str:
    """The first thing that pydantic objects to, on one line."""
    fault = error.errors()[0]
    place, cause = ".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")
    return f"{place}: {cause}" if place else cause


def read_examples(path: Path) -> list[Example]:
    """The rows of a JSON list, which is gzipped if its name ends in `.gz`."""
    try:
        rows = json.loads(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(path, f"not one JSON list: {error.msg} at column {error.colno}", error.lineno) from error
    except (OSError, EOFError, zlib.error, ValueError, RecursionError) as error:
        raise InputError(path, getattr(error, "strerror", None) or str(error)) from error
    if not isinstance(rows, list) or not rows:
        raise InputError(path, "expected a JSON list with at least one row in TACRED's format")
    examples = []
    for number, row in enumerate(rows, 1):
        if not isinstance(row, dict):
            raise InputError(path, f"row {number} is not a JSON object")
        try:
            examples.append(Example.model_validate(row | {"file": str(path)}))
        except ValidationError as error:
            name = f" (id {row['id']!r})" if "id" in row else ""
            raise InputError(path, f"row {number}{name}: {first_fault(error)}") from error
    return examples


def write_examples(path: Path, examples: Iterable[Example]) -> None:
    if path.suffix == ".gz":
        raise KbpError(f"cannot write {path}: rows are written as plain JSON, so leave out .gz")
    with write_whole(path) as file:
        file.write("[\n" + ",\n".join(example.model_dump_json(exclude_none=True) for example in examples) + "\n]\n")
