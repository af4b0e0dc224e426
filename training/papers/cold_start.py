"""Table 5 of Zhang et al. 2017: each extractor in the same pipeline, with the default settings."""

from pathlib import Path

import typer

from kbp.api import Corpus
from kbp.classifiers.folders import write_record
from kbp.settings import Settings
from kbp.tac.key import read_key, score_with_key
from kbp.tac.measures import Measures, micro
from kbp.tac.queries import read_queries
from training.papers.results import Scores, scores_file

# Each row's model, and whether the patterns run.
ROWS = {
    "Patterns": (None, True),
    "LR": ("lr", False),
    "LR + patterns": ("lr", True),
    "Position-aware LSTM": ("pa-lstm", False),
    "Position-aware LSTM + patterns": ("pa-lstm", True),
}


def by_hop(benchmark: Path, settings: Settings) -> list[Measures]:
    run = Corpus(benchmark / "corpus", settings=settings).answer(read_queries(benchmark / "queries.xml").queries)
    rows = score_with_key(read_key(benchmark / "key.jsonl"), run.answers).rows
    return [micro(row for row in rows if row.hop in hops).measures for hops in ([0], [1], [0, 1])]


def main(benchmark: Path, work: Path) -> None:
    rows = {}
    for title, (model, patterns) in ROWS.items():
        folder = work / model if model else None
        settings = Settings(model=folder, lstm=bool(model), patterns=patterns, cache=work / "cache", workers=1)
        rows[title] = by_hop(benchmark, settings)
        write_record(scores_file(f"table-5-{benchmark.name}"), Scores(rows=rows))


if __name__ == "__main__":
    typer.run(main)
