"""CoreNLP's stored output as an annotator and an extractor, so that its triples get the rest of our pipeline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from kbp.pipeline.annotate.analysis import Analysis
from kbp.pipeline.annotate.corenlp_annotator import to_analysis
from kbp.records import AnnotatedDocument, Candidate, Prediction, Type
from kbp.slots import SLOTS
from training.bench.peer_store import Store


class Loss(StrEnum):
    """Why a triple did not become a prediction."""

    NO_MENTION = "no mention"  # We have no mention where one of its arguments is.
    ONE_MENTION = "one mention"  # Both arguments lie in the same mention of ours.
    NO_DATE = "no date"  # The filler, such as "recently", gives no date, so it could only be a wrong answer.
    TYPES = "types"  # No slot holds between the types of the two mentions.


@dataclass
class PeerAnnotator:
    store: Store

    @property
    def version(self) -> str:
        return f"peer {self.store.setup}"

    def analyse(self, text: str) -> Analysis:
        return to_analysis(text, self.store[text])


@dataclass
class PeerExtractor:
    """Needs documents from `PeerAnnotator`, whose tokens the triples count."""

    store: Store

    @property
    def version(self) -> str:
        return f"peer {self.store.setup}"

    def predict(self, doc: AnnotatedDocument, candidates: Sequence[Candidate]) -> list[Prediction]:
        """Our candidates are ignored, so that no triple is lost for want of one."""
        return [outcome for outcome in self.outcomes(doc) if isinstance(outcome, Prediction)]

    def outcomes(self, doc: AnnotatedDocument) -> Iterator[Prediction | Loss]:
        covering = {i: m for m, mention in enumerate(doc.mentions) for i in range(mention.first, mention.last)}

        def mentions(tokens: Any) -> list[int]:
            """Those that overlap an argument, from its last word back, since a phrase mostly ends in its head."""
            places = [doc.sentences[token.sentenceIndex][0] + token.tokenIndex for token in reversed(tokens)]
            return [covering[i] for i in places if i in covering]

        for sentence in self.store[doc.passage.text].sentence:
            for triple in sentence.kbpTriple:
                slot = SLOTS[triple.relation]
                subjects, fillers = mentions(triple.subjectTokens), mentions(triple.objectTokens)
                if slot.direction == "reverse":
                    subjects, fillers = fillers, subjects
                yield _place(doc, subjects, fillers, slot.relation, triple.confidence)


def _place(
    doc: AnnotatedDocument, subjects: list[int], fillers: list[int], relation: str, confidence: float
) -> Prediction | Loss:
    pairs = [(subject, filler) for subject in subjects for filler in fillers if subject != filler]
    for subject, filler in pairs:
        one, other = doc.mentions[subject], doc.mentions[filler]
        if any(not swapped for _, swapped in SLOTS.stated_by(relation, one.type, other.type)):
            if other.type is Type.DATE and not other.value:
                return Loss.NO_DATE
            candidate = Candidate(passage_id=doc.passage.id, subject=subject, filler=filler, relations=[relation])
            return Prediction(candidate=candidate, relation=relation, confidence=confidence)
    return Loss.TYPES if pairs else Loss.ONE_MENTION if subjects and fillers else Loss.NO_MENTION
