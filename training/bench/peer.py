"""The F1 of CoreNLP's own kbp extractor at each threshold, in each set-up, as one line of JSON for each benchmark.

CoreNLP's output is kept under build/peer, so a run can be resumed.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from kbp.api import Corpus
from kbp.corpus import read_corpus
from kbp.corpus.passages import split
from kbp.pipeline.annotate import annotate
from kbp.records import Document, Passage, Record
from kbp.settings import Settings
from training.bench.peer_replay import Loss, PeerAnnotator, PeerExtractor
from training.bench.peer_store import SETUPS, Store
from training.bench.reference import BENCHMARKS, score_corpus

ALL_SETUPS = list(SETUPS)
THRESHOLDS = [0.05, 0.3, 0.5, 0.8, 1.0]  # CoreNLP's patterns all have confidence 1.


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
    scores = score_corpus(benchmark, corpus, work)
    return {group: scores[group]["f1"] for group in ("hop0", "hop1", "all") if group in scores}


def main(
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


if __name__ == "__main__":
    typer.run(main)
