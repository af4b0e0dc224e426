"""`kbp run`, `kbp extract` and `kbp stage`."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from kbp.cli.reading import CorpusOption, JsonOption, known_slots, opened, tell, with_settings
from kbp.cli.score import print_score, score_files
from kbp.errors import KbpError
from kbp.files import write_whole
from kbp.records import Answer
from kbp.settings import Settings
from kbp.tac.queries import read_queries

OutOption = Annotated[Path, typer.Option(help="The run's folder.")]
Stage = Literal["retrieve", "annotate", "link", "candidates", "extract", "infer", "expand"]


@with_settings
def run(
    settings: Settings,
    queries: Annotated[Path, typer.Option(help="A TAC query file.")],
    corpus: Annotated[list[Path] | None, typer.Option(help="A folder or a file of documents. Repeat for more.")] = None,
    kb: Annotated[Path | None, typer.Option(help="Or a knowledge base in TAC's format, as from `kbp build`.")] = None,
    out: OutOption = Path("kbp-out"),
    key: Annotated[Path | None, typer.Option(help="Score against this answer key.")] = None,
    assessments: Annotated[Path | None, typer.Option(help="Score against these assessments.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Answer TAC cold-start queries, and write a submission and a report."""
    from kbp.report.grades import Grader

    query_set, submission = read_queries(queries, slots=known_slots(settings.knowledge)), out / "submission.tsv"
    Grader(query_set, key=key, assessments=assessments)  # Refuses a bad file before the corpus is indexed.

    def summarise(answers: list[Answer]) -> None:
        report, ids = out / "report.html", {query.id for query in query_set.queries}
        hop0 = sum(answer.query_id in ids for answer in answers)
        if not as_json:
            typer.echo(f"Answers at hop 0: {hop0}, at hop 1: {len(answers) - hop0}. Written to {submission}")
            typer.echo(f"The evidence is in {report}")
        if key or assessments:
            print_score(score_files(submission, query_set, key=key, assessments=assessments), as_json=as_json)
        elif as_json:
            files = {"submission": str(submission), "report": str(report)}
            typer.echo(json.dumps({**files, "hop0": hop0, "hop1": len(answers) - hop0}))

    if kb and not corpus:
        from kbp.api import run_from_kb

        summarise(run_from_kb(kb, queries, out, settings=settings, key=key, assessments=assessments))
    elif corpus and not kb:
        with opened(corpus, settings) as documents:
            result = documents.run(queries, out, key=key, assessments=assessments)
            tell(result.notes)
            summarise(result.answers)
    else:
        raise KbpError("give either --corpus or --kb")


@with_settings
def extract(
    settings: Settings,
    corpus: CorpusOption,
    out: Annotated[Path, typer.Option(help="The JSONL file to write.")] = Path("mentions.jsonl"),
    as_json: JsonOption = False,
) -> None:
    """Write every relation mention in a corpus, with no queries."""
    with opened(corpus, settings) as documents:
        count = 0
        with write_whole(out) as file:
            for count, mention in enumerate(documents.extract(), 1):  # noqa: B007
                file.write(mention.model_dump_json() + "\n")
        typer.echo(
            json.dumps({"out": str(out), "mentions": count}) if as_json else f"Mentions: {count}. Written to {out}"
        )


@with_settings
def stage(
    settings: Settings,
    name: Annotated[Stage, typer.Argument(help="The stage to run.")],
    corpus: CorpusOption,
    out: OutOption = Path("kbp-out"),
    hop: Annotated[int, typer.Option(min=0, max=1, help="Which hop.")] = 0,
    queries: Annotated[Path | None, typer.Option(help="Start hop 0 from this query file.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Run one stage from the JSONL that the stages before it wrote."""
    with opened(corpus, settings) as documents:
        written = documents.run_stage(name, out, hop=hop, queries=queries)
        typer.echo(json.dumps({"out": str(written)}) if as_json else f"Written to {written}")
