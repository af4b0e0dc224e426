"""Experiments 1 to 6 of Surdeanu et al. 2011, at hop 0. A fifth of the entities tune, and the rest are scored."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from zlib import crc32

import typer

from kbp.api import Corpus
from kbp.classifiers.folders import member_folders, write_record
from kbp.pipeline.runner.tuning import Judge, best, trials
from kbp.records import Query
from kbp.settings import Settings
from kbp.slots import SLOTS
from kbp.tac.key import KeyQuery, read_key, score_with_key
from kbp.tac.measures import Measures, micro
from kbp.tac.queries import read_queries
from training.papers.results import Scores, scores_file


@dataclass(frozen=True)
class Experiment:
    title: str
    inference: Literal["sum", "single-label"] = "sum"
    constraints: bool = True
    snippets: bool = False
    vote: bool = False
    model: str = "folds"


EXPERIMENTS = [
    Experiment("1: one label for each pair", "single-label", constraints=False),
    Experiment("2: multi-label inference", constraints=False),
    Experiment("3: 2 with world knowledge"),
    Experiment("4: 3 with snippets", snippets=True),
    Experiment("5: 4 with voting", snippets=True, vote=True),
    Experiment("6: 3 with voting", vote=True),
    Experiment("6 with at-least-one training", vote=True, model="folds-at-least-one"),
]


def _judge(key: Sequence[KeyQuery], queries: Sequence[Query]) -> Judge:
    asked = {query.id for query in queries}
    keyed = [query for query in key if query.query in asked]
    return lambda answers: [row for row in score_with_key(keyed, answers).rows if row.hop == 0]


def tuned_score(benchmark: Path, settings: Settings) -> tuple[Measures, str]:
    """The score on the test queries, and the thresholds. Only the slots of 2011 are asked."""
    everything = read_queries(benchmark / "queries.xml").queries
    queries = [query.model_copy(update={"next_slot": None}) for query in everything if SLOTS[query.slot].tacred]
    dev, test = ([q for q in queries if (crc32(q.name.encode()) % 5 == 0) == tuning] for tuning in (True, False))
    key = read_key(benchmark / "key.jsonl")
    chosen = best(list(trials(dev, Corpus(benchmark / "corpus", settings=settings).library, _judge(key, dev))))
    settings = settings.model_copy(update={"min_confidence": chosen.min_confidence, "min_votes": chosen.min_votes})
    answers = Corpus(benchmark / "corpus", settings=settings).answer(test).answers
    votes = f", votes {chosen.min_votes}" if chosen.min_votes else ""
    return micro(_judge(key, test)(answers)).measures, f"{chosen.min_confidence}{votes}"


def main(benchmark: Path, work: Path) -> None:
    scores = Scores(rows={})
    for experiment in EXPERIMENTS:
        folder = work / experiment.model
        settings = Settings(
            inference=experiment.inference,
            constraints=experiment.constraints,
            extra_corpus=(work / "snippets.jsonl",) * experiment.snippets,
            min_votes=1 if experiment.vote else None,
            support="closest",
            patterns=False,
            implications=False,
            cache=work / "cache",
            workers=1,
        )
        models = [folder] if experiment.vote else member_folders(folder)
        results = [tuned_score(benchmark, settings.model_copy(update={"model": model})) for model in models]
        scores.rows[experiment.title] = [Measures.mean([measures for measures, _ in results])]
        scores.notes[experiment.title] = ", ".join(thresholds for _, thresholds in results)
        print(experiment.title, results, flush=True)
        write_record(scores_file("distant"), scores)


if __name__ == "__main__":
    typer.run(main)
