"""The stored result of each experiment on kbp37."""

from pathlib import Path

from kbp.classifiers.scores import Score
from kbp.classifiers.settings import Settings
from kbp.records import Record


class Result(Record):
    settings: list[Settings]  # Of each member.
    dev: Score
    test: Score
    dev_by_length: dict[str, Score]


def result_file(name: str) -> Path:
    return Path(__file__).parent / "kbp37-results" / f"{name}.json"
