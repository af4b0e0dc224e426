"""Facts as users receive them: each with its sentences, read from its subject's side."""

import html
import re
from dataclasses import dataclass
from typing import Self

from kbp.records import Argument, Fact, RelationMention, Span, Type

# A character reference, or the spaces that mask a tag before punctuation.
_MARKUP = re.compile(r"&#?\w{1,32};|(?<!\s)\s{2,}+(?=[,.;:!?)]|['’]s\b)")


def readable(text: str) -> str:
    """A document's raw text as its author meant it to be seen."""
    return _MARKUP.sub(_shown, text)


def readable_offset(text: str, offset: int) -> int:
    """Where an offset in the raw text lies in `readable(text)`."""
    return offset - sum(len(match[0]) - len(_shown(match)) for match in _MARKUP.finditer(text) if match.end() <= offset)


def _shown(match: re.Match[str]) -> str:
    return html.unescape(match[0].strip())


@dataclass(frozen=True, slots=True)
class Evidence:
    """A sentence, and the mentions of a statement's subject and filler. All offsets count from the document's start.

    The subject lies outside the sentence when the document is about it, and the sentence leaves it unsaid.
    """

    doc_id: str
    sentence: str  # Raw, so that the offsets fit it.
    start: int
    subject: tuple[int, int]
    filler: tuple[int, int]
    pattern: str | None = None  # The pattern that fired.
    rule: str | None = None  # The inference, if the sentence only implies the statement.

    @classmethod
    def of(cls, doc_id: str, sentence: Span, subject: Span, filler: Span, found: RelationMention | None) -> Self:
        spans = (subject.start, subject.end), (filler.start, filler.end)
        return cls(doc_id, sentence.text, sentence.start, *spans, *((found.pattern, found.rule) if found else ()))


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
        evidence = tuple(Evidence.of(m.doc_id, m.sentence, *sides(m, fact, own_chains), m) for m in fact.evidence)
        return cls(
            readable(fact.subject), fact.slot, readable(fact.filler), fact.filler_type, fact.confidence, evidence
        )

    def __str__(self) -> str:
        return f"{self.subject} | {self.slot} | {self.filler}"


def sides(mention: RelationMention, fact: Fact, own_chains: set[tuple[str, int]]) -> tuple[Argument, Argument]:
    """The mention's arguments as the fact's subject and filler, since a slot may read its relation in reverse."""
    first, second = mention.subject, mention.filler
    if first.chain == second.chain:  # Two names of one entity.
        return (second, first) if first.one_line == fact.filler else (first, second)
    return (first, second) if (mention.passage_id, first.chain) in own_chains else (second, first)
