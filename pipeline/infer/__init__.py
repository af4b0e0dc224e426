"""Stage 6: an entity's facts, pooled over mentions and checked against each other."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from kbp.names import compatible, core, is_acronym
from kbp.pipeline.infer.constraints import constrain
from kbp.pipeline.infer.implications import implied
from kbp.pipeline.infer.other_names import other_names
from kbp.pipeline.infer.pooling import Support, calibrated, fullest, pooled, same_fillers
from kbp.pipeline.infer.summing import single_label, summed
from kbp.records import AnnotatedDocument, Entity, Fact, RelationMention, Type
from kbp.settings import Settings
from kbp.slots import Slot, SlotTable

MOST_EVIDENCE = 3
LONGEST_FILLER = 150

Evidence = Mapping[tuple[str, int], Sequence[RelationMention]]  # By the passage and chain of either argument.


def infer(
    entities: Sequence[Entity],
    mentions: Sequence[RelationMention],
    docs: Mapping[str, AnnotatedDocument],
    slots: SlotTable,
    settings: Settings,
) -> list[Fact]:
    """The facts, kept and dropped, of the slot that each entity's query asks; with no query, of every slot."""
    by_passage = defaultdict(list)
    for mention in single_label(mentions) if settings.inference == "single-label" else mentions:
        by_passage[mention.passage_id].append(mention)
    evidence = defaultdict(list)
    for passage_id, stated in by_passage.items():
        for mention in [*stated, *(implied(docs[passage_id], stated, slots) if settings.implications else ())]:
            for chain in {mention.subject.chain, mention.filler.chain}:
                evidence[passage_id, chain].append(mention)
    renamed = (
        e for e in entities if settings.implications and (not e.query or slots[e.query.slot].relation == "alias")
    )
    for passage_id, chain in sorted({place for entity in renamed for place in entity.chains}):
        evidence[passage_id, chain] += other_names(docs[passage_id], chain)
    return [fact for entity in entities for fact in _facts(entity, evidence, slots, settings)]


def _facts(entity: Entity, evidence: Evidence, slots: SlotTable, settings: Settings) -> list[Fact]:
    asked = slots[entity.query.slot] if entity.query else None
    needed = asked.needs if asked else set(slots.relations)
    supports: dict[Slot, list[Support]] = defaultdict(list)
    for passage_id, chain in entity.chains:
        for mention in evidence.get((passage_id, chain), ()):
            if mention.relation in needed:
                for slot, support in _supports(mention, chain, slots):
                    supports[slot].append(support)
    facts = [
        _fact(entity, slot, group, settings)
        for slot, found in supports.items()
        for group in same_fillers(found, by_chain=slot.relation != "alias")
    ]
    facts.sort(key=lambda fact: (-fact.confidence, fact.slot, fact.filler))
    facts = constrain(facts, slots, world_knowledge=settings.constraints)
    return [fact for fact in facts if asked is None or fact.slot == asked.name]


def _supports(mention: RelationMention, chain: int, slots: SlotTable) -> Iterator[tuple[Slot, Support]]:
    for slot, swapped in slots.stated_by(mention.relation, mention.subject.type, mention.filler.type):
        subject, filler = (mention.filler, mention.subject) if swapped else (mention.subject, mention.filler)
        # An alias is the name as it stands. Any other filler is given by its fullest name.
        name = filler if slot.relation == "alias" and not filler.text.islower() else filler.name
        if slot.relation == "alias" and filler.chain == chain != subject.chain:
            subject = filler
        if subject.chain == chain and name and len(name.text) <= LONGEST_FILLER:
            yield slot, Support(mention, filler, name)


def _fact(entity: Entity, slot: Slot, group: list[Support], settings: Settings) -> Fact:
    best = fullest(group)
    prior = entity.query.prior if entity.query else 1  # A hop-1 answer is right only if its parent is.
    score = calibrated(pooled(group), prior) if settings.inference == "pooled" else summed(s.mention for s in group)
    confidence = round(score, 3)
    dropped = None
    if _is_itself(entity, slot, best):
        dropped = "self-relation: the filler is the subject"
    elif confidence < settings.min_confidence:
        dropped = f"low confidence: under {settings.min_confidence}"
    sentences: dict[tuple[str, int], RelationMention] = {}
    for mention in (support.mention for support in [best, *group]):
        sentences.setdefault((mention.doc_id, mention.sentence.start), mention)
    return Fact(
        entity_id=entity.id,
        query_id=entity.query.id if entity.query else None,
        subject=entity.name,
        slot=slot.name,
        filler=best.text,
        filler_type=best.filler.type,
        filler_span=best.name.bare(),
        confidence=confidence,
        evidence=list(sentences.values())[:MOST_EVIDENCE],
        dropped=dropped,
    )


def _is_itself(entity: Entity, slot: Slot, support: Support) -> bool:
    if support.filler.type is not entity.type:
        return False
    name = core(entity.name, entity.type)
    if slot.relation == "alias":
        shortened = compatible(name, support.key, entity.type) and min(len(name), len(support.key)) == 1
        acronym = entity.type is Type.ORGANIZATION and (is_acronym(name, support.key) or is_acronym(support.key, name))
        return name == support.key or (shortened and not acronym)
    return (support.mention.passage_id, support.filler.chain) in entity.chains or support.key == name
