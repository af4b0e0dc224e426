"""Reading a corpus, and accounting for everything in it that gave no document."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kbp.corpus.entries import Skip
from kbp.corpus.formats import read_file
from kbp.corpus.streams import check_encoding
from kbp.corpus.walk import Listing, Source, list_files
from kbp.errors import InputError, KbpError
from kbp.records import Document

_MAX_FAILURES = 1000  # A file that opens with so many bad records is given up.
_FORMATS = "text, LDC markup, HTML, Markdown, PDF, and JSONL or CSV with id and text"


@dataclass
class Outcome:
    """What came of reading one file."""

    ids: list[str] = field(default_factory=list)
    lines: list[int | None] = field(default_factory=list)
    failures: list[tuple[str, int | None]] = field(default_factory=list)  # Cause and line.
    skipped: str | None = None
    retry: bool = False  # The system refused the file, and may not do so next time.


def read_source(source: Source, encoding: str, outcome: Outcome) -> Iterator[Document]:
    """The documents of one file. The outcome is filled in along the way."""
    try:
        for entry in read_file(source.path, encoding):
            if isinstance(entry, InputError):
                outcome.failures.append((entry.cause, entry.line))
                if len(outcome.failures) == _MAX_FAILURES and not outcome.ids:
                    break
            else:
                outcome.ids.append(entry.document.id)
                outcome.lines.append(entry.line)
                yield entry.document
    except InputError as error:
        outcome.failures.append((error.cause, error.line))
        outcome.retry = getattr(error.__cause__, "errno", None) is not None
    except Skip as skip:
        outcome.failures = [(f"{skip}; the formats are {_FORMATS}", None)] if source.named else []
        outcome.skipped = None if source.named else str(skip)
    if not outcome.ids and len(outcome.failures) > 1:
        cause, line = outcome.failures[0]
        outcome.failures = [(f"{cause}; nor could the next {len(outcome.failures) - 1} records be read", line)]


class Tally:
    """The outcomes of all the files. It refuses a corpus with a repeated id, or with no document."""

    def __init__(self, paths: Sequence[Path], listing: Listing) -> None:
        self.skipped: Counter[str] = listing.skipped
        self.failures: list[InputError] = listing.failures
        self._paths = paths
        self._ids: set[str] = set()
        self._outcomes: list[tuple[Path, Outcome]] = []

    def add(self, path: Path, outcome: Outcome) -> None:
        self._outcomes.append((path, outcome))
        self.failures.extend(InputError(path, cause, line) for cause, line in outcome.failures)
        if outcome.skipped:
            self.skipped[outcome.skipped] += 1
        expected = len(self._ids) + len(outcome.ids)
        self._ids.update(outcome.ids)
        if len(self._ids) < expected:
            self._refuse_duplicate()

    def finish(self) -> None:
        if self._ids:
            return
        if self.failures:
            raise KbpError(f"no document could be read: {self.failures[0]}")
        skipped = "".join(f"; {count} skipped ({reason})" for reason, count in self.skipped.items())
        raise KbpError(f"no documents in {', '.join(map(str, self._paths))}{skipped}; the formats are {_FORMATS}")

    def _refuse_duplicate(self) -> None:
        places: dict[str, str] = {}
        for path, outcome in self._outcomes:
            for name, line in zip(outcome.ids, outcome.lines, strict=True):
                if name in places:
                    cause = f"duplicate document id {name!r}, first used in {places[name]}; rename or remove one"
                    raise InputError(path, cause, line)
                places[name] = f"{path}, line {line}" if line else str(path)


class Reading(Iterator[Document]):
    """The documents of a corpus, read one at a time. `skipped` and `failures` are complete after the last."""

    def __init__(self, paths: Sequence[Path], encoding: str) -> None:
        listing = list_files(paths)
        tally = Tally(paths, listing)
        self.skipped, self.failures = tally.skipped, tally.failures
        self._documents = self._read(listing.sources, check_encoding(encoding), tally)

    def __next__(self) -> Document:
        return next(self._documents)

    @staticmethod
    def _read(sources: Sequence[Source], encoding: str, tally: Tally) -> Iterator[Document]:
        for source in sources:
            outcome = Outcome()
            yield from read_source(source, encoding, outcome)
            tally.add(source.path, outcome)
        tally.finish()


def read_corpus(paths: Sequence[Path], *, encoding: str = "utf-8") -> Reading:
    """Iterate over the documents in these files and folders.

    A bad file or record goes into the result's `failures`. A missing path, a repeated id and a corpus with no
    document raise KbpError.
    """
    return Reading(paths, encoding)
