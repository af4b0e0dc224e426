"""Counts by row, and TAC's ways of averaging them into precision, recall and F1."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import Literal, NamedTuple, TypeVar

Outcome = Literal["right", "wrong", "ignored"]


class Measures(NamedTuple):
    p: float
    r: float
    f1: float

    @staticmethod
    def of(right: float, given: float, truth: float) -> "Measures":
        p, r = right / given if given else 0.0, right / truth if truth else 0.0
        return Measures(p, r, 2 * p * r / (p + r) if p + r else 0.0)

    @staticmethod
    def mean(measures: Sequence["Measures"]) -> "Measures":
        return Measures(*map(fmean, zip(*measures, strict=True))) if measures else Measures(0.0, 0.0, 0.0)


class Counts(NamedTuple):
    """The ground truth, then the responses by category, then the same responses by outcome."""

    gt: int = 0
    submitted: int = 0
    correct: int = 0
    incorrect: int = 0
    inexact: int = 0
    wrong_parent: int = 0
    unassessed: int = 0
    duplicate: int = 0  # These are counted as correct or inexact too.
    right: int = 0
    wrong: int = 0
    ignored: int = 0

    @property
    def measures(self) -> Measures:
        return Measures.of(self.right, self.submitted - self.ignored, self.gt)


class Row(NamedTuple):
    """One slot of a query's entity, or at hop 1 of one class of its fillers. Class 0 stands for all wrong fillers."""

    query_id: str
    parent: str | None
    slot: str
    counts: Counts

    @property
    def hop(self) -> int:
        return int(self.parent is not None)

    @property
    def name(self) -> str:
        return self.query_id if self.parent is None else f"{self.query_id}:{self.parent}"

    @property
    def measures(self) -> Measures:
        return self.counts.measures

    @property
    def has_truth(self) -> bool:
        return self.counts.gt > 0


class MeanRow(NamedTuple):
    """The mean of one row over the entry points of an LDC query."""

    name: str
    hop: int
    measures: Measures
    has_truth: bool


AnyRow = TypeVar("AnyRow", Row, MeanRow)


def grouped(rows: Iterable[AnyRow], key: Callable[[AnyRow], str]) -> dict[str, list[AnyRow]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return dict(sorted(groups.items()))


def by_hop(rows: Sequence[AnyRow]) -> dict[str, list[AnyRow]]:
    """The rows under "0", "1" and "all", leaving out a hop that has none."""
    return grouped(rows, lambda row: str(row.hop)) | {"all": list(rows)}


def micro(rows: Iterable[Row]) -> Counts:
    return Counts(*map(sum, zip(*(row.counts for row in rows), strict=True)))


def macro(rows: Iterable[Row | MeanRow]) -> Measures:
    return Measures.mean([row.measures for row in rows if row.has_truth])


def _by_ldc_query(rows: Sequence[Row], entry_points: Mapping[str, list[str]]) -> Iterable[list[list[Row]]]:
    """For each LDC query, the rows of each entry point that has any, renamed after the LDC query."""
    by_query = grouped(rows, lambda row: row.query_id)
    for ldc_id, ids in entry_points.items():
        yield [[row._replace(query_id=ldc_id) for row in by_query[id]] for id in ids if id in by_query]


def ldc_max(rows: Sequence[Row], entry_points: Mapping[str, list[str]]) -> list[Row]:
    """The rows of each LDC query's best entry point over both hops, or of the first among equals."""
    return [
        row
        for rivals in _by_ldc_query(rows, entry_points)
        for row in max(rivals, key=lambda rival: micro(rival).measures.f1, default=[])
    ]


def ldc_mean(rows: Sequence[Row], entry_points: Mapping[str, list[str]]) -> list[MeanRow]:
    renamed = (row for rivals in _by_ldc_query(rows, entry_points) for rival in rivals for row in rival)
    return [
        MeanRow(name, group[0].hop, Measures.mean([row.measures for row in group]), any(r.has_truth for r in group))
        for name, group in grouped(renamed, lambda row: row.name).items()
    ]


def f1_interval(
    rows: Sequence[Row], entry_points: Mapping[str, list[str]], *, samples: int = 1000, seed: int = 0
) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of micro F1.

    Whole queries are resampled, or whole LDC queries where they are known, since their rows are not independent.
    """
    import numpy as np  # Here, so that every other command starts without it.

    owners = {id: ldc_id for ldc_id, ids in entry_points.items() for id in ids}
    totals = [micro(group) for group in grouped(rows, lambda row: owners.get(row.query_id, row.query_id)).values()]
    if not totals:
        return 0.0, 0.0
    # Drawing how often each distinct triple occurs is the same as drawing queries, and far quicker.
    triples, frequencies = np.unique([(c.right, c.right + c.wrong, c.gt) for c in totals], axis=0, return_counts=True)
    draws = np.random.default_rng(seed).multinomial(len(totals), frequencies / len(totals), size=samples)
    low, high = np.percentile([Measures.of(*sums).f1 for sums in (draws @ triples).tolist()], [2.5, 97.5])
    return float(low), float(high)
