"""Scoring with the benchmarks' own script."""

import json
import subprocess
import sys
from pathlib import Path

from kbp.api import Corpus
from kbp.files import write_whole

BENCHMARKS = ["wiki-dev", "news-dev", "slots-dev", "mentions-dev"]

Scores = dict[str, dict[str, float]]  # By "hop0", "hop1", "all" or slot; then by "p", "r", "f1" or "truth".


def reference_score(benchmarks: Path, key: Path, output: Path) -> Scores:
    command: list[str | Path] = [sys.executable, benchmarks / "score.py", key, output, "--by-slot"]
    scores: Scores = json.loads(subprocess.check_output(command).splitlines()[-1])
    return scores


def score_corpus(benchmark: Path, corpus: Corpus, work: Path) -> Scores:
    """Answer the benchmark's queries or, if it has none, extract its mentions."""
    if (benchmark / "queries.xml").exists():
        output = work / "submission.tsv"
        corpus.run(benchmark / "queries.xml", work)
    else:
        output = work / "mentions.jsonl"
        with write_whole(output) as file:
            file.writelines(mention.model_dump_json() + "\n" for mention in corpus.extract())
    if corpus.failures:  # A skipped document would lower the score unseen.
        raise corpus.failures[0]
    return reference_score(benchmark.parent, benchmark / "key.jsonl", output)
