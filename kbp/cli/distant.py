"""`kbp distant` and `kbp tune`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from kbp.classifiers.examples import NO_RELATION, write_examples
from kbp.classifiers.folds import disjoint_folds
from kbp.cli.reading import CorpusOption, JsonOption, opened, tell, with_settings
from kbp.errors import KbpError
from kbp.files import write_whole
from kbp.records import Answer
from kbp.settings import Settings
from kbp.tac.assessments import read_assessments
from kbp.tac.key import read_key, score_with_key
from kbp.tac.measures import Row
from kbp.tac.queries import read_queries
from kbp.tac.scorer import Policy, score_with_assessments

if TYPE_CHECKING:
    from kbp.pipeline.distant.known import KnownFacts

MappingOption = Annotated[Path | None, Option(help="A table with the columns field and slot.")]
DEV_PARTS = 10


def known_facts(facts: Path, mapping: Path | None) -> "KnownFacts":
    from kbp.pipeline.distant.known import read_known

    known = read_known(facts, mapping)
    tell([f"{facts}: skipped rows {reason}: {count}" for reason, count in known.skipped.items()])
    return known


@with_settings
def distant(
    settings: Settings,
    facts: Annotated[Path, Option(help="A table with the columns entity, field and value.")],
    corpus: CorpusOption,
    out: Annotated[Path, Option(help="The training rows to write, in TACRED's JSON.")],
    dev: Annotated[Path | None, Option(help="Write the rows of a tenth of the entities here instead.")] = None,
    mapping: MappingOption = None,
    max_sentences: Annotated[int, Option(min=1, help="For each entity.")] = 200,
    max_extra_sentences: Annotated[int, Option(min=1, help="For each entity, from the --extra-corpus.")] = 500,
    negatives: Annotated[float, Option(min=0, max=1, help="The chance that a negative row is kept.")] = 0.1,
    seed: int = 0,
    as_json: JsonOption = False,
) -> None:
    """Label training rows by distant supervision, from known facts and a corpus."""
    from kbp.pipeline.runner.distant import distant_rows

    if dev and dev.resolve() == out.resolve():
        raise KbpError("--dev and --out must be different files")
    known = known_facts(facts, mapping)
    with opened(corpus, settings) as documents:
        caps = {"max_sentences": max_sentences, "max_extra_sentences": max_extra_sentences}
        rows = list(distant_rows(known, documents.library, **caps, negatives=negatives, seed=seed))
        positive = sum(row.relation != NO_RELATION for row in rows)
        if not positive:
            raise KbpError(f"no sentence of the corpus has an entity of {facts} together with one of its values")
        counts = {"entities": len({row.entity for row in rows}), "positive": positive, "negative": len(rows) - positive}
        if dev:
            held_out, *rest = disjoint_folds(rows, DEV_PARTS, seed)
            write_examples(dev, held_out)
            rows = [row for part in rest for row in part]
        write_examples(out, rows)
        summary = "Entities found: {entities}. Positive rows: {positive}, negative: {negative}.".format(**counts)
        typer.echo(json.dumps({"out": str(out), **counts}) if as_json else f"{summary} Written to {out}")


@with_settings
def tune(
    settings: Settings,
    queries: Annotated[Path, Option(help="Development queries.")],
    corpus: CorpusOption,
    key: Annotated[Path | None, Option(help="Their answer key.")] = None,
    assessments: Annotated[Path | None, Option(help="Or their assessments, which any document may match.")] = None,
    out: Annotated[Path | None, Option(help="Write the thresholds here, as a --config file.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Choose --min-confidence, and --min-votes if it is given, for the best hop-0 F1."""
    from kbp.pipeline.runner.tuning import best, trials

    if bool(key) == bool(assessments):
        raise KbpError("give either --assessments or --key")
    if out and out.exists():
        raise KbpError(f"{out} exists, and may hold other settings; choose another file, or delete it")
    with opened(corpus, settings) as documents:
        slots = documents.slots
        asked = read_queries(queries, slots=slots).queries
        wanted = {(query.id, query.slot) for query in asked}
        keyed = [query for query in read_key(key, slots) if (query.query, query.slot0) in wanted] if key else []
        assessed = list(read_assessments(assessments)) if assessments else []

        def judge(answers: list[Answer]) -> list[Row]:
            if key:
                return score_with_key(keyed, answers, slots).rows
            return score_with_assessments(asked, assessed, answers, Policy(match="anydoc", unassessed="wrong"), slots)

        chosen = best(list(trials(asked, documents.library, judge)))
        if not chosen.measures.f1:
            raise KbpError("no threshold gives a right answer, so there is nothing to choose by")
        found = {
            "inference": settings.inference,
            "min_confidence": chosen.min_confidence,
            "min_votes": chosen.min_votes,
        }
        config = "".join(f"{name} = {json.dumps(value)}\n" for name, value in found.items() if value)
        if out:
            with write_whole(out) as file:
                file.write(config)
        score = "# At hop 0 of these queries: P {:.4f}, R {:.4f}, F1 {:.4f}".format(*chosen.measures)
        typer.echo(json.dumps(found | chosen.measures._asdict()) if as_json else config + score)
