"""Table 5 of Surdeanu et al. 2011, on the small set in `temporal-set/`, whose README gives the format."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import typer

from kbp.api import Corpus
from kbp.classifiers.folders import write_record
from kbp.files import read_text, write_whole
from kbp.pipeline.distant.known import read_known
from kbp.pipeline.runner.temporal import cues_from, date_fills, fill_slots
from kbp.pipeline.temporal.bounds import Dates, extent
from kbp.records import EntryPoint, Query
from kbp.settings import Settings
from kbp.slots import SLOTS
from kbp.tac.tables import write_table
from kbp.tac.temporal import TemporalFill, score_temporal
from training.papers.results import Scores, scores_file

FOLDER = Path(__file__).parent / "temporal-set"
# Each row's dates, and whether the cues judge them.
ROWS: dict[str, tuple[Dates, bool]] = {
    "No dates": ("none", False),
    "Document date": ("document", False),
    "Sentence dates, or else the document's": ("sentence", False),
    "With start and end n-grams": ("sentence", True),
}


@dataclass(frozen=True)
class Label:
    doc_id: str
    written_on: str
    entity: str
    slot: str
    filler: str
    start: str
    end: str
    holds: str

    @property
    def query(self) -> Query:
        slot = next(slot.name for slot in SLOTS if slot.tacred == self.slot)
        return Query(id=self.entity, name=self.entity, slot=slot, entry=EntryPoint(doc_id=self.doc_id))

    @property
    def fill(self) -> TemporalFill:
        """A fact starts before it ends, and holds from one to the other."""
        start, end = _extent(self.start), _extent(self.end.strip("<"))
        during = [days for days in (start, end, *map(_extent, self.holds.split())) if days]
        ended = end or _extent(self.written_on if self.end == "<" else "")
        t2 = min((days[1] for days in (*during, ended) if days), default=None)
        t3 = max((first for first, _ in during), default=None)
        bounds = start[0] if start else None, t2, t3, ended[1] if ended else None
        return TemporalFill(self.entity, self.slot, self.filler, self.doc_id, bounds)


def _extent(date: str) -> tuple[str, str] | None:
    return extent(f"{date}-XX-XX"[:10]) if date else None


def unpack(split: str, corpus: Path) -> Iterator[Label]:
    """Write the split's documents as a corpus, and yield its labels."""
    with write_whole(corpus) as file:
        for number, document in enumerate(read_text(FOLDER / f"{split}.txt").split("# ")[1:]):
            date, text, *lines = document.splitlines()
            print(json.dumps({"id": str(number), "date": date.strip("-"), "text": text}), file=file)
            yield from (Label(str(number), date, *map(str.strip, line[1:].split("|"))) for line in lines)


def main(work: Path) -> None:
    settings = Settings(cache=work / "cache", workers=1)
    train, test = (list(unpack(split, work / f"temporal-{split}.jsonl")) for split in ("train", "test"))
    facts = [(label.entity, label.slot, label.filler, label.start, label.end) for label in train]
    write_table(work / "temporal-facts.tsv", [("entity", "field", "value", "start", "end"), *facts])
    cues = cues_from(
        read_known(work / "temporal-facts.tsv"), Corpus(work / "temporal-train.jsonl", settings=settings).library
    )
    library = Corpus(work / "temporal-test.jsonl", settings=settings).library
    key, queries = [label.fill for label in test], list(dict.fromkeys(label.query for label in test))
    rows = {
        title: [
            score_temporal(key, date_fills(key, queries, library, dates, cues if cued else None)),
            score_temporal(key, fill_slots(queries, library, dates, cues if cued else None), ignore_case=True),
        ]
        for title, (dates, cued) in ROWS.items()
    }
    write_record(scores_file("temporal"), Scores(rows=rows))


if __name__ == "__main__":
    typer.run(main)
