"""What the tests of the whole product share."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from kbp import Corpus, Settings
from kbp.cli import main

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"


class Result(NamedTuple):
    status: int
    out: str
    err: str


def kbp(*arguments):
    """Run the command in this process."""
    out, err = io.StringIO(), io.StringIO()
    with patch.object(sys, "argv", ["kbp", *map(str, arguments)]), redirect_stdout(out), redirect_stderr(err):
        try:
            main()
        except SystemExit as exit:
            return Result(exit.code, out.getvalue(), err.getvalue())


def corpus_of(folder, documents, **settings):
    """A corpus of these texts, by name, which the patterns alone read."""
    (folder / "docs").mkdir()
    for name, text in documents.items():
        (folder / "docs" / f"{name}.txt").write_text(text, "utf-8")
    return Corpus(folder / "docs", settings=Settings(cache=folder / "cache", lstm=False, **settings))
