"""Rewrite the tables of a Markdown page from the stored results. Comments mark where each stands."""

import re
from collections.abc import Iterable
from pathlib import Path

import typer

from kbp.classifiers.folders import read_record
from kbp.classifiers.scores import Score
from kbp.files import read_text, write_whole
from kbp.tac.measures import Measures
from training.papers.results import Result, Scores, result_file, scores_file

# The row's title, its experiment, and the figures that Zhang et al. give for TACRED.
TABLE_4 = [
    ("Patterns", "patterns", "85.3 / 23.4 / 36.8"),
    ("Logistic regression", "lr", "72.0 / 47.8 / 57.5"),
    ("Logistic regression + patterns", "lr-patterns", "71.4 / 50.1 / 58.9"),
    ("CNN", "cnn", "72.1 / 50.3 / 59.2"),
    ("CNN-PE", "cnn-pe", "68.2 / 55.4 / 61.1"),
    ("SDP-LSTM", "sdp-lstm", "62.0 / 54.8 / 58.2"),
    ("LSTM", "lstm", "61.4 / 61.7 / 61.5"),
    ("Position-aware LSTM", "pa-lstm", "67.7 / 63.2 / 65.4"),
    ("Ensemble (three here, five in the paper)", "ensemble", "69.4 / 64.8 / 67.0"),
    ("Position-aware LSTM, masking off", "pa-lstm-unmasked", ""),
]
TABLE_6 = [
    ("Final model", "pa-lstm", "66.22"),
    ("Without position-aware attention", "no-position-attention", "65.12"),
    ("Without attention", "lstm", "64.71"),
    ("Without pre-trained embeddings", "no-vectors", "65.34"),
    ("Without word dropout", "no-word-dropout", "65.69"),
    ("Without all of these", "none-of-them", "63.60"),
    ("Final model, second seed", "pa-lstm-seed-1", ""),
    ("Final model, third seed", "pa-lstm-seed-2", ""),
]
# For each table of stored scores: its headings, and each row's title with the published figures.
HOPS = ["Extractor", "Hop 0, P / R / F1", "Hop 1", "Hop-all", "Published hop-all, TAC 2015"]
TABLE_5 = {
    "Patterns": "58.9 / 13.3 / 21.8",
    "LR": "16.8 / 15.3 / 16.0",
    "LR + patterns": "20.1 / 21.2 / 20.6",
    "Position-aware LSTM": "28.2 / 21.5 / 24.4",
    "Position-aware LSTM + patterns": "29.7 / 24.2 / 26.7",
}
BENCHMARKS = {
    "table-5-wiki-dev": (HOPS, TABLE_5),
    "table-5-news-dev": (HOPS, TABLE_5),
    "distant": (
        ["Experiment", "wiki-dev, P / R / F1", "Thresholds", "Published, TAC 2010"],
        {
            "1: one label for each pair": "20.5 / 13.1 / 15.6",
            "2: multi-label inference": "18.7 / 15.6 / 16.7",
            "3: 2 with world knowledge": "19.1 / 15.9 / 17.0",
            "4: 3 with snippets": "27.1 / 16.4 / 20.2",
            "5: 4 with voting": "26.3 / 19.2 / 22.2",
            "6: 3 with voting": "21.6 / 17.4 / 19.3",
            "6 with at-least-one training": "",
        },
    ),
    "temporal": (
        ["Bounds from", "Diagnostic, P / R / F1", "Regular", "Published diagnostic, TAC 2011"],
        {
            "No dates": "37.0 / 12.9 / 19.2",
            "Document date": "66.3 / 23.2 / 34.3",
            "Sentence dates, or else the document's": "71.3 / 24.9 / 37.0",
            "With start and end n-grams": "59.5 / 20.8 / 30.8",
        },
    ),
}


def _markdown(header: list[str], rows: Iterable[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def _f1(score: Score | Measures) -> str:
    return f"{100 * score.f1:.1f}"


def _prf(score: Score | Measures) -> str:
    return f"{100 * score.p:.1f} / {100 * score.r:.1f} / {_f1(score)}"


def table_4(results: dict[str, Result]) -> str:
    return _markdown(
        ["Model", "kbp37 test, P / R / F1", "Published, TACRED test"],
        ([title, _prf(results[name].test) if name in results else "not run", paper] for title, name, paper in TABLE_4),
    )


def table_6(results: dict[str, Result]) -> str:
    return _markdown(
        ["Model", "kbp37 dev F1", "Published, TACRED dev"],
        ([title, _f1(results[name].dev) if name in results else "not run", paper] for title, name, paper in TABLE_6),
    )


def figure_5(results: dict[str, Result]) -> str:
    rows = {title: results[name].dev_by_length for title, name, _ in TABLE_4 if name in results}
    bins = next(iter(rows.values()), {})
    counts = ["Rows with a relation", *(str(score.gold) for score in bins.values())]
    return _markdown(["Tokens", *bins], [counts, *([title, *map(_f1, row.values())] for title, row in rows.items())])


def benchmark_table(name: str, scores: Scores) -> str:
    header, published = BENCHMARKS[name]

    def cells(title: str) -> list[str]:
        if title not in scores.rows:
            return ["not run"] * (len(header) - 2)
        return [*map(_prf, scores.rows[title]), *([scores.notes[title]] if scores.notes else [])]

    return _markdown(header, ([title, *cells(title), paper] for title, paper in published.items()))


def _with_table(page: str, name: str, table: str) -> str:
    mark = f"<!-- {name} -->\n"
    return re.sub(f"{mark}.*?<!-- end -->", f"{mark}{table}<!-- end -->", page, flags=re.DOTALL)


def refreshed(page: str, results: dict[str, Result], scores: dict[str, Scores]) -> str:
    for table in table_4, table_6, figure_5:
        page = _with_table(page, f"kbp37 {table.__name__}", table(results))
    for name in BENCHMARKS:
        page = _with_table(page, name, benchmark_table(name, scores.get(name, Scores(rows={}))))
    return page


def main(page: Path) -> None:
    names = [name for _, name, _ in TABLE_4 + TABLE_6]
    results = {name: read_record(result_file(name), Result) for name in names if result_file(name).exists()}
    scores = {name: read_record(scores_file(name), Scores) for name in BENCHMARKS if scores_file(name).exists()}
    text = refreshed(read_text(page), results, scores)
    with write_whole(page) as file:
        file.write(text)


if __name__ == "__main__":
    typer.run(main)
