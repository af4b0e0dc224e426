"""One shape for all the labelled sets."""

import gzip
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Any
from zlib import crc32

from kbp.records import Type

PLACES = frozenset({Type.CITY, Type.STATE, Type.COUNTRY, Type.LOCATION})
PROPER = PLACES | {Type.PERSON, Type.ORGANIZATION, Type.NATIONALITY, Type.MISC}


@dataclass(frozen=True)
class Marked:
    """A mention, in characters. Coarsely labelled sets give several types, any one of which may be the true one."""

    start: int
    end: int
    entity: str = ""
    types: frozenset[Type] = frozenset()
    anaphor: bool = False


@dataclass(frozen=True)
class Stated:
    """A relation between two entities, stated somewhere in the given characters, or else anywhere in the text."""

    subject: str
    relation: str
    filler: str
    within: tuple[tuple[int, int], ...] = ()


@dataclass
class Labelled:
    source: str
    text: str
    mentions: list[Marked]
    facts: list[Stated] = field(default_factory=list)
    types: frozenset[Type] = frozenset()  # Every mention of these types is marked.
    relations: frozenset[str] = frozenset()  # Every fact of these relations between marked mentions is listed.
    exhaustive: bool = False  # A mention that is not marked takes part in none of those relations.
    weight: float = 1.0
    tags: dict[int, str] = field(default_factory=dict)  # The part of speech of the token that starts at an offset.

    def entities_at(self, start: int, end: int) -> set[str]:
        return {mention.entity for mention in self.mentions if mention.start < end and start < mention.end}

    @property
    def held_out(self) -> bool:
        return is_held_out(self.text)


def is_held_out(text: str) -> bool:
    """One text in twenty is kept from training, to measure the models."""
    return crc32(text.encode()) % 20 == 0


class Joined:
    """Tokens joined into a text."""

    def __init__(self, tokens: Sequence[str]) -> None:
        self.text = " ".join(tokens)
        self.starts = list(accumulate((len(token) + 1 for token in tokens), initial=0))

    def extent(self, first: int, last: int) -> tuple[int, int]:
        return self.starts[first], self.starts[last] - 1


def read_gzip(path: Path) -> str:
    return gzip.decompress(path.read_bytes()).decode()


def read_json(path: Path) -> Any:
    return json.loads(read_gzip(path))


def read_json_lines(path: Path) -> Iterator[Any]:
    return (json.loads(line) for line in read_gzip(path).split("\n") if line)
