"""`kbp train` and `kbp evaluate`."""

import json
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError
from typer import Option

from kbp.classifiers.examples import first_fault, read_examples
from kbp.classifiers.scores import Score, by_length, by_slot, score
from kbp.classifiers.settings import Arch, Optimizer, Settings
from kbp.errors import KbpError
from kbp.files import write_whole

Device = Annotated[str, Option(help="A torch device: cpu, cuda, cuda:1, mps.")]
USUAL = Settings()


def train(
    *,
    arch: Annotated[Arch, Option(help="The architecture.")] = USUAL.arch,
    train: Annotated[Path, Option(help="Training rows, in TACRED's JSON.")],
    dev: Annotated[Path, Option(help="Rows for early stopping.")],
    out: Annotated[Path, Option(help="The model's folder. The same command again resumes.")],
    vectors: Annotated[Path | None, Option(help="Word vectors in GloVe's text format.")] = None,
    epochs: Annotated[int, Option(help="The most epochs to train.")] = USUAL.epochs,
    patience: Annotated[int, Option(help="Stop after this many epochs with no better dev F1.")] = USUAL.patience,
    seed: Annotated[int, Option(help="The first run's seed.")] = USUAL.seed,
    runs: Annotated[int, Option(min=1, help="Train this many, and keep the one with the median dev F1.")] = 1,
    ensemble: Annotated[bool, Option("--ensemble", help="Keep all the runs, to vote.")] = False,
    folds: Annotated[int, Option(min=1, help="Train one on each of this many parts of the entities, to vote.")] = 1,
    at_least_one: Annotated[bool, Option("--at-least-one", help="Trust only the likeliest row of each bag.")] = False,
    mask: Annotated[bool, Option(help="Replace the two entities' words with their types.")] = USUAL.mask,
    position_attention: Annotated[bool, Option(help="Let pa-lstm's attention see positions.")] = True,
    word_dropout: Annotated[float | None, Option(show_default="0.04; 0.06 for sdp-lstm")] = None,
    dropout: float = USUAL.dropout,
    negatives: Annotated[float, Option(help="The share of no_relation rows to train on.")] = USUAL.negatives,
    one_vs_rest: Annotated[bool, Option("--one-vs-rest", help="A sigmoid for each label, not a softmax.")] = False,
    optimizer: Optimizer = USUAL.optimizer,
    learning_rate: Annotated[float | None, Option(show_default="by optimizer")] = None,
    vectors_rate: Annotated[float, Option(help="The share of that rate for the --vectors.")] = USUAL.vectors_rate,
    hidden_size: int = USUAL.hidden_size,
    min_count: Annotated[int, Option(help="Rarer words and features are unknown.")] = USUAL.min_count,
    batch_size: Annotated[int, Option(help="Rows in a batch, on average.")] = USUAL.batch_size,
    bfloat16: Annotated[bool, Option("--bfloat16", help="Mixed precision, for hardware that has it.")] = False,
    device: Device = "cpu",
    as_json: Annotated[bool, Option("--json", help="Print only JSON, with scores from 0 to 1.")] = False,
) -> None:
    """Train a relation classifier of Zhang et al. 2017 or Surdeanu et al. 2011."""
    options = {name: value for name, value in locals().items() if name in Settings.model_fields}
    try:
        settings = Settings(**options)
    except ValidationError as error:
        raise KbpError(first_fault(error).replace("_", "-")) from error
    if ensemble and runs == 1:
        raise KbpError("--ensemble needs --runs 2 or more")
    if folds > 1 and runs > 1:
        raise KbpError("give either --folds or --runs")
    rows = read_examples(train), read_examples(dev)

    from kbp.classifiers import training
    from kbp.cli.training_progress import show_progress

    data = training.Data(*rows, vectors)
    with show_progress() as watcher:
        if folds > 1:
            done = training.train_folds(settings, data, out, folds=folds, device=device, watcher=watcher)
        elif runs == 1:
            done = [training.train(settings, data, out, device=device, watcher=watcher)]
        else:
            done = training.train_runs(
                settings, data, out, runs=runs, ensemble=ensemble, device=device, watcher=watcher
            )
    if as_json:
        typer.echo(json.dumps({"out": str(out), "dev": {str(run.folder): _fields(run.dev) for run in done}}))
        return
    for run in done:
        typer.echo(f"{run.folder}: dev {_line(run.dev)}")
    if folds > 1:
        typer.echo(f"{out} stands for the vote of {folds} folds")
    if runs > 1:
        choice = f"the vote of {runs} runs" if ensemble else f"the median run, {training.median(done).folder.name}"
        typer.echo(f"{out} stands for {choice}")


def evaluate(
    *,
    model: Annotated[list[Path], Option(help="A trained model's folder. Give several for a majority vote.")],
    data: Annotated[Path, Option(help="Labelled rows, in TACRED's JSON.")],
    slots: Annotated[bool, Option("--by-slot", help="Also score each label.")] = False,
    lengths: Annotated[bool, Option("--by-length", help="Also score by sentence length.")] = False,
    predictions: Annotated[Path | None, Option(help="Write each row's id, label and attention as JSON Lines.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON, with scores from 0 to 1.")] = False,
    device: Device = "cpu",
) -> None:
    """Score a trained classifier: micro-averaged over every label but no_relation."""
    examples = read_examples(data)

    from kbp.classifiers.ensemble import Ensemble

    ensemble = Ensemble.load(model, device)
    verdicts = ensemble.predict(examples)
    if unknown := sorted({example.relation for example in examples} - set(ensemble.labels)):
        typer.echo(f"kbp: the model never learned, and so misses, {', '.join(unknown)}", err=True)
    if predictions:
        with write_whole(predictions) as file:
            for example, verdict in zip(examples, verdicts, strict=True):
                row = {"id": example.id, "relation": verdict.label, "probability": verdict.probabilities[verdict.label]}
                print(json.dumps({**row, "attention": verdict.attention}), file=file)

    labels = [verdict.label for verdict in verdicts]
    reports = {"by_slot": by_slot(examples, labels)} if slots else {}
    reports |= {"by_length": by_length(examples, labels)} if lengths else {}
    if as_json:
        parts = {title: {name: _fields(part) for name, part in rows} for title, rows in reports.items()}
        typer.echo(json.dumps(_fields(score(examples, labels)) | parts))
        return
    for rows in reports.values():
        width = max((len(name) for name, _ in rows), default=0)
        typer.echo("".join(f"{name:{width}}  {_line(part)}  of {part.gold}\n" for name, part in rows))
    typer.echo(_line(score(examples, labels)))


def _fields(part: Score) -> dict[str, float]:
    return {"p": part.p, "r": part.r, "f1": part.f1, **vars(part)}


def _line(part: Score) -> str:
    return f"P {100 * part.p:5.1f}  R {100 * part.r:5.1f}  F1 {100 * part.f1:5.1f}"
