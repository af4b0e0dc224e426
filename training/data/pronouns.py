"""GAP: one pronoun in each text, and whether it stands for each of two names."""

import csv
from collections.abc import Iterator
from pathlib import Path

from training.data.labelled import Labelled, Marked, read_gzip


def read_gap(data: Path, split: str = "development") -> Iterator[Labelled]:
    lines = read_gzip(data / f"gap/gap-{split}.tsv.gz").split("\n")
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        for name in "AB":
            if row[f"{name}-coref"] == "TRUE":
                starts = {key: int(row[f"{key}-offset"]) for key in (name, "Pronoun")}
                marked = [
                    Marked(start, start + len(row[key]), "0", anaphor=key != name) for key, start in starts.items()
                ]
                yield Labelled("gap", row["Text"], marked)
