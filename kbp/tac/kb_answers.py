"""Answering queries from a Cold Start knowledge base, as NIST's tools do."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import cast

from kbp.records import Answer, EntityType, Query
from kbp.tac.ids import hop1_id
from kbp.tac.kb import MENTIONS, Assertion, KnowledgeBase
from kbp.tac.spans import DocSpan


def answer_queries(kb: KnowledgeBase, queries: Iterable[Query]) -> list[Answer]:
    """The hop-0 answers and then the hop-1 answers, with provenance in the knowledge base's order."""
    index = NodeIndex(kb)
    hop0: list[Answer] = []
    hop1: list[Answer] = []
    for query in queries:
        for answer, filler in index.follow(query.id, index.resolve(query), query.slot):
            hop0.append(answer)
            if query.next_slot and kb.slots[query.next_slot].subject_type == answer.filler_type:
                child = hop1_id(query.id, answer.filler, answer.filler_provenance)
                hop1 += (answer for answer, _ in index.follow(child, filler, query.next_slot))
    return hop0 + hop1


class NodeIndex:
    def __init__(self, kb: KnowledgeBase) -> None:
        self.slots = kb.slots
        self.types = {line.subject: cast(EntityType, line.object) for line in kb.assertions if line.predicate == "type"}
        self.names_in: dict[str, list[Assertion]] = defaultdict(list)
        self.named: dict[str, list[Assertion]] = defaultdict(list)
        self.canonical: dict[tuple[str, str], Assertion] = {}
        mentions = (line for line in kb.assertions if line.predicate in MENTIONS)
        for line in mentions:
            doc_id = line.provenance[0][0]
            if line.predicate != "nominal_mention":
                self.names_in[doc_id].append(line)
                self.named[line.object.casefold()].append(line)
            if line.predicate == "canonical_mention" or (line.subject, doc_id) not in self.canonical:
                self.canonical[line.subject, doc_id] = line
        stated = [line for line in kb.assertions if line.is_slot]
        self.fills: dict[tuple[str, str], dict[str, Assertion]] = defaultdict(dict)
        for line in [*stated, *self._missing_inverses(stated)]:
            fills = self.fills[line.subject, line.predicate]
            rivalry = "" if self.slots[line.predicate].single else line.object
            if rivalry not in fills or line.confidence > fills[rivalry].confidence:
                fills[rivalry] = line

    def _missing_inverses(self, stated: list[Assertion]) -> Iterator[Assertion]:
        triples = {(line.subject, line.predicate, line.object) for line in stated}
        for line in stated:
            slot = self.slots[line.predicate]
            inverse = None if slot.string else self.slots.inverse(slot, self.types[line.object])
            if inverse and (line.object, inverse.name, line.subject) not in triples:
                yield replace(line, subject=line.object, predicate=inverse.name, object=line.subject)

    def resolve(self, query: Query) -> str | None:
        """The node whose mention best fits the entry point or, with no offsets, the first of that name and type."""
        entry = query.entry
        if entry and entry.start is not None and entry.end is not None:
            return self._node_at((entry.doc_id, entry.start, entry.end))
        type = self.slots[query.slot].subject_type
        namesakes = [line for line in self.named[query.name.casefold()] if self.types[line.subject] == type]
        in_document = [line for line in namesakes if entry and line.provenance[0][0] == entry.doc_id]
        return next((line.subject for line in in_document + namesakes), None)

    def _node_at(self, span: DocSpan) -> str | None:
        def fit(mention: Assertion) -> tuple[int, int]:
            _, start, end = mention.provenance[0]
            return min(end, span[2]) - max(start, span[1]), start - end

        best = max(self.names_in[span[0]], key=fit, default=None)
        return best.subject if best and fit(best)[0] > 0 else None

    def follow(self, query_id: str, node: str | None, slot: str) -> Iterator[tuple[Answer, str]]:
        """Each answer, with the object that it reports."""
        for line in self.fills[node, slot].values() if node else ():
            places = ((line.object, doc_id) for doc_id, _, _ in line.provenance)
            shown = line if self.slots[slot].string else next(filter(None, map(self.canonical.get, places)))
            answer = Answer(
                query_id=query_id,
                slot=slot,
                filler=shown.object,
                filler_type="STRING" if self.slots[slot].string else self.types[line.object],
                filler_provenance=[shown.provenance[0]],
                provenance=list(line.provenance),
                confidence=line.confidence,
            )
            yield answer, line.object
