"""`kbp validate`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from kbp.cli.reading import KnowledgeOption, known_slots, tell
from kbp.errors import KbpError
from kbp.tac.queries import read_queries
from kbp.tac.tables import write_table
from kbp.tac.validation import read_doc_lengths, validate_queries, validate_submission


def validate(
    queries: Annotated[Path, typer.Option(help="The query file.")],
    submission: Annotated[Path | None, typer.Option(help="Without one, the queries alone are checked.")] = None,
    corpus: Annotated[list[Path] | None, typer.Option(help="Check ids and offsets against these documents.")] = None,
    doc_lengths: Annotated[Path | None, typer.Option(help="Or against this table of ids and lengths.")] = None,
    encoding: Annotated[str, typer.Option(help="The encoding of the corpus.")] = "utf-8",
    cache: Annotated[Path | None, typer.Option(help="Accepted as on other commands; nothing is cached.")] = None,
    knowledge: KnowledgeOption = None,
    repaired: Annotated[Path | None, typer.Option(help="Write the repaired submission here, if accepted.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print only JSON.")] = False,
) -> None:
    """Give NIST's verdict on a submission. The exit status is 1 if it is rejected."""
    if corpus and doc_lengths:
        raise KbpError("give either --corpus or --doc-lengths")
    if repaired and not submission:
        raise KbpError("--repaired needs --submission")
    query_set = read_queries(queries, slots=known_slots(knowledge))
    lengths = read_doc_lengths(doc_lengths) if doc_lengths else None
    if corpus:
        from kbp.corpus import read_corpus

        reading = read_corpus(corpus, encoding=encoding)
        lengths = {document.id: len(document.text) for document in reading}
        tell(list(map(str, reading.failures)))
    result = validate_submission(submission, query_set, lengths) if submission else validate_queries(query_set, lengths)
    errors = len(result.errors)
    if repaired and not errors:
        write_table(repaired, result.repaired)
    if as_json:
        report = {"verdict": "reject" if errors else "accept", "problems": list(map(asdict, result.problems))}
        lines = {} if errors else {"repaired": list(map("\t".join, result.repaired))}
        typer.echo(json.dumps(report | lines))
    else:
        path = submission or queries
        for problem in result.problems:
            place = f"{path}, line {problem.line}" if problem.line else path
            typer.echo(f"{place}: {problem.severity}: {problem.cause}")
        warnings = len(result.problems) - errors
        totals = f" (errors: {errors}, warnings: {warnings})" if result.problems else ""
        typer.echo(f"{path}: {'rejected' if errors else 'accepted'}{totals}")
    if errors:
        raise typer.Exit(1)
