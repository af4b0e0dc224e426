"""The F1 of CoreNLP's own kbp extractor at each threshold, in each set-up, as one line of JSON for each benchmark.

CoreNLP's output is kept under build/peer, so a run can be resumed.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from kbp.api import Corpus
from kbp.corpus import read_corpus
from kbp.corpus.passages import split
from kbp.pipeline.annotate import annotate
from kbp.pipeline.extract.extractor import Extractor
from kbp.records import Document, Passage, Record
from kbp.settings import Settings
from training.bench.peer_replay import Loss, PeerAnnotator, PeerExtractor
from training.bench.peer_store import SETUPS, Store
from training.bench.reference import BENCHMARKS, score_corpus

ALL_SETUPS = list(SETUPS)
THRESHOLDS = [0.05, 0.3, 0.5, 0.8]


class Sweep(Record):
    setup: str
    benchmark: str
    triples: int
    lost: dict[Loss, int]
    f1: dict[float, dict[str, float]]  # By threshold, then "hop0", "hop1" or "all".
    ours: dict[str, float]  # Our extractors on CoreNLP's annotations, which `--annotator corenlp` gives for depparse.


def sweep(benchmark: Path, store: Store) -> Sweep:
    [corpus] = benchmark.glob("corpus*")
    outcomes = [
        outcome
        for passage in _passages(read_corpus([corpus]))
        for outcome in PeerExtractor(store).outcomes(annotate(passage, PeerAnnotator(store)))
    ]
    with TemporaryDirectory() as work:  # Holds kbp's cache too, so that no result outlives the code that made it.

        def f1(threshold: float, extractors: Sequence[Extractor] | None) -> dict[str, float]:
            settings = Settings(min_confidence=threshold, workers=1, cache=Path(work) / "cache")
            documents = Corpus(corpus, settings=settings, annotator=PeerAnnotator(store), extractors=extractors)
            scores = score_corpus(benchmark, documents, Path(work))
            return {group: scores[group]["f1"] for group in ("hop0", "hop1", "all") if group in scores}

        swept = {threshold: f1(threshold, [PeerExtractor(store)]) for threshold in THRESHOLDS}
        ours = f1(Settings().min_confidence, None)
    lost = Counter(outcome for outcome in outcomes if isinstance(outcome, Loss))
    return Sweep(setup=store.setup, benchmark=benchmark.name, triples=len(outcomes), lost=lost, f1=swept, ours=ours)


def _passages(documents: Iterable[Document]) -> Iterator[Passage]:
    return (passage for document in documents for passage in split(document))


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
