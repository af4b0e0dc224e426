"""Reading JSON lines into typed records, with errors that give the line."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from kbp.errors import InputError
from kbp.files import read_text
from kbp.tac.tables import data_lines

Model = TypeVar("Model", bound=BaseModel)


def read_jsonl(path: Path, model: type[Model]) -> Iterator[tuple[int, Model]]:
    for number, line in data_lines(read_text(path)):
        try:
            yield number, model.model_validate_json(line)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))
            if first["type"] != "value_error":
                place = place or "expected one JSON object on each line"
            cause = first["msg"].removeprefix("Value error, ").replace(" at line 1 column ", " at column ")
            raise InputError(path, f"{place}: {cause}" if place else cause, number) from error
