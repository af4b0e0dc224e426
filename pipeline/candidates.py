"""Stage 4: pairs of mentions whose types suit a relation."""

from collections.abc import Collection, Iterator, Mapping
from itertools import groupby, permutations

from kbp.records import AGENTS, AnnotatedDocument, Candidate, Mention, Type
from kbp.slots import FAMILY, SlotTable

FARTHEST = 70  # Tokens between two mentions.
_COPULAS = frozenset({"is", "was", "are", "were"})


def topic(doc: AnnotatedDocument) -> int | None:
    """The person or organisation that the passage opens by defining, as an encyclopaedia does."""
    for i, mention in enumerate(doc.mentions[:8]):
        if mention.kind == "name" and (mention.type.entity_type or mention.type in (Type.MISC, Type.LOCATION)):
            for m in doc.mentions[i : i + 3]:  # The name may first stand alone, as a heading.
                words = doc.words[m.last : doc.sentences[m.sentence][1]]
                defined = any(
                    word in _COPULAS and words[j + 1 : j + 2] in (["a"], ["an"], ["the"])
                    for j, word in enumerate(words)
                )
                if m.chain == mention.chain and m.sentence < 2 and defined:
                    return i if mention.type in AGENTS and not doc.passage.start else None
            break
    return None


def find_candidates(
    doc: AnnotatedDocument, slots: SlotTable, wanted: Mapping[int, Collection[str]] | None = None
) -> list[Candidate]:
    """All the passage's candidates or, given the relations wanted of some chains, just those that bear on them."""
    mentions = doc.mentions
    # One family tie implies others, so a question about any needs them all.
    shared = FAMILY if wanted and any(not FAMILY.isdisjoint(relations) for relations in wanted.values()) else ()
    passage_id = doc.passage.id
    candidates = []
    for i, j in _pairs(doc):
        subject, filler = mentions[i], mentions[j]
        relations = slots.relations_between(subject.type, filler.type)
        if relations and wanted is not None:
            asked = {*shared, *wanted.get(subject.chain, ()), *wanted.get(filler.chain, ())}
            relations = [relation for relation in relations if relation in asked]
        if "alias" in relations:
            aliased = _may_be_alias(doc, subject, filler)
            relations = [r for r in relations if (aliased if r == "alias" else subject.chain != filler.chain)]
        elif subject.chain == filler.chain:
            continue
        if relations:
            candidates.append(Candidate(passage_id=passage_id, subject=i, filler=j, relations=relations))
    return candidates


def _may_be_alias(doc: AnnotatedDocument, subject: Mention, filler: Mention) -> bool:
    in_order = subject.sentence == filler.sentence and subject.first < filler.first
    return in_order and filler.kind == "name" and doc.name(subject) != doc.name(filler)


def _pairs(doc: AnnotatedDocument) -> Iterator[tuple[int, int]]:
    mentions = doc.mentions
    subject = topic(doc)
    for _, group in groupby(range(len(mentions)), key=lambda i: mentions[i].sentence):
        indices = [i for i in group if mentions[i].type is not Type.DATE or mentions[i].value]
        yield from (
            (i, j) for i, j in permutations(indices, 2) if abs(mentions[i].first - mentions[j].first) <= FARTHEST
        )
        if subject is not None and all(mentions[i].chain != mentions[subject].chain for i in indices):
            for i in indices:
                if mentions[i].sentence > mentions[subject].sentence:
                    yield from ((subject, i), (i, subject))
