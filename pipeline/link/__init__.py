"""Stage 3: an entity's chains across passages, with its namesakes kept apart."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import networkx as nx
from rank_bm25 import BM25Plus

from kbp.names import Name, compatible
from kbp.pipeline.link.profiles import Profile, conflict, name_key, profile
from kbp.records import AnnotatedDocument, Entity, Hit, Query, Type
from kbp.slots import SlotTable

_WITNESSES = 8  # How many of a cluster's first chains a newcomer is checked against.
_CLUSTERS = 40  # And how many clusters, which keeps a very common name linear.


def link(hits: Sequence[Hit], docs: Mapping[str, AnnotatedDocument], slots: SlotTable) -> list[Entity]:
    """The entity of each query that has one. With no entry point, it is the namesake mentioned most."""
    anchors = {hit.anchor: profile(docs[hit.anchor[0]], hit.anchor[1]) for hit in hits if hit.anchor}
    sought = defaultdict(list)
    for i, hit in enumerate(hits):
        for passage_id, _ in hit.passages:
            sought[passage_id].append(i)
    pools: list[dict[str, list[Profile]]] = [{} for _ in hits]
    for passage_id, askers in sought.items():  # One pass, since `docs` may not all fit in memory.
        if passage_id in docs:
            chains = _Chains(docs[passage_id])
            for i in askers:
                hit = hits[i]
                pools[i][passage_id] = chains.like(
                    hit, hit.anchor and anchors[hit.anchor], slots[hit.query.slot].subject_types
                )
    entities = []
    for hit, found in zip(hits, pools, strict=True):
        pool = [chain for passage_id, _ in hit.passages for chain in found.get(passage_id, ())]
        if hit.anchor:
            entities.append(_entity(cluster([anchors[hit.anchor], *pool]), hit.query))
        elif pool:
            entities.append(_entity(sorted(cluster(pool), key=len, reverse=True), hit.query))
    return entities


def link_all(docs: Iterable[AnnotatedDocument]) -> list[Entity]:
    """Every named entity of a corpus. Only chains that share a name, or a first name and a surname, are compared."""
    profiles = [
        profile(doc, chain)
        for doc in docs
        for chain, mentions in doc.chains.items()
        if mentions[0].type.entity_type and doc.names(chain)
    ]
    blocks = defaultdict(list)
    for i, chain in enumerate(profiles):
        for name in chain.full_names or chain.cores[:1]:
            blocks[chain.type, name[:1] + name[1:][-1:] if chain.type is Type.PERSON else name].append(i)
        for name in chain.cores if chain.type is not Type.PERSON else [name[-1:] for name in chain.cores]:
            blocks[chain.type, (chain.entry.doc_id, *name)].append(i)
    graph = nx.empty_graph(len(profiles))
    graph.add_edges_from(edge for block in blocks.values() for edge in pairwise(block))
    pools = ([profiles[i] for i in sorted(pool)] for pool in nx.connected_components(graph))
    return [_entity([members], None) for pool in pools for members in cluster(pool)]


def cluster(pool: Sequence[Profile]) -> list[list[Profile]]:
    """Split chains with like names into entities. The pool's first chain is in the first cluster.

    A chain founds a cluster if it conflicts with all others. If several could take it, BM25 picks the nearest context.
    """
    clusters = [[pool[0]]]
    for chain in sorted(pool[1:], key=lambda chain: not (chain.titles or chain.traits)):
        open_to = [c for c in clusters[:_CLUSTERS] if _admits(c, chain)]
        if len(open_to) > 1:
            # BM25Okapi would give no weight to a word that one of two clusters has.
            contexts = [["", *(word for member in c[:_WITNESSES] for word in member.context)] for c in open_to]
            open_to = [open_to[int(BM25Plus(contexts).get_scores(chain.context).argmax())]]
        if open_to:
            open_to[0].append(chain)
        else:
            clusters.append([chain])
    return clusters


def _admits(members: list[Profile], chain: Profile) -> bool:
    """Most of the cluster's first members must agree to it, and no other chain of its passage may be one of them."""
    witnesses = members[:_WITNESSES]
    if chain.type is Type.PERSON and any(member.passage_id == chain.passage_id for member in witnesses):
        return False
    if any(member.entry.doc_id == chain.entry.doc_id for member in witnesses):
        return True
    return not conflict(members[0], chain) and 2 * sum(conflict(member, chain) for member in witnesses) <= len(
        witnesses
    )


def _entity(clusters: list[list[Profile]], query: Query | None) -> Entity:
    members, *others = clusters
    names = list(dict.fromkeys(name for member in members for name in member.names))
    return Entity(
        id=f"{members[0].passage_id}#{members[0].chain}",
        name=query.name if query else next((name for name in names if " " in name), names[0]),
        type=members[0].type,
        names=names,
        chains=[(member.passage_id, member.chain) for member in members],
        namesakes=[(other[0].names[0], other[0].entry) for other in others],
        query=query,
    )


class _Chains:
    """The named chains of one passage, by the words of their names."""

    def __init__(self, doc: AnnotatedDocument) -> None:
        self._doc = doc
        self._profiles: dict[int, Profile] = {}
        self._names: dict[str, set[tuple[int, Type, Name]]] = defaultdict(set)
        for mention in doc.mentions:
            if mention.kind == "name" and mention.type.entity_type:
                name = name_key(doc.name(mention), mention.type)
                for word in name:
                    self._names[word].add((mention.chain, mention.type, name))

    def like(self, hit: Hit, anchor: Profile | None, types: frozenset[Type]) -> list[Profile]:
        passage = self._doc.passage
        at_home = anchor is not None and anchor.entry.doc_id == passage.doc_id
        if anchor and at_home and passage.start <= (anchor.entry.start or 0) < passage.start + len(passage.text):
            return []
        chains = set()
        for type in [anchor.type] if anchor else types:
            names = [name_key(name, type) for name in (anchor.names if anchor and at_home else hit.phrases)]
            chains |= {
                chain
                for name in names
                for word in name
                for chain, its_type, other in self._names.get(word, ())
                if its_type is type and _alike(name, other, type, loosely=at_home, by_name=anchor is None)
            }
        for chain in chains - self._profiles.keys():
            self._profiles[chain] = profile(self._doc, chain)
        return [self._profiles[chain] for chain in sorted(chains)]


def _alike(name: Name, other: Name, type: Type, *, loosely: bool, by_name: bool) -> bool:
    """Across documents, organisations need the same name, and people a full one."""
    if type is Type.PERSON and (len(other) > 1 and (len(name) > 1 or by_name)):
        loosely = True
    return compatible(name, other, type) if loosely else name == other
