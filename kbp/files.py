"""Reading users' text files, and writing files that appear whole or not at all."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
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
    try:
        special = path.exists() and not path.is_file()  # /dev/stdout must be written to, not replaced.
        place = nullcontext(path) if special else _replacing(path.resolve())
        with place as target, target.open("w", encoding="utf-8", newline="") as file:
            yield file
    except OSError as error:
        raise KbpError(f"cannot write {path}: {error.strerror or error}") from error


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    if not path.parent.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
    for leftover in path.parent.glob(f".{glob.escape(path.name)}.*.partial"):
        if _is_abandoned(leftover):
            leftover.unlink(missing_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _is_abandoned(partial: Path) -> bool:
    from psutil import pid_exists

    pid = partial.suffixes[-2].lstrip(".")
    return pid.isdecimal() and not pid_exists(int(pid))
