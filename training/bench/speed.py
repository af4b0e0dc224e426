"""Time kbp beside spaCy and CoreNLP, as whole processes. Each result is one line of JSON.

python -m training.bench.speed targets BENCHMARKS    the ratios that the README gives
python -m training.bench.speed scale BENCHMARKS      how time and memory grow
"""

import json
import re
import subprocess
import sys
from collections.abc import Sequence
from itertools import accumulate, cycle, takewhile
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

import typer

from training.bench.peer_timing import time_peer
from training.bench.reference import reference_score
from training.data.labelled import read_json_lines

KBP = Path(sys.executable).with_name("kbp")
SAMPLE_WORDS = 300_000
# A child starts with its parent's peak memory, so a small process stands between this one and the command.
STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print([round(time.perf_counter() - start, 2), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024])
"""
SPACY = """
import json, sys, spacy
texts = (json.loads(line)["text"] for line in open(sys.argv[2]))
for _ in spacy.load(sys.argv[1]).pipe(texts, n_process=2, batch_size=20):
    pass
"""
API = "import sys, kbp; list(kbp.Corpus(sys.argv[1], settings=kbp.Settings(cache=sys.argv[2])).extract())"
SLOT_PAIRS = [
    ("per:spouse", "per:title"),
    ("per:schools_attended", "org:city_of_headquarters"),
    ("org:founded_by", "per:origin"),
    ("per:date_of_birth", ""),
]

Documents = Sequence[dict[str, Any]]
app = typer.Typer(help=__doc__, pretty_exceptions_enable=False)


class Cost(NamedTuple):
    seconds: float
    megabytes: int  # The peak of the largest process.


def measure(work: str, *command: str | Path, **details: object) -> Cost:
    cost = Cost(*json.loads(subprocess.check_output([sys.executable, "-c", STOPWATCH, *command])))
    report(work, **cost._asdict(), **details)
    return cost


def report(work: str, **figures: object) -> None:
    print(json.dumps({"work": work, **figures}), flush=True)


def words_in(documents: Documents) -> int:
    return sum(len(document["text"].split()) for document in documents)


def shuffled(benchmarks: Path) -> Documents:
    documents = list(read_json_lines(benchmarks / "large/corpus.jsonl.gz"))
    return Random(0).sample(documents, len(documents))


def first_words(documents: Documents, words: int) -> Documents:
    totals = accumulate(words_in([document]) for document in documents)
    return documents[: 1 + sum(1 for _ in takewhile(lambda total: total < words, totals))]


def save(path: Path, documents: Documents) -> Path:
    path.write_text("".join(json.dumps(document) + "\n" for document in documents))
    return path


def save_queries(path: Path, documents: Documents) -> Path:
    """A query about the subject of each document, whose first line is its title."""
    queries = [
        f'<query id="Q_{i}"><name>{escape(document["text"].splitlines()[0][:100])}</name><slot0>{first}</slot0>'
        + (f"<slot1>{second}</slot1></query>" if second else "</query>")
        for i, (document, (first, second)) in enumerate(zip(documents, cycle(SLOT_PAIRS)))
    ]
    path.write_text("\n".join(["<query_set>", *queries, "</query_set>"]), "utf-8")
    return path


@app.command()
def targets(benchmarks: Path, spacy_model: str = "en_core_web_sm", corenlp: bool = True) -> None:
    documents = shuffled(benchmarks)
    with TemporaryDirectory() as folder:
        work = Path(folder)
        rate = _extraction(documents, work, spacy_model, corenlp)
        report("spaCy on the large corpus, at that rate", seconds=round(words_in(documents) / rate))
        _large_run(benchmarks, work)


def _extraction(documents: Documents, work: Path, spacy_model: str, corenlp: bool) -> float:
    """Return spaCy's words per second, with its start-up left out."""
    sample = first_words(documents, SAMPLE_WORDS)
    path, words = save(work / "sample.jsonl", sample), words_in(sample)
    start_up = measure("spaCy's start-up", sys.executable, "-c", SPACY, spacy_model, save(work / "none.jsonl", []))
    spacy = measure("spaCy", sys.executable, "-c", SPACY, spacy_model, path, words=words)
    extract: list[str | Path] = [KBP, "extract", "--out", work / "mentions.jsonl", "--cache", work / "sample"]
    measure("kbp extract", *extract, "--corpus", path, words=words)
    measure("Corpus.extract", sys.executable, "-c", API, path, work / "api", words=words)
    if corenlp:
        for setup, size in (("depparse", 15_000), ("parse", 4_000)):
            texts = [document["text"] for document in first_words(documents, size)]
            report("CoreNLP", **time_peer(texts, setup).model_dump())
        few = first_words(documents, 8_000)
        path = save(work / "few.jsonl", few)
        measure(
            "kbp extract, CoreNLP's annotator", *extract, "--corpus", path, "--annotator=corenlp", words=words_in(few)
        )
    return words / (spacy.seconds - start_up.seconds)


def _large_run(benchmarks: Path, work: Path) -> None:
    folders = [benchmarks / "wiki-dev", benchmarks / "news-dev"]
    queries = re.findall(r"(?s)<query .*?</query>", "".join((f / "queries.xml").read_text("utf-8") for f in folders))
    (work / "queries.xml").write_text("\n".join(["<query_set>", *queries, "</query_set>"]), "utf-8")
    (work / "key.jsonl").write_bytes(b"".join((folder / "key.jsonl").read_bytes() for folder in folders))
    small = [f"--corpus={folder / 'corpus'}" for folder in folders]
    large = [*small, f"--corpus={benchmarks / 'large/corpus.jsonl.gz'}", f"--cache={work / 'large'}"]
    submissions = []
    for name, corpus in (("cold", large), ("warm", large), ("no large corpus", [*small, f"--cache={work / 'small'}"])):
        measure(f"kbp run, {name}", KBP, "run", "--queries", work / "queries.xml", "--out", work / name, *corpus)
        submissions.append((work / name / "submission.tsv").read_bytes())
        report(
            f"scores, {name}", **reference_score(benchmarks, work / "key.jsonl", work / name / "submission.tsv")["all"]
        )
    report("warm and cold", same_bytes=submissions[0] == submissions[1])
    measure("import torch", sys.executable, "-c", "import torch")
    for name, slots in (("Angela Merkel", ["spouse", "title"]), ("United States", ["births_in_country"])):
        measure(f"kbp ask {name}", KBP, "ask", name, *slots, *large)
    one = save_queries(work / "one.xml", shuffled(benchmarks)[:1])
    measure("kbp run, one new query", KBP, "run", "--queries", one, "--out", work / "one", *large)
    measure("kbp --help", KBP, "--help")


@app.command()
def scale(benchmarks: Path, extract_share: float = 1.0, build_share: float = 0.1) -> None:
    """Each command at two sizes. The shares are of the large corpus, for the larger size."""
    documents = shuffled(benchmarks)
    with TemporaryDirectory() as folder:
        work = Path(folder)

        def cold(command: str, share: float, *arguments: str | Path, **details: object) -> list[str | Path]:
            part, place = documents[: round(share * len(documents))], work / str(len(list(work.iterdir())))
            line: list[str | Path] = [KBP, command, "--corpus", save(place.with_suffix(".jsonl"), part), *arguments]
            line += ["--cache", place / "cache", "--out", place / "out"]
            measure(f"kbp {command}", *line, words=words_in(part), **details)
            return line

        for share, count in ((0.1, 200), (1, 200), (1, 10_000)):
            queries = save_queries(work / f"{count}.xml", documents[:count])
            line = cold("run", share, "--queries", queries, queries=count)
            if (share, count) == (1, 200):
                added = [document | {"id": f"new-{i}"} for i, document in enumerate(documents[-100:])]
                save(Path(line[3]), [*documents, *added])
                measure("kbp run, after adding 100 documents", *line, queries=count)
        for command, largest in (("build", build_share), ("extract", extract_share)):
            for share in (largest / 10, largest):
                cold(command, share)


if __name__ == "__main__":
    app()
