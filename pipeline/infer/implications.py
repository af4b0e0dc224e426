"""Relation mentions that follow from others in the same passage."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import networkx as nx

from kbp.gazetteer import gazetteer
from kbp.records import AnnotatedDocument, Argument, Mention, RelationMention, Type
from kbp.slots import FAMILY, SlotTable

_LIKELY = 0.4  # Weaker mentions imply nothing.
_PLACE_RELATIONS = ("born_in", "died_in", "lives_in", "headquarters")
_WIDER = {Type.CITY: (Type.STATE, Type.COUNTRY), Type.STATE: (Type.COUNTRY,)}
# Two steps through the family, what they amount to, and how far to trust that. "child" is "parent" reversed.
_KINSHIP = {
    ("parent", "child"): ("sibling", 0.85, "they share a parent"),
    ("sibling", "sibling"): ("sibling", 0.85, "they share a sibling"),
    ("sibling", "parent"): ("parent", 0.8, "a sibling's parent is a parent"),
    ("parent", "spouse"): ("parent", 0.7, "a parent's spouse is a parent"),
    ("child", "parent"): ("spouse", 0.8, "they share a child"),
    ("parent", "parent"): ("other_family", 0.6, "a parent's parent is a grandparent"),
    ("parent", "sibling"): ("other_family", 0.6, "a parent's sibling is an aunt or uncle"),
}


def implied(doc: AnnotatedDocument, mentions: Sequence[RelationMention], slots: SlotTable) -> Iterator[RelationMention]:
    def derived(
        source: RelationMention, relation: str, subject: Argument, filler: Argument, trust: float, rule: str
    ) -> RelationMention:
        slot = next(slot.name for slot, swapped in slots.stated_by(relation, subject.type, filler.type) if not swapped)
        changes = {"relation": relation, "slot": slot, "subject": subject, "filler": filler, "rule": rule}
        return source.model_copy(update=changes | {"confidence": round(source.confidence * trust, 3)})

    likely = [mention for mention in mentions if mention.confidence >= _LIKELY]
    for m in likely:
        if m.relation == "top_member":
            yield derived(m, "employee", m.subject, m.filler, 1, "a top member is an employee")
        elif m.relation == "founded_by" and m.filler.type is Type.PERSON:
            yield derived(m, "employee", m.filler, m.subject, 0.55, "a founder is a member")
        elif m.relation in _PLACE_RELATIONS:
            for place, trust in _containers(doc, m.filler):
                yield derived(m, m.relation, m.subject, doc.argument(place), trust, f"{m.filler.one_line} lies in it")
    family = _family(likely)
    for middle in family:
        for start, _, first in family.in_edges(middle, data=True):
            for _, end, second in family.out_edges(middle, data=True):
                if start != end and not family.has_edge(start, end) and (first["tie"], second["tie"]) in _KINSHIP:
                    relation, trust, rule = _KINSHIP[first["tie"], second["tie"]]
                    source, other = sorted((first["mention"], second["mention"]), key=lambda m: m.confidence)
                    yield derived(source, relation, first["start"], second["end"], trust * other.confidence, rule)


def _family(mentions: Sequence[RelationMention]) -> nx.DiGraph:
    """The strongest tie between each two chains, as an edge in each direction."""
    graph = nx.DiGraph()
    for m in sorted((m for m in mentions if m.relation in FAMILY), key=lambda m: m.confidence):
        graph.add_edge(m.subject.chain, m.filler.chain, tie=m.relation, mention=m, start=m.subject, end=m.filler)
        back = "child" if m.relation == "parent" else m.relation
        graph.add_edge(m.filler.chain, m.subject.chain, tie=back, mention=m, start=m.filler, end=m.subject)
    graph.remove_nodes_from([chain for chain, ties in graph.out_degree if ties > 40])  # A list, misread as a family.
    return graph


def _containers(doc: AnnotatedDocument, place: Argument) -> Iterator[tuple[Mention, float]]:
    """A place's state and country: written after it ("Lyon, France"), or else named elsewhere in the passage."""
    wider = _WIDER.get(place.type, ())
    written = {
        outer.type: outer
        for inner, outer in pairwise(doc.mentions)
        if inner.chain == place.chain and outer.type in wider and _is_address(doc, inner, outer)
    }
    yield from ((outer, 0.95) for outer in written.values())
    name = (place.name or place).text
    for type in wider:
        if type not in written:
            named = {m.chain: m for m in doc.mentions if m.type is type and m.kind == "name"}.values()
            inner = next(((doc.name(m), m.type) for m in written.values()), (name, place.type))
            around = [m for m in named if gazetteer().surely_contains(doc.name(m), type, *inner)]
            if len(around) == 1:
                yield around[0], 0.7


def _is_address(doc: AnnotatedDocument, inner: Mention, outer: Mention) -> bool:
    """As "Lyon, France" is, and the start of "Lyon, Norway and Peru" is not."""
    listed = doc.words[outer.last : outer.last + 1] in (["and"], ["or"])
    apart = gazetteer().contains(doc.name(outer), outer.type, doc.name(inner), inner.type) is False
    return doc.words[inner.last : outer.first] == [","] and not (listed and apart)
