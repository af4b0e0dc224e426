"""The records that the stages pass to each other.

    Query -> retrieve -> Hit -> annotate -> AnnotatedDocument -> link -> Entity -> candidates -> Candidate
          -> extract -> RelationMention -> infer -> Fact -> expand -> Query (hop 1)

Every range is half-open. Character offsets count from the start of the raw document.
"""

import datetime
from collections import Counter
from enum import StrEnum
from functools import cached_property
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, model_validator

EntityType = Literal["PER", "ORG", "GPE"]
MentionKind = Literal["name", "nominal", "pronoun"]


class Type(StrEnum):
    """The fine-grained type of a mention."""

    PERSON = "PERSON"
    ORGANIZATION = "ORGANIZATION"
    CITY = "CITY"
    STATE = "STATE"
    COUNTRY = "COUNTRY"
    LOCATION = "LOCATION"  # Any other place.
    NATIONALITY = "NATIONALITY"
    TITLE = "TITLE"
    DATE = "DATE"
    NUMBER = "NUMBER"
    URL = "URL"
    RELIGION = "RELIGION"
    IDEOLOGY = "IDEOLOGY"
    CAUSE_OF_DEATH = "CAUSE_OF_DEATH"
    CHARGE = "CHARGE"
    MISC = "MISC"  # Any other name: a work, a product, an event.

    @property
    def entity_type(self) -> EntityType | None:
        return _ENTITY_TYPES.get(self)


_ENTITY_TYPES: dict[Type, EntityType] = {
    Type.PERSON: "PER",
    Type.ORGANIZATION: "ORG",
    Type.CITY: "GPE",
    Type.STATE: "GPE",
    Type.COUNTRY: "GPE",
}
AGENTS = (Type.PERSON, Type.ORGANIZATION)
_TELLING = (*AGENTS, Type.CITY, Type.MISC, Type.LOCATION)


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Span(Record):
    start: int
    end: int
    text: str

    @model_validator(mode="after")
    def _check_extent(self) -> Self:
        if self.start < 0 or self.end - self.start != len(self.text):
            raise ValueError(f"offsets {self.start} to {self.end} do not fit the text {self.text!r}")
        return self

    @property
    def one_line(self) -> str:
        """The text with each run of white space as one space."""
        return " ".join(self.text.split())

    def bare(self) -> "Span":
        """Without the fields that a subclass adds."""
        return Span(start=self.start, end=self.end, text=self.text)


class Post(Record):
    """One forum post: its author is the "I" of the text, and its date anchors relative dates."""

    start: int
    end: int
    author: Span | None = None
    date: datetime.date | None = None


class Document(Record):
    """A document whose markup and quoted posts are masked with white space, so that offsets never move.

    A blank line or U+2029 ends a paragraph. Character references such as `&amp;` stay as they are.
    """

    id: str
    text: str
    date: datetime.date | None = None
    posts: list[Post] = []


class GivenName(Record):
    """A name whose type a query states."""

    name: str
    type: Type


class Passage(Record):
    """A short document, or a run of paragraphs from a long one: the unit of retrieval, annotation and caching."""

    doc_id: str
    start: int = 0
    text: str
    date: datetime.date | None = None
    posts: list[Post] = []
    given: GivenName | None = None  # Set on a second reading, for a query whose entry point the first one missed.

    @property
    def id(self) -> str:
        return f"{self.doc_id}:{self.start}" + (f":{self.given.type}:{self.given.name}" if self.given else "")

    def span(self, start: int, end: int) -> Span:
        return Span(start=start, end=end, text=self.text[start - self.start : end - self.start])


class EntryPoint(Record):
    """One mention of a query's entity. Queries from before 2012 give the document alone."""

    doc_id: str
    start: int | None = None
    end: int | None = None


class Query(Record):
    """One slot of one entity, and perhaps a second slot to ask of each filler."""

    id: str
    name: str
    slot: str
    next_slot: str | None = None
    entry: EntryPoint | None = None
    hop: int = 0
    prior: float = 1.0  # At hop 1, the confidence of the answer that the query asks about.


class Hit(Record):
    """The passages that retrieval found for a query."""

    query: Query
    phrases: list[str]  # The name and its aliases.
    anchor: tuple[str, int] | None  # The passage and the chain of the entry point.
    given: GivenName | None = None  # What the anchor's passage had to be told.
    passages: list[tuple[str, float]]  # Ids and BM25 scores, the best first.
    total: int  # How many passages match, which is more than are listed if the cap was hit.
    note: str | None = None  # What was wrong with the entry point.


class Mention(Record):
    """Tokens `first` to `last` (exclusive) of a passage. Mentions with the same `chain` corefer."""

    first: int
    last: int
    sentence: int
    type: Type
    kind: MentionKind = "name"
    chain: int
    value: str | None = None  # A date as YYYY-MM-DD, with X for unknown digits.


class AnnotatedDocument(Record):
    """A passage with its tokens, as parallel lists, and its mentions in order of position."""

    passage: Passage
    words: list[str]  # Normalised: references decoded, accents composed, quotes straightened.
    starts: list[int]
    ends: list[int]
    tags: list[str]  # Penn Treebank parts of speech.
    sentences: list[tuple[int, int]]  # Ranges of tokens.
    mentions: list[Mention]
    heads: list[int] | None = None  # The token that governs each token, or -1, if the annotator parses.
    deprels: list[str] | None = None

    def span(self, first: int, last: int) -> Span:
        return self.passage.span(self.starts[first], self.ends[last - 1])

    def name(self, mention: Mention) -> str:
        return " ".join(self.words[mention.first : mention.last])

    @cached_property
    def chains(self) -> dict[int, list[Mention]]:
        chains: dict[int, list[Mention]] = {}
        for mention in self.mentions:
            chains.setdefault(mention.chain, []).append(mention)
        return chains

    def names(self, chain: int) -> list[Mention]:
        """A mention for each of the chain's names, the most informative first: a full name before a short one."""
        named = [mention for mention in self.chains[chain] if mention.kind == "name"]
        counts = Counter(map(self.name, named))
        distinct = {self.name(mention): mention for mention in reversed(named)}
        ranked = sorted(distinct.items(), key=lambda item: (" " not in item[0], -counts[item[0]], item[1].first))
        return [mention for _, mention in ranked]

    def names_beside(self, chain: int) -> set[str]:
        """The other names of the passage that say what it is about. A country or a nationality says too little."""
        return {self.name(m) for m in self.mentions if m.type in _TELLING and m.kind == "name" and m.chain != chain}

    def argument(self, mention: Mention) -> "Argument":
        span = self.span(mention.first, mention.last)
        name: Span | None = span
        if mention.kind != "name" or mention.type in AGENTS:
            name = next((self.span(best.first, best.last) for best in self.names(mention.chain)), None)
        return Argument(**vars(span), type=mention.type, chain=mention.chain, name=name, value=mention.value)


class Entity(Record):
    """One person, organisation or place: its chains across passages, and the query that asks about it, if one does."""

    id: str
    name: str
    type: Type
    names: list[str]
    chains: list[tuple[str, int]]  # Passage ids and chains.
    namesakes: list[tuple[str, EntryPoint]] = []  # A name and a mention of each other entity that was kept apart.
    query: Query | None = None


class Candidate(Record):
    """Two mentions, by their index in the passage, and the relations that might hold from the first to the second.

    They share a sentence, or else one is the passage's topic, which a sentence can speak of without naming it.
    """

    passage_id: str
    subject: int
    filler: int
    relations: list[str]


class Prediction(Record):
    """An extractor's verdict on one relation of one candidate."""

    candidate: Candidate
    relation: str
    confidence: float
    pattern: str | None = None  # The pattern that fired.
    attention: list[float] | None = None  # A weight for each token of the sentence.


class Argument(Span):
    """A mention as the subject or the filler of a relation."""

    type: Type
    chain: int
    name: Span | None  # The fullest name of its chain; None for a pronoun that stands for nobody named.
    value: str | None = None  # A normalised date.


class RelationMention(Record):
    """A relation that one sentence states, under the slot that reads it forwards."""

    doc_id: str
    passage_id: str
    relation: str
    slot: str
    confidence: float
    subject: Argument
    filler: Argument
    sentence: Span
    pattern: str | None = None  # The pattern that fired.
    attention: list[tuple[int, int, float]] = []  # The characters that the LSTM attended to, with their weights.
    rule: str | None = None  # The inference that derived it from other mentions.
    voter: int = 0  # The member of the model that found it, where they vote on facts.


class Fact(Record):
    """A filler of one of an entity's slots, pooled over its mentions."""

    entity_id: str
    query_id: str | None
    subject: str
    slot: str
    filler: str
    filler_type: Type
    filler_span: Span  # In the document of the first piece of evidence.
    confidence: float
    evidence: list[RelationMention]  # The strongest few, the best first.
    dropped: str | None = None  # Why it is no answer.


class Answer(Record):
    """One line of a submission. Provenance is (document id, start, end)."""

    query_id: str
    slot: str
    filler: str
    filler_type: EntityType | Literal["STRING"]
    filler_provenance: list[tuple[str, int, int]]
    provenance: list[tuple[str, int, int]]
    confidence: float
