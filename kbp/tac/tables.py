"""TAC's tables: tab-separated, with no header and no quoting."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from kbp.errors import InputError, KbpError
from kbp.files import read_text, write_whole

_NEVER_QUOTED = re.compile(r'""|:[0-9]+-[0-9]+,')  # A doubled quotation mark, or a list of spans.


def cell(text: str) -> str:
    """The text with a space for each tab and line end, which a column cannot hold."""
    return text.replace("\r\n", " ").replace("\r", " ").replace("\n", " ").replace("\t", " ")


def data_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line that is neither blank nor a comment, with its number."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            yield number, line


def read_table(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The number and the columns of each data line."""
    for number, line in data_lines(read_text(path)):
        yield number, line.lstrip(" ").rstrip().split("\t")


def write_table(path: Path, rows: Iterable[Iterable[str]]) -> None:
    with write_whole(path) as file:
        file.writelines("\t".join(map(cell, row)) + "\n" for row in rows)


def refuse_quoting(columns: list[str]) -> None:
    """Refuse what a spreadsheet has quoted, whose quotation marks would otherwise be read as text."""
    for index, column in enumerate(columns):
        if column.startswith('"') and column.endswith('"') and (index == 0 or _NEVER_QUOTED.search(column[1:-1])):
            raise ValueError(f"column {index + 1} is in a spreadsheet's quotation marks; save the file without quoting")


def wrong_columns(columns: list[str], expected: str) -> ValueError:
    hint = "; separate them with tabs" if len(columns) == 1 else ""
    return ValueError(f"expected {expected} columns but found {len(columns)}{hint}")


@contextmanager
def at_line(path: Path, number: int | None) -> Iterator[None]:
    """Give the file and the line to an error that knows only its cause."""
    try:
        yield
    except (ValueError, KbpError) as error:
        raise InputError(path, str(error), number) from error
