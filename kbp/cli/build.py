"""`kbp build`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from kbp.cli.reading import CorpusOption, JsonOption, opened, tell, with_settings
from kbp.settings import Settings


@with_settings
def build(
    settings: Settings,
    corpus: CorpusOption,
    out: Annotated[Path, typer.Option(help="The folder for kb.tsv, .jsonl, .csv, .graphml and .ttl.")] = Path("kb"),
    entities: Annotated[Path | None, typer.Option(help="A table of your own entities: id, type, names.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Build the whole knowledge base, with no queries."""
    with opened(corpus, settings) as documents:
        kb = documents.build(out, entities=entities)
        tell(kb.notes)
        nodes, facts = sum(1 for _ in kb.entities()), kb.graph.number_of_edges()
        linked = sum(bool(node.link) for node in kb.entities())
        if as_json:
            typer.echo(json.dumps({"out": str(out), "entities": nodes, "linked": linked, "facts": facts}))
        else:
            yours = f" ({linked} linked to yours)" if entities else ""
            typer.echo(f"Entities: {nodes}{yours}, facts: {facts}. Written to {out}")
