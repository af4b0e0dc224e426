"""Reading users' text files, and writing files that appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from kbp.errors import InputError, KbpError


def read_text(path: Path) -> str:
    """The text of a UTF-8 file, without a byte-order mark and with every line end as a newline."""
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(path, "not UTF-8 text; save the file as UTF-8", line) from error
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error


@contextmanager
def write_whole(path: Path) -> Iterator[TextIO]:
    """Write to a temporary neighbour, which takes the file's place only if the block succeeds."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("w", encoding="utf-8", newline="") as file:
                yield file
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise KbpError(f"cannot write {path}: {error.strerror or error}") from error
