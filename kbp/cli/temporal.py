"""`kbp temporal fill`, `learn` and `score`."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Option

from kbp.classifiers.folders import read_record, write_record
from kbp.cli.distant import MappingOption, known_facts
from kbp.cli.reading import CorpusOption, JsonOption, opened, tell, with_settings
from kbp.errors import InputError, KbpError
from kbp.settings import Settings
from kbp.tac.queries import read_queries
from kbp.tac.temporal import TemporalFill, read_temporal, score_temporal, write_temporal

app = typer.Typer(help="Temporal slot filling, as in TAC 2011: when each fact began and ended.", no_args_is_help=True)


def _read_fills(path: Path, *, may_be_empty: bool = False) -> list[TemporalFill]:
    file = read_temporal(path)
    tell([str(InputError(path, f"skipped: {cause}", line)) for line, cause in file.skipped])
    if not file.fills and (file.skipped or not may_be_empty):
        raise InputError(path, "no line is a fill in the 2011 temporal format")
    return file.fills


@app.command()
@with_settings
def fill(
    settings: Settings,
    queries: Annotated[Path, Option(help="A TAC query file. Its temporal slots are asked.")],
    corpus: CorpusOption,
    out: Annotated[Path, Option(help="The file to write, in the 2011 format.")] = Path("temporal.tsv"),
    fillers: Annotated[Path | None, Option(help="The diagnostic task: date these fills, in the 2011 format.")] = None,
    dates: Annotated[Literal["none", "document", "sentence"], Option(help="Where dates come from.")] = "sentence",
    cues: Annotated[Path | None, Option(help="Start and end n-grams, from `kbp temporal learn`.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Fill the temporal slots, or take given fillers, and bound the start and the end of each."""
    from kbp.pipeline.runner.temporal import date_fills, fill_slots
    from kbp.pipeline.temporal.cues import Cues

    if cues and dates != "sentence":
        raise KbpError("--cues judges the dates in sentences, so it needs --dates sentence")
    learned = read_record(cues, Cues, "kbp temporal learn") if cues else None
    asked, given = read_queries(queries).queries, _read_fills(fillers) if fillers else []
    with opened(corpus, settings) as documents:
        if fillers:
            fills = list(date_fills(given, asked, documents.library, dates, learned))
        else:
            fills = list(fill_slots(asked, documents.library, dates, learned))
        write_temporal(out, fills)
        dated = sum(any(each.bounds) for each in fills)
        summary = f"Fills: {len(fills)}, with dates: {dated}. Written to {out}"
        typer.echo(json.dumps({"out": str(out), "fills": len(fills), "dated": dated}) if as_json else summary)


@app.command()
@with_settings
def learn(
    settings: Settings,
    facts: Annotated[Path, Option(help="A table with the columns entity, field, value, start and end.")],
    corpus: CorpusOption,
    out: Annotated[Path, Option(help="The JSON file to write.")] = Path("cues.json"),
    mapping: MappingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Learn the n-grams that mark a date as a start or an end, from dated facts and a corpus."""
    from kbp.pipeline.runner.temporal import cues_from

    known = known_facts(facts, mapping)
    with opened(corpus, settings) as documents:
        cues = cues_from(known, documents.library)
        write_record(out, cues)
        summary = f"N-grams of starts: {len(cues.start)}, of ends: {len(cues.end)}. Written to {out}"
        typer.echo(
            json.dumps({"out": str(out), "start": len(cues.start), "end": len(cues.end)}) if as_json else summary
        )


@app.command()
def score(
    submission: Annotated[Path, Option(help="Fills in the 2011 format.")],
    key: Annotated[Path, Option(help="The true fills, in the same format.")],
    ignore_case: Annotated[bool, Option("--ignore-case", help="Match fillers whatever their case.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Score temporal fills against a key."""
    measures = score_temporal(_read_fills(key), _read_fills(submission, may_be_empty=True), ignore_case=ignore_case)
    typer.echo(json.dumps(measures._asdict()) if as_json else "P {:.4f}  R {:.4f}  F1 {:.4f}".format(*measures))
