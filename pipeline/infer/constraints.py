"""The best-scoring set of one entity's facts that meets the constraints of Surdeanu et al. (2011), table 1."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import networkx as nx

from kbp.gazetteer import gazetteer
from kbp.names import core
from kbp.records import Fact, Type
from kbp.slots import FAMILY, SlotTable

_SIZES = {Type.CITY: 0, Type.STATE: 1, Type.COUNTRY: 2}
_ORDERED = {("per:date_of_birth", "per:date_of_death"), ("org:date_founded", "org:date_dissolved")}
_EXCLUSIVE = FAMILY | {"other_family", "part_of"}  # Two entities stand in at most one of these, in one direction.
_RIVALS = 5  # How many fillers of a single-valued slot are considered.


def constrain(facts: Sequence[Fact], slots: SlotTable, *, world_knowledge: bool) -> list[Fact]:
    """The same facts, with a reason on each that had to go. They come with the most confident first."""
    reasons: dict[int, str] = {}
    singles: dict[str, list[int]] = defaultdict(list)
    by_filler = defaultdict(list)
    for i, fact in enumerate(facts):
        if not fact.dropped and slots[fact.slot].single:
            singles[fact.slot].append(i)
        elif not fact.dropped and slots[fact.slot].relation in _EXCLUSIVE:
            by_filler[core(fact.filler, fact.filler_type)].append(i)
    for rivals in singles.values():
        reasons |= dict.fromkeys(rivals[_RIVALS:], f"single-valued: {facts[rivals[0]].filler} scored higher")
    graph = nx.Graph()
    for group in [[i for rivals in singles.values() for i in rivals[:_RIVALS]], *by_filler.values()]:
        for i, j in combinations(group, 2):
            if facts[i].slot == facts[j].slot:
                if slots[facts[i].slot].single:
                    graph.add_edge(i, j, kind="single-valued")
            elif world_knowledge and (kind := next(_conflicts(facts[i], facts[j], slots), None)):
                graph.add_edge(i, j, kind=kind)
    for component in nx.connected_components(graph):
        compatible = nx.complement(graph.subgraph(component))
        # Among equal scores, the earlier fact wins.
        nx.set_node_attributes(compatible, {i: round(facts[i].confidence * 1e9) - i for i in component}, "weight")
        kept, _ = nx.max_weight_clique(compatible)
        for i in component - set(kept):
            j = min(set(kept) & set(graph[i]))
            reasons[i] = f"{graph.edges[i, j]['kind']}: conflicts with {facts[j].slot} {facts[j].filler}"
    return [fact.model_copy(update={"dropped": reasons[i]}) if i in reasons else fact for i, fact in enumerate(facts)]


def _conflicts(one: Fact, other: Fact, slots: SlotTable) -> Iterator[str]:
    if not slots[one.slot].single:
        yield "exclusive relations"
    elif slots[one.slot].relation == slots[other.slot].relation and not _nested(one, other):
        yield "incompatible places"
    for early, late in ((one, other), (other, one)):
        dated = (early.slot, late.slot) in _ORDERED and "XXXX" not in early.filler + late.filler
        if dated and early.filler.replace("X", "0") > late.filler.replace("X", "9"):
            yield "dates out of order"


def _nested(one: Fact, other: Fact) -> bool:
    """The gazetteer lacks small towns, so an address overrules it: "Paris, Ontario, Canada"."""
    inner, outer = sorted((one, other), key=lambda fact: _SIZES[fact.filler_type])
    address = re.compile(rf"{re.escape(inner.filler)}(?:,(?: [A-Z][^\s,]*)+){{0,2}}, {re.escape(outer.filler)}")
    if any(address.search(mention.sentence.one_line) for mention in inner.evidence):
        return True
    return gazetteer().contains(outer.filler, outer.filler_type, inner.filler, inner.filler_type) is not False
