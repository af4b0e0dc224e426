"""From the dates in and around a fact's sentences to its four bounds: it starts in T1 to T2, and ends in T3 to T4."""

import calendar
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from kbp.pipeline.temporal.cues import Cues, Edge, context
from kbp.records import AnnotatedDocument, Mention
from kbp.tac.temporal import is_valid_date

# No dates; the document's date; the sentence's dates, or else the document's.
Dates = Literal["none", "document", "sentence"]


@dataclass(frozen=True)
class Statement:
    """A sentence that states a fact."""

    doc: AnnotatedDocument
    sentence: int

    @property
    def dates(self) -> list[Mention]:
        """Those that have a year."""
        return [m for m in self.doc.mentions if m.sentence == self.sentence and m.value and m.value[:4].isdigit()]

    @property
    def written_on(self) -> str | None:
        passage, offset = self.doc.passage, self.doc.starts[self.doc.sentences[self.sentence][0]]
        date = next((post.date for post in passage.posts if post.start <= offset < post.end), None) or passage.date
        return date.isoformat() if date else None


def extent(date: str) -> tuple[str, str]:
    """The first and the last day, as YYYYMMDD, that a date such as 2011-10-XX may stand for."""
    year, month, day = date.split("-")
    if "X" in month:
        return f"{year}0101", f"{year}1231"
    if "X" in day:
        return f"{year}{month}01", f"{year}{month}{calendar.monthrange(int(year), int(month))[1]}"
    return year + month + day, year + month + day


def bounds(statements: Sequence[Statement], dates: Dates, cues: Cues | None = None) -> tuple[str | None, ...]:
    """A fact holds on each date, and so starts no later and ends no earlier. `cues` may tell a start or an end."""
    limits: list[list[str]] = [[], [], [], []]
    for date, edge in (found for statement in statements for found in _dated(statement, dates, cues)):
        first, last = extent(date)
        if is_valid_date(first) and is_valid_date(last):
            early, late = {"start": (0, 1), "end": (2, 3), None: (2, 1)}[edge]
            limits[early].append(first)
            limits[late].append(last)
    t1, t2, t3, t4 = (tightest(days, default=None) for tightest, days in zip((max, min) * 2, limits, strict=True))
    # Where dates contradict each other, the widest reading stands.
    return None if t1 and t2 and t1 > t2 else t1, t2, t3, None if t3 and t4 and t3 > t4 else t4


def _dated(statement: Statement, dates: Dates, cues: Cues | None) -> Iterator[tuple[str, Edge | None]]:
    if dates == "sentence" and statement.dates:
        for mention in statement.dates:
            yield str(mention.value), cues.edge(context(statement.doc, mention)) if cues else None
    elif dates != "none" and statement.written_on:
        yield statement.written_on, None
