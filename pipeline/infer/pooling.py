"""From the mentions of one slot to its facts: fillers that mean the same are merged, and their evidence is pooled."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

import networkx as nx

from kbp.gazetteer import gazetteer
from kbp.names import Name, acronyms, core, is_parent, shortens
from kbp.records import AGENTS, Argument, RelationMention, Span, Type

_LESSER_RANKS = frozenset({"vice", "deputy", "assistant", "associate", "lieutenant", "under", "attempted", "prime"})
_BY_HEAD_WORD = (Type.TITLE, Type.RELIGION, Type.IDEOLOGY, Type.CAUSE_OF_DEATH, Type.CHARGE)
_RIVALS = 50
_TEMPERING = 0.53  # The power to which the odds are raised, fitted on the development benchmarks.
_SUREST = 0.99


@dataclass(frozen=True)
class Support:
    """A mention, with the argument that fills the slot and the name that it would be given as."""

    mention: RelationMention
    filler: Argument
    name: Span

    @cached_property
    def text(self) -> str:
        return self.filler.value or self.name.one_line

    @cached_property
    def key(self) -> Name:
        type = self.filler.type
        if type is Type.DATE:
            return tuple(part for part in self.text.split("-") if "X" not in part)
        if type in AGENTS:
            return core(self.text, type)
        return gazetteer().canonical(self.text, type)


def same_fillers(supports: Sequence[Support], *, by_chain: bool) -> Iterator[list[Support]]:
    """Group the supports that share a name or a chain. A short form joins the best-supported long one that it fits."""
    graph = nx.Graph()
    best: dict[Name, Support] = {}
    for i, support in enumerate(sorted(supports, key=lambda support: -support.mention.confidence)):
        graph.add_node(i, support=support)
        graph.add_edge(i, support.key)
        if by_chain:
            graph.add_edge(i, (support.mention.passage_id, support.filler.chain))
        best.setdefault(support.key, support)
    by_word = defaultdict(list)
    for key, support in best.items():
        for word in (*key, *(acronyms(key) if by_chain and support.filler.type is Type.ORGANIZATION else ())):
            by_word[word].append(support)
    for key, support in best.items():
        longer = (
            other for word in key[:1] + key[-1:] for other in by_word[word][:_RIVALS] if _abbreviates(support, other)
        )
        if other := next(longer, None):
            graph.add_edge(key, other.key)
    for component in nx.connected_components(graph):
        yield [graph.nodes[i]["support"] for i in sorted(node for node in component if isinstance(node, int))]


def _abbreviates(short: Support, long: Support) -> bool:
    type, size = short.filler.type, len(short.key)
    if (size >= len(long.key) and type not in AGENTS) or short is long or long.filler.type is not type:
        return False
    if type is Type.DATE:
        return short.key in (long.key[:size], long.key[-size:])
    if type in _BY_HEAD_WORD:
        inside = short.key == long.key[-size:] or (short.key == long.key[:size] and type is not Type.TITLE)
        inside = inside or long.key == (*short.key, "officer")
        return inside and _LESSER_RANKS.isdisjoint(long.key[:-size])
    apart = type is Type.PERSON and short.mention.passage_id == long.mention.passage_id  # Coreference has spoken.
    return not apart and not is_parent(short.key, long.key) and shortens(short.key, long.key, type)


def pooled(group: Sequence[Support]) -> float:
    """Each further sentence adds half as much as the one before, since an extractor repeats its mistakes."""
    by_sentence: dict[tuple[str, int], float] = {}
    for support in group:
        by_sentence.setdefault((support.mention.doc_id, support.mention.sentence.start), support.mention.confidence)
    return 1 - float(prod((1 - confidence) ** 0.5**rank for rank, confidence in enumerate(by_sentence.values())))


def calibrated(evidence: float, prior: float) -> float:
    """How often a fact is right, given its pooled evidence and, at hop 1, the calibrated confidence of its parent.

    The extractors know nothing of errors in coreference or linking, so their odds are too long.
    """

    def powered(probability: float, exponent: float) -> float:
        return float(probability**exponent / (probability**exponent + (1 - probability) ** exponent))

    return min(_SUREST, powered(evidence * powered(prior, 1 / _TEMPERING), _TEMPERING))


def fullest(group: Sequence[Support]) -> Support:
    """Of the supports that are nearly the best, the one with the most informative filler."""
    strong = [support for support in group if support.mention.confidence >= 0.6 * group[0].mention.confidence]
    most = 3 if group[0].filler.type is Type.DATE else 2
    return max(strong, key=lambda s: (s.filler.type is not Type.COUNTRY, min(len(s.key), most)))
