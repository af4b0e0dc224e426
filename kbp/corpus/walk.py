"""Finding the files of a corpus."""

import os
import re
import stat
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from kbp.corpus.entries import NOT_A_DOCUMENT
from kbp.errors import InputError

_HIDDEN = re.compile(r"\.|~\$|.*~$|(?:__MACOSX|Thumbs\.db|desktop\.ini)$")
_ABOUT_THE_CORPUS = re.compile(r"(?:README|LICEN[CS]E|COPYING)(?:\.(?:txt|md|rst|html|pdf))?", re.IGNORECASE)
_RUN_OUTPUTS = ("stages", "submission.tsv", "report.html", "run.json")


class Source(NamedTuple):
    path: Path
    status: os.stat_result
    named: bool  # Named by the user, not found in a folder.


@dataclass
class Listing:
    """The files under some paths, in the order given and then by name. A file that is reached twice is there once."""

    cache: Path | None = None
    sources: list[Source] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    failures: list[InputError] = field(default_factory=list)
    _seen: set[tuple[int, int, str]] = field(default_factory=set)

    def visit(self, path: Path, *, named: bool) -> None:
        try:
            status = path.stat()
            is_folder = stat.S_ISDIR(status.st_mode)
            identity = (status.st_dev, status.st_ino, "" if is_folder else path.name)
            if not is_folder and not stat.S_ISREG(status.st_mode):
                raise OSError("neither a file nor a folder")
            if is_folder and not named and (path.name == "kbp-out" or (self.cache and path.samefile(self.cache))):
                self.skipped[NOT_A_DOCUMENT] += 1
            elif identity not in self._seen:
                self._seen.add(identity)
                if is_folder:
                    self._enter(path)
                else:
                    self.sources.append(Source(path, status, named))
        except OSError as error:
            failure = InputError(path, error.strerror or str(error))
            if named:
                raise failure from error
            self.failures.append(failure)

    def _enter(self, folder: Path) -> None:
        outputs = _RUN_OUTPUTS if (folder / "stages" / "hop0-queries.jsonl").exists() else ()
        for path in sorted(folder.iterdir(), key=lambda path: path.name):
            if _HIDDEN.match(path.name):
                self.skipped["hidden"] += 1
            elif path.name in outputs or _ABOUT_THE_CORPUS.fullmatch(path.name):
                self.skipped[NOT_A_DOCUMENT] += 1
            else:
                self.visit(path, named=False)


def list_files(paths: Sequence[Path], *, cache: Path | None = None) -> Listing:
    listing = Listing(cache)
    for path in paths:
        listing.visit(path, named=True)
    return listing
