"""Our own model-labelled verdicts on claims about public texts. training/verdicts/README.md gives their format."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

FILE = Path(__file__).parent.parent / "verdicts/verdicts.tsv"


class Verdict(NamedTuple):
    relation: str
    answer: str  # "yes", "no" or "unsure".
    places: tuple[tuple[int, ...], ...]  # Where the subject and the filler start. "Yes" holds for at least one.


def read_verdicts(texts: Iterable[str]) -> Iterator[tuple[str, list[Verdict]]]:
    """Those of the texts that have verdicts, with them."""
    verdicts = defaultdict(list)
    for checksum, relation, answer, *places in map(str.split, FILE.read_text("utf-8").splitlines()):
        offsets = tuple(tuple(map(int, place.split(":"))) for place in places)
        verdicts[int(checksum, 16)].append(Verdict(relation, answer, offsets))
    return ((text, found) for text in texts if (found := verdicts.pop(crc32(text.encode()), None)))
