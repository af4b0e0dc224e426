"""The annotator interface."""

from dataclasses import dataclass
from typing import Protocol

TokenRange = tuple[int, int]


@dataclass
class Analysis:
    """What an annotator finds in a text. Fine types, dates and the final chains are derived from it, by shared code."""

    starts: list[int]  # Each token's characters in the text.
    ends: list[int]
    sentences: list[TokenRange]
    tags: list[str]  # Penn Treebank parts of speech.
    names: list[tuple[int, int, str]]  # Token ranges that do not overlap, labelled with an OntoNotes type or a `Type`.
    chains: list[list[TokenRange]] | None = None  # Coreference; left out, our own resolver does it.
    heads: list[int] | None = None  # The index in the whole text of each token's governor, or -1.
    deprels: list[str] | None = None


class Annotator(Protocol):
    @property
    def version(self) -> str:
        """Changes whenever the results might, since it keys the cache. Reading it loads no model."""

    def analyse(self, text: str) -> Analysis:
        """Analyse one passage, in which a blank line or U+2029 ends a paragraph."""
