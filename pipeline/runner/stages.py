"""The seven stages in order. Each fills one field of a `Hop` from the fields before it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from kbp.errors import KbpError
from kbp.pipeline.candidates import find_candidates
from kbp.pipeline.expand import expand
from kbp.pipeline.infer import infer
from kbp.pipeline.infer.voting import vote
from kbp.pipeline.link import link
from kbp.pipeline.retrieve import Entry, correction, locate, retrieve
from kbp.pipeline.runner.combination import ballots, supported, voters_mentions
from kbp.pipeline.runner.library import Annotations, Library
from kbp.pipeline.runner.workers import describe_fault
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

    def only(self, passage_ids: Iterable[str]) -> "Hop":
        """As if no other passage had been annotated."""
        docs = self.docs.only(passage_ids)
        return replace(
            self,
            docs=docs,
            hits=[
                h.model_copy(update={"anchor": None}) if h.anchor and h.anchor[0] not in docs else h for h in self.hits
            ],
            entities=[e.model_copy(update={"chains": [c for c in e.chains if c[0] in docs]}) for e in self.entities],
            mentions=[mention for mention in self.mentions if mention.passage_id in docs],
        )


Stage = Callable[[Hop, Library], None]


def _retrieve(hop: Hop, library: Library) -> None:
    """An entry point's passage is annotated first, since its coreference gives the aliases to search for."""
    slots, limit = library.reader.knowledge.slots, library.reader.settings.max_passages

    def annotated(entries: list[Entry]) -> tuple[list[Entry], Annotations]:
        docs = library.annotations({entry.passage.id: entry.passage for entry in entries if entry.passage}.values())
        return [e if e.passage and e.passage.id in docs else Entry(note=e.note) for e in entries], docs

    def corrected(query: Query, entry: Entry) -> Entry:
        if not entry.passage or not entry.span:
            return entry
        given = correction(query, slots[query.slot], entry.span, docs[entry.passage.id])
        return replace(entry, passage=entry.passage.model_copy(update={"given": given})) if given else entry

    entries, docs = annotated([locate(query, library.index) for query in hop.queries])
    entries, docs = annotated(list(map(corrected, hop.queries, entries)))
    hop.hits = []
    for query, entry in zip(hop.queries, entries, strict=True):
        hop.hits.append(retrieve(query, slots[query.slot], entry, docs, library.index, limit=limit))
        library.progress("Searching", len(hop.hits), len(entries))
    if library.extra:
        hop.hits = [library.extra.widened(hit, slots[hit.query.slot].relation, limit=limit) for hit in hop.hits]


def _annotate(hop: Hop, library: Library) -> None:
    def passages() -> Iterator[Passage]:
        for id, given in dict.fromkeys((hit.anchor[0], hit.given) for hit in hop.hits if hit.anchor):
            yield library.index.passage(":".join(id.split(":")[:2])).model_copy(update={"given": given})
        yield from map(library.passage, dict.fromkeys(id for hit in hop.hits for id, _ in hit.passages))

    hop.docs = library.annotations(passages())


def _link(hop: Hop, library: Library) -> None:
    hop.entities = link(hop.hits, hop.docs, library.reader.knowledge.slots)


def _candidates(hop: Hop, library: Library) -> None:
    slots = library.reader.knowledge.slots
    rivals = library.reader.settings.inference == "single-label"  # Any relation may take a pair from the one asked.
    wanted: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    for entity in hop.entities:
        needs = slots[entity.query.slot].needs if entity.query and not rivals else slots.relations
        for passage_id, chain in entity.chains:
            wanted[passage_id][chain].update(needs)
    hop.candidates = [c for id, chains in wanted.items() for c in find_candidates(hop.docs[id], slots, chains)]


def _extract(hop: Hop, library: Library) -> None:
    by_passage = defaultdict(list)
    for candidate in hop.candidates:
        by_passage[candidate.passage_id].append(candidate)
    if library.reader.settings.min_votes:
        hop.mentions = list(voters_mentions(library, hop.docs, by_passage))
    else:
        hop.mentions = library.mentions(hop.docs, by_passage)


def _infer(hop: Hop, library: Library) -> None:
    slots, settings = library.reader.knowledge.slots, library.reader.settings
    if settings.min_votes:
        facts = vote(ballots(hop.entities, hop.mentions, hop.docs, slots, settings), slots, settings)
    else:
        facts = infer(hop.entities, hop.mentions, hop.docs, slots, settings)
    hop.facts = supported(facts, hop.hits, hop.entities, hop.docs, library)


def _expand(hop: Hop, library: Library) -> None:
    hop.next_queries = expand(hop.queries, hop.facts, library.reader.knowledge.slots)


def _sparing(task: str, stage: Stage) -> Stage:
    """A stage that reads all the passages at once, made to go on without those on which it fails."""

    def culprits(hop: Hop, library: Library, ids: list[str]) -> dict[str, str]:
        try:
            stage(hop.only(ids), library)
        except Exception as error:
            if len(ids) <= 1:
                return dict.fromkeys(ids, f"{task}: {describe_fault(error)}")
            return culprits(hop, library, ids[: len(ids) // 2]) | culprits(hop, library, ids[len(ids) // 2 :])
        return {}

    def spared(hop: Hop, library: Library) -> None:
        library.progress(task, 0, None)
        try:
            stage(hop, library)
        except KbpError:
            raise
        except Exception:
            failures = culprits(hop, library, list(hop.docs))
            library.workers.failures |= failures
            vars(hop).update(vars(hop.only(id for id in hop.docs if id not in failures)))
            stage(hop, library)
        library.progress(task, 1, 1)

    return spared


STAGES: dict[str, Stage] = {
    "retrieve": _retrieve,
    "annotate": _annotate,
    "link": _sparing("Linking", _link),
    "candidates": _sparing("Pairing mentions", _candidates),
    "extract": _extract,
    "infer": _sparing("Inferring", _infer),
    "expand": _expand,
}
