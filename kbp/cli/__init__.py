"""The `kbp` command. Its modules import model libraries only inside the commands that need them."""

import sys

import typer

from kbp.cli import download, temporal
from kbp.cli.ask import ask, slots
from kbp.cli.build import build
from kbp.cli.distant import distant, tune
from kbp.cli.explain import explain
from kbp.cli.run import extract, run, stage
from kbp.cli.score import score
from kbp.cli.train import evaluate, train
from kbp.cli.validate import validate
from kbp.errors import KbpError

app = typer.Typer(
    help="Cold-start slot filling: facts, with their evidence, from a folder of text.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
app.add_typer(download.app, name="download")
app.command()(ask)
app.command()(slots)
app.command()(run)
app.command()(explain)
app.command()(build)
app.command()(extract)
app.command()(stage)
app.command()(score)
app.command()(validate)
app.command()(train)
app.command()(evaluate)
app.command()(distant)
app.command()(tune)
app.add_typer(temporal.app, name="temporal")


def main() -> None:
    try:
        app()
    except KbpError as error:
        typer.echo(f"kbp: {error}", err=True)
        sys.exit(2)
