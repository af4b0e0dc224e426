"""The inference of Surdeanu et al. (2011), section 2.2, and the baseline that it replaced."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from kbp.names import Name
from kbp.pipeline.matching import value_key
from kbp.records import RelationMention


def summed(mentions: Iterable[RelationMention]) -> float:
    """The sum of the probabilities, counting each sentence once. It is no longer a probability."""
    by_sentence: dict[tuple[str, int], float] = {}
    for mention in mentions:
        place = mention.doc_id, mention.sentence.start
        by_sentence[place] = max(mention.confidence, by_sentence.get(place, 0))
    return sum(by_sentence.values())


def single_label(mentions: Sequence[RelationMention]) -> list[RelationMention]:
    """For each pair of an entity and a value, only the mentions of the relation with the highest sum."""
    pairs: dict[frozenset[Name], dict[str, list[RelationMention]]] = defaultdict(lambda: defaultdict(list))
    for mention in mentions:
        names = (value_key(a.value or (a.name or a).text, a.type) for a in (mention.subject, mention.filler))
        pairs[frozenset(names)][mention.relation].append(mention)
    return [mention for by_relation in pairs.values() for mention in max(by_relation.values(), key=summed)]
