"""The assumption of Mintz et al. (2009): a sentence with an entity and one of its known values states that fact."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from kbp.classifiers.examples import NO_RELATION, Example
from kbp.pipeline.distant.known import Known
from kbp.pipeline.distant.pairs import labelled_rows, slot_pairs
from kbp.pipeline.matching import mentions_of
from kbp.records import AnnotatedDocument


def labelled_sentences(doc: AnnotatedDocument, facts: Sequence[Known]) -> Iterator[list[Example]]:
    """The rows of each sentence that mentions the entity of these facts. Any other possible filler is a negative."""
    entity = facts[0].entity
    types = {type for fact in facts for type in fact.slot.subject_types}
    chains = {mention.chain for mention in mentions_of(doc, entity) if mention.type in types}
    if not chains:
        return
    values = {value: mentions_of(doc, value) for value in {fact.value for fact in facts}}
    sentences = defaultdict(list)
    for (subject, filler), slots in slot_pairs(doc, chains).items():
        matched = [fact for fact in facts if filler in values[fact.value]]
        bags = {fact.slot.name: f"{entity} / {fact.value}" for fact in matched if fact.slot in slots}
        # A known value that was tagged with the wrong type is no safe negative.
        if bags or not matched:
            for row in labelled_rows(doc, subject, filler, bags):
                origin = {"entity": entity, "bag": bags.get(row.relation)}
                sentences[subject.sentence].append(row.model_copy(update=origin))
    yield from sentences.values()


def capped(sentences: Sequence[list[Example]], limit: int) -> list[Example]:
    """The rows of so many sentences, first those with a known value."""
    ranked = sorted(sentences, key=lambda rows: all(row.relation == NO_RELATION for row in rows))
    return [row for rows in ranked[:limit] for row in rows]
