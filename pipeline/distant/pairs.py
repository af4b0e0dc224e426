"""The pairs of mentions that become training rows: the same that a trained model is later asked about."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from kbp.classifiers.examples import MAX_TOKENS, NO_RELATION, Example
from kbp.pipeline.candidates import find_candidates
from kbp.pipeline.extract.trained import to_example
from kbp.records import AnnotatedDocument, Mention
from kbp.slots import SLOTS, Slot


def slot_pairs(doc: AnnotatedDocument, chains: Collection[int]) -> dict[tuple[Mention, Mention], set[Slot]]:
    """Each mention of these chains with each other mention of its sentence, and the slots that their types allow."""
    pairs = defaultdict(set)
    for candidate in find_candidates(doc, SLOTS, dict.fromkeys(chains, SLOTS.relations)):
        one, other = doc.mentions[candidate.subject], doc.mentions[candidate.filler]
        if one.sentence == other.sentence and len(range(*doc.sentences[one.sentence])) <= MAX_TOKENS:
            for relation in candidate.relations:
                for slot, swapped in SLOTS.stated_by(relation, one.type, other.type):
                    subject, filler = (other, one) if swapped else (one, other)
                    if subject.chain in chains:
                        pairs[subject, filler].add(slot)
    return pairs


def labelled_rows(
    doc: AnnotatedDocument, subject: Mention, filler: Mention, labels: Collection[str]
) -> Iterator[Example]:
    """A row for each label, since TACRED's format has room for one; or else a negative."""
    row = to_example(doc, subject, filler)
    for label in sorted(labels) or [NO_RELATION]:
        yield row.model_copy(update={"id": f"{row.id}:{label}", "relation": label})
