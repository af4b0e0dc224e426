"""Sets that label tokens: names, and parts of speech."""

import tarfile
from collections.abc import Iterator
from pathlib import Path

from kbp.records import Type
from training.data.labelled import PLACES, PROPER, Joined, Labelled, Marked, read_gzip

_OTHER = frozenset({Type.MISC, Type.NATIONALITY, Type.RELIGION, Type.IDEOLOGY, Type.TITLE, Type.CAUSE_OF_DEATH})
_TYPES = {
    "PER": frozenset({Type.PERSON}),
    "ORG": frozenset({Type.ORGANIZATION}),
    "LOC": PLACES,
    "FAC": frozenset({Type.LOCATION, Type.ORGANIZATION}),
    "NOR": _OTHER | {Type.ORGANIZATION},
    "MIS": _OTHER,
    "PRO": frozenset({Type.MISC}),
}


def read_worldwide(data: Path) -> Iterator[Labelled]:
    for text in _members(data / "worldwide-ner/worldwide.tar.gz", ".tsv"):
        yield _names("worldwide", [line.split("\t") for line in text.splitlines() if "\t" in line])


def read_wikigold(data: Path) -> Iterator[Labelled]:
    for text in read_gzip(data / "wikigold/wikigold.conll.txt.gz").split("-DOCSTART- O"):
        yield _names("wikigold", [line.split() for line in text.splitlines() if line])


def read_treebanks(data: Path) -> Iterator[Labelled]:
    web = read_gzip(data / "ud-ewt/en_ewt-ud-dev.conllu.gz").split("# newdoc")
    for text in [*web, *_members(data / "gum/gum-conllu.tar.gz", ".conllu")]:
        rows = [row for line in text.splitlines() if (row := line.split("\t"))[0].isdigit()]
        joined = Joined([row[1] for row in rows])
        yield Labelled("treebanks", joined.text, [], tags={joined.starts[i]: row[4] for i, row in enumerate(rows)})


def _members(archive: Path, suffix: str) -> Iterator[str]:
    with tarfile.open(archive) as tar:
        for member in tar:
            if member.name.endswith(suffix) and (file := tar.extractfile(member)):
                yield file.read().decode()


def _names(source: str, rows: list[list[str]]) -> Labelled:
    joined = Joined([row[0] for row in rows])
    names: list[tuple[int, int, str]] = []
    for i, (_, tag, *_) in enumerate(rows):
        label = tag[2:5].upper()
        if tag.startswith("I") and names and names[-1][1:] == (i, label):
            names[-1] = (names[-1][0], i + 1, label)
        elif label in _TYPES:
            names.append((i, i + 1, label))
    mentions = [Marked(*joined.extent(first, last), types=_TYPES[label]) for first, last, label in names]
    return Labelled(source, joined.text, mentions, types=PROPER)
