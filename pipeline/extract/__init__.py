"""Stage 5: the relations that sentences state, by the extractors' combined verdict."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from math import prod

from kbp.pipeline.extract.extractor import Extractor
from kbp.records import AnnotatedDocument, Argument, Candidate, Prediction, RelationMention
from kbp.slots import SlotTable

FAINTEST = 0.05  # Weaker mentions could not add up to a fact.


def extract(
    doc: AnnotatedDocument, candidates: Sequence[Candidate], extractors: Sequence[Extractor], slots: SlotTable
) -> list[RelationMention]:
    """A mention is false only if every extractor is wrong about it."""
    verdicts: dict[tuple[int, int, str], list[Prediction]] = defaultdict(list)
    for extractor in extractors:
        for prediction in extractor.predict(doc, candidates):
            verdicts[prediction.candidate.subject, prediction.candidate.filler, prediction.relation].append(prediction)

    @cache
    def argument(index: int) -> Argument:
        return doc.argument(doc.mentions[index])

    mentions = []
    for (i, j, relation), predictions in sorted(verdicts.items()):
        confidence = round(1 - prod(1 - prediction.confidence for prediction in predictions), 3)
        subject, filler = doc.mentions[i], doc.mentions[j]
        forwards = [slot for slot, swapped in slots.stated_by(relation, subject.type, filler.type) if not swapped]
        if confidence >= FAINTEST and forwards:
            first, last = doc.sentences[max(subject.sentence, filler.sentence)]
            attention = next((prediction.attention for prediction in predictions if prediction.attention), [])
            mentions.append(
                RelationMention(
                    doc_id=doc.passage.doc_id,
                    passage_id=doc.passage.id,
                    relation=relation,
                    slot=forwards[0].name,
                    confidence=confidence,
                    subject=argument(i),
                    filler=argument(j),
                    sentence=doc.span(first, last),
                    pattern=next((prediction.pattern for prediction in predictions if prediction.pattern), None),
                    attention=[
                        (doc.starts[k], doc.ends[k], round(w, 2)) for k, w in enumerate(attention, first) if w > 0.03
                    ],
                )
            )
    return mentions
