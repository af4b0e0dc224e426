"""The records that the stages pass to each other.

    Query -> retrieve -> Hit -> annotate -> AnnotatedDocument -> link -> Entity -> candidates -> Candidate
          -> extract -> RelationMention -> infer -> Fact -> expand -> Query (hop 1)

Every range is half-open. Character offsets count from the start of the raw document.
"""

import datetime
from enum import StrEnum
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


class Passage(Record):
    """A short document, or a run of paragraphs from a long one: the unit of retrieval, annotation and caching."""

    doc_id: str
    start: int = 0
    text: str
    date: datetime.date | None = None
    posts: list[Post] = []

    @property
    def id(self) -> str:
        return f"{self.doc_id}:{self.start}"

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


class Hit(Record):
    """A passage that retrieval found for a name."""

    name: str
    passage_id: str
    score: float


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


class Answer(Record):
    """One line of a submission. Provenance is (document id, start, end)."""

    query_id: str
    slot: str
    filler: str
    filler_type: EntityType | Literal["STRING"]
    filler_provenance: list[tuple[str, int, int]]
    provenance: list[tuple[str, int, int]]
    confidence: float
