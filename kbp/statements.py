"""Facts as users receive them: each with its sentences, read from its subject's side."""

from dataclasses import dataclass
from typing import Self

from kbp.records import Argument, Fact, RelationMention, Span, Type


@dataclass(frozen=True, slots=True)
class Evidence:
    """A sentence, and the mentions of a statement's subject and filler. All offsets count from the document's start.

    The subject lies outside the sentence when the document is about it, and the sentence leaves it unsaid.
    """

    doc_id: str
    sentence: str
    start: int
    subject: tuple[int, int]
    filler: tuple[int, int]
    reason: str | None  # The pattern or the inference behind it, if the model was not alone.

    @classmethod
    def of(cls, doc_id: str, sentence: Span, subject: Span, filler: Span, reason: str | None) -> Self:
        return cls(
            doc_id, sentence.text, sentence.start, (subject.start, subject.end), (filler.start, filler.end), reason
        )


@dataclass(frozen=True, slots=True)
class Statement:
    subject: str
    slot: str
    filler: str
    filler_type: Type
    confidence: float
    evidence: tuple[Evidence, ...]  # The best first.
    next: tuple["Statement", ...] = ()  # The second hop: what was found of the filler.

    @classmethod
    def of(cls, fact: Fact, own_chains: set[tuple[str, int]]) -> Self:
        """`own_chains` are the passages and chains of the fact's subject."""
        evidence = tuple(
            Evidence.of(m.doc_id, m.sentence, *sides(m, fact, own_chains), m.rule or m.pattern) for m in fact.evidence
        )
        return cls(fact.subject, fact.slot, fact.filler, fact.filler_type, fact.confidence, evidence)

    def __str__(self) -> str:
        return f"{self.subject} | {self.slot} | {self.filler}"


def sides(mention: RelationMention, fact: Fact, own_chains: set[tuple[str, int]]) -> tuple[Argument, Argument]:
    """The mention's arguments as the fact's subject and filler, since a slot may read its relation in reverse."""
    first, second = mention.subject, mention.filler
    if first.chain == second.chain:  # Two names of one entity.
        return (second, first) if first.one_line == fact.filler else (first, second)
    return (first, second) if (mention.passage_id, first.chain) in own_chains else (second, first)
