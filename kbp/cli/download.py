"""`kbp download`: the models of the optional annotators."""

import json
from pathlib import Path
from typing import Annotated

import typer

from kbp.cli.reading import JsonOption

app = typer.Typer(help="Download the models of an optional annotator.", no_args_is_help=True)


@app.command()
def stanza(
    stanza_dir: Annotated[Path | None, typer.Option(help="Where to put them, if not in kbp's data folder.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Download Stanza's English models, for --annotator stanza."""
    from kbp.pipeline.annotate.download import download_stanza
    from kbp.pipeline.annotate.stanza_annotator import default_folder

    folder = stanza_dir or default_folder()
    typer.echo("Downloading Stanza's English models...", err=True)
    download_stanza(folder)
    typer.echo(json.dumps({"out": str(folder)}) if as_json else f"Stanza's models are in {folder}")


@app.command()
def corenlp(as_json: JsonOption = False) -> None:
    """Download CoreNLP with Maven, for --annotator corenlp. It goes to CORENLP_HOME if that is set."""
    from kbp.pipeline.annotate.corenlp_server import corenlp_home
    from kbp.pipeline.annotate.download import download_corenlp

    folder = corenlp_home()
    typer.echo("Downloading CoreNLP, about 500 MB...", err=True)
    download_corenlp(folder)
    typer.echo(json.dumps({"out": str(folder)}) if as_json else f"CoreNLP is in {folder}")
