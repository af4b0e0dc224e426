"""Score kbp on the labelled benchmarks, whole and with each part switched off. Each result is one line of JSON."""

import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import typer

from kbp import Corpus, Settings
from kbp.tac.key import Judgement, read_key, score_with_key
from kbp.tac.submission import read_submission
from training.bench.reference import BENCHMARKS, score_corpus

PARTS = ["patterns", "lstm", "coreference", "implications", "constraints"]


def calibration(judgements: Sequence[Judgement]) -> dict[str, object]:
    """The share of right answers in each tenth of confidence, and the expected calibration error."""
    pairs = np.array([(j.answer.confidence, j.outcome == "right") for j in judgements if j.outcome != "ignored"])
    tenths = np.minimum(pairs[:, 0] * 10, 9).astype(int)
    bins = [(pairs[tenths == tenth].mean(0), int((tenths == tenth).sum())) for tenth in np.unique(tenths)]
    return {
        "error": round(sum(abs(given - right) * count for (given, right), count in bins) / len(pairs), 3),
        "bins": [
            {"given": round(given, 2), "right": round(right, 2), "answers": count} for (given, right), count in bins
        ],
    }


def main(
    benchmarks: Path, annotator: str = "compact", ablations: bool = True, cache: Path = Path("build/cache")
) -> None:
    judgements: list[Judgement] = []
    with TemporaryDirectory() as folder:
        work = Path(folder)
        for part in [None, *(PARTS if ablations else [])]:
            settings = Settings.model_validate(
                {"annotator": annotator, "cache": cache} | ({part: False} if part else {})
            )
            for benchmark in (benchmarks / name for name in BENCHMARKS):
                scores = score_corpus(benchmark, Corpus(next(benchmark.glob("corpus*")), settings=settings), work)
                shown = {"all": scores["all"]} if part else scores
                print(json.dumps({"benchmark": benchmark.name, "without": part, "scores": shown}), flush=True)
                if part is None and "hop0" in scores:
                    answers = read_submission(work / "submission.tsv")
                    judged = score_with_key(read_key(benchmark / "key.jsonl"), answers).judgements
                    print(json.dumps({"benchmark": benchmark.name, "calibration": calibration(judged)}))
                    judgements += judged
    print(json.dumps({"benchmark": "cold start", "calibration": calibration(judgements)}))


if __name__ == "__main__":
    typer.run(main)
