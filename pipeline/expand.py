"""Stage 7: facts become submission lines, and hop-0 fillers become hop-1 queries."""

from collections.abc import Sequence

from kbp.records import Answer, EntryPoint, Fact, Query, RelationMention, Span
from kbp.slots import SlotTable
from kbp.tac.ids import hop1_id

LONGEST_SPAN = 150
MOST_SPANS = 4

Provenance = tuple[str, int, int]


def expand(queries: Sequence[Query], facts: Sequence[Fact], slots: SlotTable) -> list[Query]:
    """A query for each filler of the type that the second slot asks about."""
    next_slots = {(query.id, query.slot): query.next_slot for query in queries}
    children = []
    for fact in facts:
        if fact.query_id and not fact.dropped and (next_slot := next_slots.get((fact.query_id, fact.slot))):
            line = answer(fact, slots)
            if line.filler_type == slots[next_slot].subject_type:
                doc_id, start, end = line.filler_provenance[0]
                id = hop1_id(line.query_id, line.filler, line.filler_provenance)
                entry = EntryPoint(doc_id=doc_id, start=start, end=end)
                children.append(
                    Query(id=id, name=fact.filler, slot=next_slot, entry=entry, hop=1, prior=fact.confidence)
                )
    return children


def answer(fact: Fact, slots: SlotTable) -> Answer:
    doc_id = fact.evidence[0].doc_id
    spans = dict.fromkeys(span for mention in fact.evidence for span in justification(mention))
    return Answer(
        query_id=fact.query_id or fact.entity_id,
        slot=fact.slot,
        filler=fact.filler,
        filler_type=slots[fact.slot].filler_type(fact.filler_type),
        filler_provenance=[(doc_id, fact.filler_span.start, fact.filler_span.end)],
        provenance=list(spans)[:MOST_SPANS],
        confidence=fact.confidence,
    )


def justification(mention: RelationMention) -> list[Provenance]:
    """As much of the sentence as TAC's limit allows around the two arguments, and any name that lies outside it."""
    sentence = mention.sentence
    arguments = [mention.subject, mention.filler]
    spans: list[Span] = [argument for argument in arguments if _within(argument, sentence)]
    inside = sorted(spans, key=lambda span: span.start) or [sentence]
    start, end = inside[0].start, inside[-1].end
    if end - start <= LONGEST_SPAN:
        start = max(sentence.start, min(start - (LONGEST_SPAN - end + start) // 2, sentence.end - LONGEST_SPAN))
        ranges = [(start, min(sentence.end, start + LONGEST_SPAN))]
    else:
        second = min(start + LONGEST_SPAN, inside[-1].start)  # The spans overlap, rather than cut an argument.
        ranges = [(start, start + LONGEST_SPAN), (max(second, end - LONGEST_SPAN), end)]
    names = [a.name for a in arguments if a.name and not _within(a.name, sentence)]
    ranges += [(name.start, min(name.end, name.start + LONGEST_SPAN)) for name in names]
    return [(mention.doc_id, start, end) for start, end in ranges]


def _within(inner: Span, outer: Span) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end
