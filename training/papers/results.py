"""The stored result of each experiment on kbp37, and of each table on the benchmarks."""

from pathlib import Path

from pydantic import Field

from kbp.classifiers.scores import Score
from kbp.classifiers.settings import Settings
from kbp.records import Record
from kbp.tac.measures import Measures


class Result(Record):
    settings: list[Settings]  # Of each member.
    dev: Score
    test: Score
    dev_by_length: dict[str, Score]


def result_file(name: str) -> Path:
    return Path(__file__).parent / "kbp37-results" / f"{name}.json"


class Scores(Record):
    """The rows of one table on the benchmarks, each with its groups of precision, recall and F1."""

    rows: dict[str, list[Measures]]
    notes: dict[str, str] = Field(default_factory=dict)  # By row.


def scores_file(table: str) -> Path:
    return Path(__file__).parent / "benchmark-results" / f"{table}.json"
