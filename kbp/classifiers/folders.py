"""The files of a model's folder. Importing this loads no model library."""

from pathlib import Path
from typing import TypeVar

from pydantic import Field, ValidationError

from kbp.classifiers.examples import first_fault
from kbp.errors import InputError
from kbp.files import read_text, write_whole
from kbp.records import Record

CARD = "model.json"
WEIGHTS = "model.safetensors"
CHECKPOINTS = "checkpoints"
SELECTION = "selection.json"

Stored = TypeVar("Stored", bound=Record)


class Selection(Record):
    """Which runs, by their folders' names, stand for a folder of several: the median one, or all as an ensemble."""

    members: list[str] = Field(min_length=1)


def read_record(path: Path, kind: type[Stored], writer: str = "kbp train") -> Stored:
    try:
        return kind.model_validate_json(read_text(path))
    except ValidationError as error:
        raise InputError(path, f"not as `{writer}` writes it: {first_fault(error)}") from error


def write_record(path: Path, record: Record) -> None:
    with write_whole(path) as file:
        file.write(record.model_dump_json())


def member_folders(folder: Path) -> list[Path]:
    """The folder of each classifier that votes in this model."""
    members = [folder]
    if (folder / SELECTION).is_file():
        members = [folder / name for name in read_record(folder / SELECTION, Selection).members]
    for member in members:
        if not ((member / CARD).is_file() and (member / WEIGHTS).is_file()):
            raise InputError(member, f"no finished model here; `kbp train` ends by writing {WEIGHTS} and {CARD}")
    return members
