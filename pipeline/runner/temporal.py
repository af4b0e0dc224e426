"""Temporal slot filling over a corpus: the regular task, the diagnostic one, and learning the cues."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from kbp.errors import KbpError
from kbp.pipeline.distant.known import KnownFacts
from kbp.pipeline.matching import same_date
from kbp.pipeline.runner.distant import known_passages
from kbp.pipeline.runner.library import Library
from kbp.pipeline.runner.run import run_queries
from kbp.pipeline.temporal.bounds import Dates, Statement, bounds
from kbp.pipeline.temporal.cues import Cues, Edge, context, learn_cues
from kbp.pipeline.temporal.statements import stating
from kbp.records import AnnotatedDocument, Query, RelationMention
from kbp.tac.temporal import TEMPORAL_SLOTS, TemporalFill, temporal_slot


def fill_slots(
    queries: Sequence[Query], library: Library, dates: Dates = "sentence", cues: Cues | None = None
) -> Iterator[TemporalFill]:
    """The regular task: answer the queries of temporal slots, and date each answer from its evidence."""
    asked = [query.model_copy(update={"next_slot": None}) for query in queries if temporal_slot(query.slot)]
    if not asked:
        raise KbpError(f"no query asks a temporal slot: {', '.join(TEMPORAL_SLOTS)}")
    hop = run_queries(asked, library).hops[0]
    for fact in hop.facts:
        if fact.query_id and not fact.dropped:
            statements = [_statement(hop.docs[mention.passage_id], mention) for mention in fact.evidence]
            doc_id = fact.evidence[0].doc_id
            yield TemporalFill(fact.query_id, fact.slot, fact.filler, doc_id, bounds(statements, dates, cues))


def _statement(doc: AnnotatedDocument, mention: RelationMention) -> Statement:
    token = bisect_left(doc.starts, mention.sentence.start)
    return Statement(doc, bisect_left(doc.sentences, (token,)))


def date_fills(
    given: Sequence[TemporalFill],
    queries: Sequence[Query],
    library: Library,
    dates: Dates = "sentence",
    cues: Cues | None = None,
) -> Iterator[TemporalFill]:
    """The diagnostic task: date each given filler from its document.

    Failing a sentence with both entity and filler, those with the filler serve, and failing those the document's date.
    """
    names = {query.id: query.name for query in queries}
    passages = {fill.doc_id: library.index.passages_of(fill.doc_id) for fill in given}
    for fill in given:
        if fill.query_id not in names:
            raise KbpError(f"the filler {fill.filler!r} is for the query {fill.query_id!r}, which the queries lack")
        if not passages[fill.doc_id]:
            raise KbpError(f"the filler {fill.filler!r} cites the document {fill.doc_id!r}, which the corpus lacks")
    annotated = library.annotations(passage for parts in passages.values() for passage in parts)
    for fill in given:
        docs = [annotated[passage.id] for passage in passages[fill.doc_id] if passage.id in annotated]
        statements = [found for doc in docs for found in stating(doc, names[fill.query_id], fill.filler)]
        statements = statements or [found for doc in docs for found in stating(doc, fill.filler)]
        if statements:
            yield replace(fill, bounds=bounds(statements, dates, cues))
        else:
            opening = [Statement(doc, 0) for doc in docs if doc.sentences][:1]
            yield replace(fill, bounds=bounds(opening, "none" if dates == "none" else "document"))


def cues_from(known: KnownFacts, library: Library) -> Cues:
    """Learn from the dates in the sentences that state a dated fact, by whether each matches its start or its end."""
    dated = {entity: [fact for fact in facts if fact.start or fact.end] for entity, facts in known.by_entity.items()}
    if not any(dated.values()):
        raise KbpError("none of the facts has a date in a column named start or end")
    edges: dict[tuple[str, int], tuple[frozenset[str], Edge | None]] = {}
    for facts, docs in known_passages(KnownFacts({entity: some for entity, some in dated.items() if some}), library):
        for doc, fact in ((doc, fact) for doc in docs for fact in facts):
            for date in (date for statement in stating(doc, fact.entity, fact.value) for date in statement.dates):
                starts, ends = (same_date(str(date.value), known or "") for known in (fact.start, fact.end))
                edge: Edge | None = None if starts == ends else "start" if starts else "end"
                if edge or (doc.passage.id, date.first) not in edges:
                    edges[doc.passage.id, date.first] = context(doc, date), edge
    frequency = cache(lambda words: library.index.search([words], limit=1).total)
    return learn_cues(list(edges.values()), frequency, len(library.index.passage_ids()))
