"""DocRED as a knowledge base and a corpus, for `kbp distant`. Its evidence and its mentions are not used."""

import json
from collections.abc import Iterator
from pathlib import Path

import typer

from kbp.files import write_whole
from kbp.records import Type
from kbp.slots import SLOTS
from kbp.tac.tables import write_table
from training.data.documents import read_docred
from training.data.labelled import Labelled


def known_facts(document: Labelled) -> Iterator[tuple[str, str, str]]:
    """The facts about people and organisations. A field is a relation, marked `~` if it is read in reverse."""
    longest = sorted(document.mentions, key=lambda mention: mention.end - mention.start)
    names = {m.entity: document.text[m.start : m.end].replace('"', "") for m in longest}
    kinds = {m.entity: "per" for m in longest if Type.PERSON in m.types}
    kinds |= {m.entity: "org" for m in longest if Type.ORGANIZATION in m.types}
    for fact in document.facts:
        for entity, mark, value in (fact.subject, "", fact.filler), (fact.filler, "~", fact.subject):
            if entity in kinds:
                yield names[entity], f"{kinds[entity]}/{mark}{fact.relation}", names[value]


def mapping() -> Iterator[tuple[str, str]]:
    for slot in SLOTS:
        for mark in {"forward": [""], "reverse": ["~"], "both": ["", "~"]}[slot.direction] if slot.tacred else ():
            yield f"{slot.subject_type.lower()}/{mark}{slot.relation}", slot.name


def main(data: Path, out: Path) -> None:
    documents = list(read_docred(data))
    facts = dict.fromkeys(fact for document in documents for fact in known_facts(document))
    write_table(out / "facts.tsv", [("entity", "field", "value"), *facts])
    write_table(out / "mapping.tsv", [("field", "slot"), *mapping()])
    with write_whole(out / "corpus.jsonl") as file:
        for number, document in enumerate(documents):
            print(json.dumps({"id": f"docred-{number}", "text": document.text}), file=file)


if __name__ == "__main__":
    typer.run(main)
