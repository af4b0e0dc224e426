"""A stand-in for web snippets: the sentences of a large corpus that name the entities of some queries."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import typer

from kbp.corpus.index import Index
from kbp.files import write_whole
from kbp.tac.queries import read_queries

PASSAGES, LONGEST = 10, 400  # For each name; and a snippet's characters.


def snippets(name: str, index: Index) -> Iterator[str]:
    for id, _ in index.search([name], limit=PASSAGES).hits:
        sentences = re.split(r"(?<=[a-z)]{2}[.!?])\s+|\n", index.passage(id).text)
        yield from [text for text in sentences if name in text and len(name) + 20 < len(text) <= LONGEST][:2]


def main(queries: Path, corpus: Path, cache: Path, out: Path) -> None:
    index = Index.open([corpus], cache)
    names = dict.fromkeys(query.name for query in read_queries(queries).queries)
    with write_whole(out) as file:
        for number, text in enumerate(dict.fromkeys(text for name in names for text in snippets(name, index))):
            print(json.dumps({"id": f"snippet-{number}", "text": text}), file=file)


if __name__ == "__main__":
    typer.run(main)
