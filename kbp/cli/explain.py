"""`kbp explain`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from kbp.cli.display import Screen
from kbp.cli.reading import JsonOption
from kbp.pipeline.runner.explain import Trace
from kbp.pipeline.runner.explain import explain as traces_of

MOST_LISTED = 8


def explain(
    query: Annotated[str, typer.Argument(help="A query's id, or its entity's name.")],
    out: Annotated[Path, typer.Option(help="The folder that `kbp run` wrote.")] = Path("kbp-out"),
    as_json: JsonOption = False,
) -> None:
    """Follow a query through a finished run, to see why it gave what it gave."""
    traces = traces_of(out, query)
    if as_json:
        typer.echo(json.dumps([trace.model_dump(mode="json") for trace in traces]))
        return
    screen = Screen()
    for trace in traces:
        if trace is not traces[0]:
            screen.gap()
        _show(trace, 0, screen)


def _show(trace: Trace, depth: int, screen: Screen) -> None:
    def heading(title: str, count: int, detail: str = "") -> None:
        cut = f"(the first {MOST_LISTED}; --json has all)" if count > MOST_LISTED else ""
        screen.line(depth + 1, (f"{title}: {count}", "bold"), detail, (cut, "dim"))

    query = trace.query
    screen.line(depth, (query.name, "bold cyan"), query.slot, (f"(hop {query.hop}, query {query.id})", "dim"))
    screen.line(depth + 1, (trace.verdict, "bold"), trace.note or "")
    unread = f", of {trace.total} that match" if trace.total > len(trace.passages) else ""
    heading("Passages found", len(trace.passages), f"searching for {', '.join(map(repr, trace.phrases))}{unread}")
    for id, bm25 in trace.passages[:MOST_LISTED]:
        screen.line(depth + 2, id, (f"BM25 {bm25:.2f}", "dim"))
    heading("Passages linked", len(trace.linked))
    for linked in trace.linked[:MOST_LISTED]:
        screen.line(depth + 2, f"{linked.doc_id}: {', '.join(dict.fromkeys(linked.mentions))}")
    if trace.namesakes:
        heading("Namesakes kept apart", len(trace.namesakes))
        for name, doc_id in trace.namesakes[:MOST_LISTED]:
            screen.line(depth + 2, f"{doc_id}: {name}")
    heading("Candidates", len(trace.candidates))
    for pair in trace.candidates[:MOST_LISTED]:
        score = f"{pair.score:.2f}" if pair.score else "rejected"
        screen.line(depth + 2, score, f"{pair.relation}({pair.subject}, {pair.filler})")
        screen.evidence(depth + 3, pair.evidence)
        if pair.evidence.pattern:
            screen.line(depth + 3, (f"pattern: {pair.evidence.pattern}", "dim"))
    screen.line(depth + 1, (f"Fillers: {len(trace.facts)}", "bold"))
    for fact in trace.facts:
        fate = (f"dropped, {fact.dropped}", "red") if fact.dropped else ("kept", "green")
        screen.line(depth + 2, f"{fact.confidence:.2f}", fact.filler, fate)
    for child in trace.next:
        screen.gap()
        _show(child, depth + 1, screen)
