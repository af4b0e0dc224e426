"""The exceptions that kbp raises."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class KbpError(Exception):
    """Something that the user can put right. The message says what, and is shown without a traceback."""


class InputError(KbpError):
    """A file cannot be read as what it should be."""

    def __init__(self, path: Path | str, cause: str, line: int | None = None) -> None:
        super().__init__(path, cause, line)
        self.path, self.cause, self.line = path, cause, line

    def __str__(self) -> str:
        return f"{self.path}, line {self.line}: {self.cause}" if self.line else f"{self.path}: {self.cause}"


class SettingError(KbpError):
    """A setting does not exist, or cannot have the value given."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(name, cause)
        self.name, self.cause = name, cause

    def __str__(self) -> str:
        return f"{self.name}: {self.cause}"


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice to a misspelt word, or nothing if none is near."""
    nearest = get_close_matches(word, list(choices), n=1)
    return f" Did you mean {nearest[0]!r}?" if nearest else ""
