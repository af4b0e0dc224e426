"""The seven stages in order. Each fills one field of a `Hop` from the fields before it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from kbp.pipeline.candidates import find_candidates
from kbp.pipeline.expand import expand
from kbp.pipeline.infer import infer
from kbp.pipeline.link import link
from kbp.pipeline.retrieve import Entry, correction, locate, retrieve
from kbp.pipeline.runner.library import Annotations, Library
from kbp.records import Candidate, Entity, Fact, Hit, Passage, Query, RelationMention


@dataclass
class Hop:
    """The records of one hop."""

    queries: list[Query]
    docs: Annotations
    hits: list[Hit] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    mentions: list[RelationMention] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    next_queries: list[Query] = field(default_factory=list)


def _retrieve(hop: Hop, library: Library) -> None:
    """An entry point's passage is annotated first, since its coreference gives the aliases to search for."""
    slots, limit = library.reader.knowledge.slots, library.reader.settings.max_passages
    entries = [locate(query, library.index) for query in hop.queries]
    docs = library.annotations({entry.passage.id: entry.passage for entry in entries if entry.passage}.values())

    def corrected(query: Query, entry: Entry) -> Entry:
        if not entry.passage or not entry.span or entry.passage.id not in docs:
            return Entry(note=entry.note)
        given = correction(query, slots[query.slot], entry.span, docs[entry.passage.id])
        return replace(entry, passage=entry.passage.model_copy(update={"given": given})) if given else entry

    entries = list(map(corrected, hop.queries, entries))
    docs = library.annotations({entry.passage.id: entry.passage for entry in entries if entry.passage}.values())
    hop.hits = [
        retrieve(query, slots[query.slot], entry, docs, library.index, limit=limit)
        for query, entry in zip(hop.queries, entries, strict=True)
    ]


def _annotate(hop: Hop, library: Library) -> None:
    def passages() -> Iterator[Passage]:
        for id, given in dict.fromkeys((hit.anchor[0], hit.given) for hit in hop.hits if hit.anchor):
            yield library.index.passage(":".join(id.split(":")[:2])).model_copy(update={"given": given})
        yield from map(library.index.passage, dict.fromkeys(id for hit in hop.hits for id, _ in hit.passages))

    hop.docs = library.annotations(passages())


def _link(hop: Hop, library: Library) -> None:
    hop.entities = link(hop.hits, hop.docs, library.reader.knowledge.slots)


def _candidates(hop: Hop, library: Library) -> None:
    slots = library.reader.knowledge.slots
    wanted: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    for entity in hop.entities:
        needs = slots[entity.query.slot].needs if entity.query else slots.relations
        for passage_id, chain in entity.chains:
            wanted[passage_id][chain].update(needs)
    hop.candidates = [c for id, chains in wanted.items() for c in find_candidates(hop.docs[id], slots, chains)]


def _extract(hop: Hop, library: Library) -> None:
    by_passage = {id: list(group) for id, group in groupby(hop.candidates, lambda candidate: candidate.passage_id)}
    hop.mentions = library.mentions(hop.docs, by_passage)


def _infer(hop: Hop, library: Library) -> None:
    hop.facts = infer(hop.entities, hop.mentions, hop.docs, library.reader.knowledge.slots, library.reader.settings)


def _expand(hop: Hop, library: Library) -> None:
    hop.next_queries = expand(hop.queries, hop.facts, library.reader.knowledge.slots)


STAGES: dict[str, Callable[[Hop, Library], None]] = {
    "retrieve": _retrieve,
    "annotate": _annotate,
    "link": _link,
    "candidates": _candidates,
    "extract": _extract,
    "infer": _infer,
    "expand": _expand,
}
