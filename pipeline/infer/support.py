"""Choosing a fact's supporting document from the main corpus, by the rule of Surdeanu et al. (2011), section 2.2."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from kbp.pipeline.matching import mentions_of
from kbp.records import AnnotatedDocument, Entity, Fact, Mention
from kbp.slots import Slot

EXTRA = "extra,"  # Starts the id of a document that may not be cited. No other id holds a comma.


@dataclass(frozen=True)
class _Place:
    doc: AnnotatedDocument
    entity: Mention
    filler: Mention

    @property
    def gap(self) -> float:
        """The tokens between the two, if they share a sentence."""
        if self.entity.sentence != self.filler.sentence:
            return float("inf")
        return max(self.entity.first, self.filler.first) - min(self.entity.last, self.filler.last)


def closest(
    fact: Fact, slot: Slot, entity: Entity, docs: Mapping[str, AnnotatedDocument], scores: Mapping[str, float]
) -> Fact:
    """Cite the sentence that has entity and filler nearest together. Retrieval scores break ties, or else decide."""
    places = _places(fact, slot, entity.chains, docs)
    place = min(places, key=lambda place: (place.gap, -scores.get(place.doc.passage.id, 0)), default=None)
    if place is None:
        return fact.model_copy(update={"dropped": "no supporting document: the main corpus does not have the filler"})
    doc = place.doc
    subject, filler = doc.argument(place.entity), doc.argument(place.filler)
    name = filler if slot.relation == "alias" else filler.name or filler
    cited = {
        "doc_id": doc.passage.doc_id,
        "passage_id": doc.passage.id,
        "subject": filler if slot.direction == "reverse" else subject,
        "filler": subject if slot.direction == "reverse" else filler,
        "sentence": doc.span(*doc.sentences[place.filler.sentence]),
        "pattern": None,
        "attention": [],
        "rule": "the entity and the filler stand closest here",
    }
    evidence = [fact.evidence[0].model_copy(update=cited)]
    text = filler.value or name.one_line
    return fact.model_copy(update={"filler": text, "filler_span": name.bare(), "evidence": evidence})


def _places(
    fact: Fact, slot: Slot, chains: Sequence[tuple[str, int]], docs: Mapping[str, AnnotatedDocument]
) -> Iterator[_Place]:
    for passage_id, chain in chains:
        if not passage_id.startswith(EXTRA):
            doc = docs[passage_id]
            for filler in sorted(mentions_of(doc, fact.filler), key=lambda mention: mention.first):
                # All the names of a chain match, but an alias is one of them.
                named = slot.relation != "alias" or doc.span(filler.first, filler.last).one_line == fact.filler
                if named and filler.type in slot.filler_types:
                    yield from (_Place(doc, mention, filler) for mention in doc.chains[chain] if mention != filler)


def main_evidence(fact: Fact) -> Fact | None:
    """The fact without its extra evidence, unless its filler was taken from there."""
    if fact.evidence[0].doc_id.startswith(EXTRA):
        return None
    return fact.model_copy(update={"evidence": [m for m in fact.evidence if not m.doc_id.startswith(EXTRA)]})
