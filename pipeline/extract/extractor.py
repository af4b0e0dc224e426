"""The extractor interface."""

from collections.abc import Sequence
from typing import Protocol

from kbp.records import AnnotatedDocument, Candidate, Prediction


class Extractor(Protocol):
    @property
    def version(self) -> str:
        """Changes whenever the results might, since it keys the cache. Reading it loads no model."""

    def predict(self, doc: AnnotatedDocument, candidates: Sequence[Candidate]) -> list[Prediction]:
        """Judge one passage's candidates. Relations that are plainly absent may be left out."""
