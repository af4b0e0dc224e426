"""The stories as rows of TACRED. They are labelled exhaustively, so every other pair is a safe negative."""

from collections.abc import Iterator
from pathlib import Path

import typer

from kbp.classifiers.examples import Example, write_examples
from kbp.pipeline.annotate import annotate
from kbp.pipeline.annotate.compact import CompactAnnotator
from kbp.pipeline.distant.pairs import labelled_rows, slot_pairs
from kbp.records import Mention, Passage
from kbp.slots import Slot
from training.data.labelled import Labelled
from training.data.stories import read_stories


def story_rows(name: str, story: Labelled) -> Iterator[Example]:
    doc = annotate(Passage(doc_id=name, text=story.text), CompactAnnotator())
    entities = {m: story.entities_at(doc.starts[m.first], doc.ends[m.last - 1]) for m in doc.mentions}

    def holds(slot: Slot, subject: Mention, filler: Mention) -> bool:
        orders = {"forward": [(subject, filler)], "reverse": [(filler, subject)]}
        return any(
            fact.subject in entities[one] and fact.filler in entities[other]
            for one, other in orders.get(slot.direction, [(subject, filler), (filler, subject)])
            for fact in story.facts
            if slot.relation in (fact.relation, "employee" if fact.relation == "top_member" else None)
            if any(start <= doc.starts[subject.first] < end for start, end in fact.within)
        )

    for (subject, filler), slots in slot_pairs(doc, doc.chains).items():
        if any(slot.tacred for slot in slots):
            labels = [slot.tacred for slot in slots if slot.tacred and holds(slot, subject, filler)]
            yield from labelled_rows(doc, subject, filler, labels)


def main(train: Path, dev: Path) -> None:
    stories = list(read_stories())
    for path, held_out in (dev, True), (train, False):
        chosen = ((str(i), story) for i, story in enumerate(stories) if story.held_out == held_out)
        write_examples(path, (row for name, story in chosen for row in story_rows(name, story)))


if __name__ == "__main__":
    typer.run(main)
