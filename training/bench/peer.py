"""CoreNLP's own kbp extractor, measured as kbp is.

    python -m training.bench.peer score BENCHMARKS    its F1 at each threshold, in each set-up
    python -m training.bench.peer time CORPUS         its speed and memory

Each prints one line of JSON for each result. CoreNLP's output is kept under build/peer, so `score` can be resumed.
"""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from kbp.api import Corpus
from kbp.corpus import read_corpus
from kbp.corpus.passages import split
from kbp.files import write_whole
from kbp.pipeline.annotate import annotate
from kbp.records import Document, Passage, Record
from kbp.settings import Settings
from training.bench.peer_replay import Loss, PeerAnnotator, PeerExtractor
from training.bench.peer_store import SETUPS, Store
from training.bench.peer_timing import time_peer

BENCHMARKS = ["wiki-dev", "news-dev", "slots-dev", "mentions-dev"]
ALL_SETUPS = list(SETUPS)
THRESHOLDS = [0.05, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0]  # CoreNLP's patterns all have confidence 1.

app = typer.Typer(help=__doc__, pretty_exceptions_enable=False)


class Sweep(Record):
    setup: str
    benchmark: str
    triples: int
    lost: dict[Loss, int]
    f1: dict[float, dict[str, float]]  # By threshold, then "hop0", "hop1" or "all".


def sweep(benchmark: Path, store: Store) -> Sweep:
    [corpus] = benchmark.glob("corpus*")
    outcomes = [
        outcome
        for passage in _passages(read_corpus([corpus]))
        for outcome in PeerExtractor(store).outcomes(annotate(passage, PeerAnnotator(store)))
    ]
    with TemporaryDirectory() as work:  # Holds kbp's cache too, so that no result outlives the code that made it.
        f1 = {threshold: _f1(benchmark, corpus, store, threshold, Path(work)) for threshold in THRESHOLDS}
    lost = Counter(outcome for outcome in outcomes if isinstance(outcome, Loss))
    return Sweep(setup=store.setup, benchmark=benchmark.name, triples=len(outcomes), lost=lost, f1=f1)


def _passages(documents: Iterable[Document]) -> Iterator[Passage]:
    return (passage for document in documents for passage in split(document))


def _f1(benchmark: Path, path: Path, store: Store, threshold: float, work: Path) -> dict[str, float]:
    settings = Settings(min_confidence=threshold, workers=1, cache=work / "cache")
    corpus = Corpus(path, settings=settings, annotator=PeerAnnotator(store), extractors=[PeerExtractor(store)])
    if (benchmark / "queries.xml").exists():
        output = work / "submission.tsv"
        corpus.run(benchmark / "queries.xml", work)
    else:
        output = work / "mentions.jsonl"
        with write_whole(output) as file:
            file.writelines(mention.model_dump_json() + "\n" for mention in corpus.extract())
    if corpus.failures:  # A skipped document would count against CoreNLP.
        raise corpus.failures[0]
    command: list[str | Path] = [sys.executable, benchmark.parent / "score.py", benchmark / "key.jsonl", output]
    summary = json.loads(subprocess.check_output(command).splitlines()[-1])
    return {group: measures["f1"] for group, measures in summary.items()}


@app.command()
def score(
    benchmarks: Path,
    setup: list[str] = ALL_SETUPS,
    only: list[str] = BENCHMARKS,
    folder: Path = Path("build/peer"),
) -> None:
    """Sweep the threshold on each labelled benchmark."""
    for name in setup:
        store = Store(folder, name)
        for benchmark in only:
            typer.echo(sweep(benchmarks / benchmark, store).model_dump_json())


@app.command()
def time(corpus: Path, setup: str = "depparse", documents: int = 100, threads: int = 2) -> None:
    """Time the whole pipeline on the first documents of a corpus."""
    texts = [passage.text for passage in _passages(islice(read_corpus([corpus]), documents))]
    typer.echo(time_peer(texts, setup, threads=threads).model_dump_json())


if __name__ == "__main__":
    app()
