"""The `kbp` command. Its modules import model libraries only inside the commands that need them."""

import io
import sys
from importlib.metadata import version
from typing import Annotated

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
    epilog='To start: kbp ask "Mara Quill" spouse --corpus FOLDER',
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"kbp {version('kbp')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass


app.command()(ask)
app.command()(slots)
app.command()(run)
app.command()(explain)
app.command()(build)
app.add_typer(download.app, name="download")
for command in (score, validate, extract, stage):
    app.command(rich_help_panel="Scoring and inspecting")(command)
for command in (train, evaluate, distant, tune):
    app.command(rich_help_panel="The papers' methods")(command)
app.add_typer(temporal.app, name="temporal", rich_help_panel="The papers' methods")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A document may have letters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="replace")
    try:
        app()
    except KbpError as error:
        typer.echo(f"kbp: {error}", err=True)
        sys.exit(2)
