"""Following queries through the stage files of a finished run."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from kbp.errors import KbpError, suggestion
from kbp.pipeline.runner.stage_files import read_records, stage_file
from kbp.records import AnnotatedDocument, Candidate, Entity, Fact, Hit, Query, Record, RelationMention
from kbp.slots import SLOTS
from kbp.statements import Evidence


class Linked(Record):
    """The mentions in one passage that were taken for the query's entity."""

    doc_id: str
    mentions: list[str]


class Pair(Record):
    """A candidate, with the extractors' combined score, or None if they found nothing in it."""

    subject: str
    relation: str
    filler: str
    score: float | None
    evidence: Evidence


class Outcome(Record):
    filler: str
    confidence: float
    dropped: str | None


class Trace(Record):
    query: Query
    verdict: str
    phrases: list[str]
    passages: list[tuple[str, float]]
    total: int
    note: str | None
    linked: list[Linked]
    namesakes: list[tuple[str, str]]  # The name and a document of each entity that was kept apart.
    candidates: list[Pair]
    facts: list[Outcome]
    next: tuple["Trace", ...] = ()  # A hop-1 query for each answer.


@dataclass
class _Trail:
    """One query's share of each stage's records."""

    hit: Hit
    entity: Entity | None = None
    linked: list[Linked] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)


def explain(out: Path, sought: str) -> list[Trace]:
    """The hop-0 queries with this id or name, each with its hop-1 queries; failing those, the hop-1 queries with it."""
    if not stage_file(out, 0, "retrieve").exists():
        raise KbpError(f"{out} has no stages to follow. Give --out the folder of a run that read a --corpus.")
    hits = [list(read_records(out, hop, "retrieve", Hit)) for hop in (0, 1)]
    first, second = (
        [hit for hit in hop if sought.strip().casefold() in (hit.query.id.casefold(), hit.query.name.casefold())]
        for hop in hits
    )
    if not first and not second:
        known = {word for hit in hits[0] for word in (hit.query.id, hit.query.name)}
        raise KbpError(f"the run in {out} has no query with the id or name {sought!r}.{suggestion(sought, known)}")
    if not first:
        return _traces(out, 1, second)
    ids = {hit.query.id for hit in first}
    children = defaultdict(list)
    for trace in _traces(out, 1, [hit for hit in hits[1] if _parent(hit.query) in ids]):
        children[_parent(trace.query)].append(trace)
    return [trace.model_copy(update={"next": tuple(children[trace.query.id])}) for trace in _traces(out, 0, first)]


def _parent(query: Query) -> str:
    return query.id.rpartition("_")[0]


def _traces(out: Path, hop: int, hits: list[Hit]) -> list[Trace]:
    if not hits:
        return []
    trails = {(hit.query.id, hit.query.slot): _Trail(hit) for hit in hits}
    chains: dict[str, list[tuple[_Trail, int]]] = defaultdict(list)
    for entity in read_records(out, hop, "link", Entity):
        if entity.query and (trail := trails.get((entity.query.id, entity.query.slot))):
            trail.entity = entity
            for passage_id, chain in entity.chains:
                chains[passage_id].append((trail, chain))
    candidates: dict[str, list[Candidate]] = {id: [] for id in chains}
    mentions: dict[str, list[RelationMention]] = {id: [] for id in chains}
    for candidate in read_records(out, hop, "candidates", Candidate):
        if candidate.passage_id in chains:
            candidates[candidate.passage_id].append(candidate)
    for mention in read_records(out, hop, "extract", RelationMention):
        if mention.passage_id in chains:
            mentions[mention.passage_id].append(mention)
    for doc in read_records(out, hop, "annotate", AnnotatedDocument):
        id = doc.passage.id
        for trail, chain in chains.get(id, ()):
            trail.linked.append(Linked(doc_id=doc.passage.doc_id, mentions=list(map(doc.name, doc.chains[chain]))))
            trail.pairs += _pairs(doc, chain, trail.hit.query.slot, candidates[id], mentions[id])
    for fact in read_records(out, hop, "infer", Fact):
        if trail := trails.get((fact.query_id or "", fact.slot)):
            trail.facts.append(fact)
    return list(map(_trace, trails.values()))


def _pairs(
    doc: AnnotatedDocument, chain: int, slot: str, candidates: list[Candidate], mentions: list[RelationMention]
) -> Iterator[Pair]:
    """Those that could fill the slot, and those of the relations entangled with it that were scored."""
    own, needs, direction = slot, {slot}, "forward"  # A user's slot is its own relation.
    if slot in SLOTS:
        own, needs, direction = SLOTS[slot].relation, SLOTS[slot].needs, SLOTS[slot].direction
    scored = {(mention.subject.start, mention.filler.start, mention.relation): mention for mention in mentions}
    for candidate in candidates:
        ends = doc.mentions[candidate.subject], doc.mentions[candidate.filler]
        if all(end.chain != chain for end in ends):
            continue
        subject, filler = (doc.span(end.first, end.last) for end in ends)
        sentence = doc.span(*doc.sentences[max(end.sentence for end in ends)])
        for relation in sorted(needs.intersection(candidate.relations)):
            mention = scored.get((subject.start, filler.start, relation))
            if not mention and (relation != own or ends[direction == "reverse"].chain != chain):
                continue
            yield Pair(
                subject=subject.one_line,
                relation=relation,
                filler=filler.one_line,
                score=mention.confidence if mention else None,
                evidence=Evidence.of(doc.passage.doc_id, sentence, subject, filler, mention),
            )


def _trace(trail: _Trail) -> Trace:
    hit = trail.hit
    return Trace(
        query=hit.query,
        verdict=_verdict(trail),
        phrases=hit.phrases,
        passages=hit.passages,
        total=hit.total,
        note=hit.note,
        linked=trail.linked,
        namesakes=[(name, entry.doc_id) for name, entry in trail.entity.namesakes] if trail.entity else [],
        candidates=sorted(trail.pairs, key=lambda pair: -(pair.score or 0)),
        facts=[Outcome(filler=fact.filler, confidence=fact.confidence, dropped=fact.dropped) for fact in trail.facts],
    )


def _verdict(trail: _Trail) -> str:
    """The answers, or else the stage at which the trail ended."""
    if answers := [fact.filler for fact in trail.facts if not fact.dropped]:
        return f"Answered: {'; '.join(answers)}."
    if trail.facts:
        return "No answer: every filler was dropped."
    if any(pair.score for pair in trail.pairs):
        return "No answer: the relations that were found do not fill this slot of this entity with a named filler."
    if trail.pairs:
        return "No answer: no pattern fired, and the model saw the relation in no candidate."
    if trail.entity:
        return "No answer: no sentence has the entity beside a mention of a type that could fill the slot."
    if trail.hit.passages:
        return "No answer: the name was found, but never as an entity of the type that the slot is asked of."
    return "No answer: no document mentions the name."
