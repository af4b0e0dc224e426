"""The whole knowledge base of a corpus, with no queries.

Annotations and relation mentions wait on disk. Memory holds the graph, and the evidence of one batch of entities.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing

from kbp.errors import KbpError
from kbp.graph import Edge, KnowledgeGraph, Node
from kbp.pipeline.expand import answer
from kbp.pipeline.infer import infer
from kbp.pipeline.infer.implications import implied
from kbp.pipeline.link import link_all
from kbp.pipeline.runner.library import Annotations, Library
from kbp.records import AnnotatedDocument, Entity, Fact, RelationMention
from kbp.statements import Statement, readable, sides
from kbp.tac.spans import MAX_SPANS

Chain = tuple[str, int]

_PASSAGES_AT_ONCE = 400  # Fewer than Annotations keeps loaded.
_ENTITIES_AT_ONCE = 200


def build(library: Library) -> KnowledgeGraph:
    if library.extra or library.reader.settings.min_votes:
        raise KbpError("a knowledge base cannot be built with --extra-corpus or --min-votes, which need queries")
    library.workers.failures.clear()
    slots, index = library.reader.knowledge.slots, library.index
    docs = library.annotations(map(index.passage, index.passage_ids()))
    library.progress("Linking", 0, None)
    entities = link_all(docs.values())
    kb = KnowledgeGraph(slots)
    node_of: dict[Chain, Node] = {}
    for number, entity in enumerate(entities, 1):
        names = list(dict.fromkeys(map(readable, entity.names)))
        node = kb.add_node(Node(f"E{number}", readable(entity.name), entity.type, names))
        node_of |= dict.fromkeys(entity.chains, node)
    try:
        with closing(_MentionStore()) as store:
            ids = list(docs)
            for start in range(0, len(ids), _PASSAGES_AT_ONCE):
                batch = ids[start : start + _PASSAGES_AT_ONCE]
                store.add(_mentions(batch, docs, library))
                for id in batch:
                    _add_names(docs[id], node_of)
            _add_facts(kb, _facts(entities, store, docs, library), node_of)
    except sqlite3.Error as error:
        raise KbpError(f"cannot keep the relation mentions in a temporary file: {error}") from error
    return kb


class _MentionStore:
    """Relation mentions in a temporary database, by the passage and the chain of either argument."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")  # A file that is deleted on closing.
        self._database.executescript(
            "CREATE TABLE mentions (passage, subject, filler, json);"
            "CREATE INDEX by_subject ON mentions (passage, subject);"
            "CREATE INDEX by_filler ON mentions (passage, filler)"
        )

    def add(self, mentions: Iterable[RelationMention]) -> None:
        rows = (
            (m.passage_id, m.subject.chain, m.filler.chain, m.model_dump_json(exclude={"attention"})) for m in mentions
        )
        self._database.executemany("INSERT INTO mentions VALUES (?, ?, ?, ?)", rows)

    def about(self, chains: Iterable[Chain]) -> list[RelationMention]:
        query = "SELECT rowid, json FROM mentions WHERE (passage = ? AND subject = ?) OR (passage = ? AND filler = ?)"
        rows = {row for chain in chains for row in self._database.execute(query, chain * 2)}
        return [RelationMention.model_validate_json(json) for _, json in sorted(rows)]

    def close(self) -> None:
        self._database.close()


def _mentions(ids: Sequence[str], docs: Annotations, library: Library) -> Iterator[RelationMention]:
    """Those stated, and those implied, which need the whole of their passage and so are derived now."""
    stated: dict[str, list[RelationMention]] = {}
    for mention in library.mentions(docs, dict.fromkeys(ids)):
        stated.setdefault(mention.passage_id, []).append(mention)
    for id, mentions in stated.items():
        yield from mentions
        if library.reader.settings.implications:
            yield from implied(docs[id], mentions, library.reader.knowledge.slots)


def _add_names(doc: AnnotatedDocument, node_of: Mapping[Chain, Node]) -> None:
    for chain, mentions in doc.chains.items():
        if node := node_of.get((doc.passage.id, chain)):
            fullest = doc.names(chain)[0]
            for mention in [fullest, *(m for m in mentions if m.kind == "name" and m is not fullest)]:
                span = doc.span(mention.first, mention.last)
                node.mentions.append((span.one_line, (doc.passage.doc_id, span.start, span.end)))


def _facts(
    entities: list[Entity], store: _MentionStore, docs: Annotations, library: Library
) -> Iterator[tuple[Fact, set[Chain]]]:
    """Each fact, kept or dropped, with the chains of its subject."""
    settings = library.reader.settings.model_copy(update={"implications": False})
    for start in range(0, len(entities), _ENTITIES_AT_ONCE):
        batch = entities[start : start + _ENTITIES_AT_ONCE]
        chains = {entity.id: set(entity.chains) for entity in batch}
        mentions = store.about(chain for entity in batch for chain in entity.chains)
        for fact in infer(batch, mentions, docs, library.reader.knowledge.slots, settings):
            yield fact, chains[fact.entity_id]
        library.progress("Inferring", start + len(batch), len(entities))


def _add_facts(kb: KnowledgeGraph, facts: Iterable[tuple[Fact, set[Chain]]], node_of: Mapping[Chain, Node]) -> None:
    dropped = set()
    for fact, chains in facts:
        slot, best = kb.slots[fact.slot], fact.evidence[0]
        subject, filler = (
            node_of[next(iter(chains))],
            node_of.get((best.passage_id, sides(best, fact, chains)[1].chain)),
        )
        if subject.type not in slot.subject_types:
            continue
        if slot.string:
            value = Node(f"V{len(kb.graph) + 1}", readable(fact.filler), fact.filler_type)
            filler = None if fact.dropped else kb.add_node(value)
        if not filler or filler is subject or not (slot.string or filler.type in slot.filler_types):
            continue
        if fact.dropped:
            dropped.add((subject.id, filler.id, slot.name))
            continue
        line = answer(fact, kb.slots)
        spans = dict.fromkeys(line.filler_provenance * slot.string + line.provenance)
        kb.add_edge(Edge(subject, filler, Statement.of(fact, chains), tuple(spans)[:MAX_SPANS]))
    # A birthplace that lost to a rival must not live on among the place's births.
    for subject_id, filler_id, name in [key for key in dropped if not kb.graph.has_edge(*key)]:
        inverse = kb.slots.inverse(kb.slots[name], kb.graph.nodes[filler_id]["node"].type.entity_type)
        if inverse:
            kb.graph.remove_edges_from([(filler_id, subject_id, inverse.name)])
