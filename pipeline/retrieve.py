"""Stage 1: the passages that may speak of a query's entity, by BM25 over its name and its aliases."""

import html
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

from kbp.gazetteer import gazetteer
from kbp.names import core, fold, fold_text, is_vague
from kbp.records import AnnotatedDocument, GivenName, Hit, Mention, Passage, Query, Span, Type
from kbp.resources import word_list
from kbp.slots import Slot

TRIGGERS = {relation: words for relation, *words in map(str.split, word_list("triggers"))}


class Searchable(Protocol):
    def passages_of(self, doc_id: str) -> list[Passage]: ...

    def search(
        self, phrases: Sequence[str], *, limit: int, boost: Sequence[str] = (), beside: Collection[str] | None = None
    ) -> tuple[list[tuple[str, float]], int]: ...


@dataclass(frozen=True)
class Entry:
    """Where a query's entry point is in the corpus. The note says why, if that is not where the query put it."""

    passage: Passage | None = None
    span: Span | None = None
    note: str | None = None


def locate(query: Query, index: Searchable) -> Entry:
    if query.entry is None:
        return Entry()
    doc_id, start, end = query.entry.doc_id, query.entry.start, query.entry.end
    passages = index.passages_of(doc_id)
    if not passages:
        return Entry(note=f"the corpus has no document {doc_id}, so {query.name!r} was sought by name")
    if start is not None and end is not None:
        for passage in passages:
            within = passage.start <= start < end <= passage.start + len(passage.text)
            if within and fold(passage.span(start, end).text) == fold(query.name):
                return Entry(passage, passage.span(start, end))
    name = _spellings(query.name)
    found = [(p, p.span(p.start + m.start(), p.start + m.end())) for p in passages for m in name.finditer(p.text)]
    if not found:
        return Entry(note=f"{query.name!r} was not found in the text of {doc_id}, so it was sought by name")
    passage, span = min(found, key=lambda place: abs(place[1].start - (start or 0)))
    moved = f"{query.name!r} is not at the given offsets of {doc_id}; the mention at {span.start} was used"
    return Entry(passage, span, None if start is None else moved)


def _spellings(name: str) -> re.Pattern[str]:
    """The name in any case and wrapping, with its accents and punctuation as characters or as references."""

    def forms(character: str) -> str:
        if character.isascii() and character.isalnum():
            return character
        plain = f"{character}|{unicodedata.normalize('NFD', character)}" if character.isalnum() else r"[^\w\s]"
        return rf"(?>&#?\w{{2,8}};|{plain})"

    words = unicodedata.normalize("NFC", html.unescape(name)).split()
    return re.compile(r"(?<!\w)" + r"\s+".join("".join(map(forms, word)) for word in words) + r"(?!\w)", re.IGNORECASE)


def mention_at(span: Span, doc: AnnotatedDocument) -> Mention | None:
    """The mention that covers most of the span, if the two are much the same."""

    def agreement(mention: Mention) -> float:
        start, end = doc.starts[mention.first], doc.ends[mention.last - 1]
        return (min(end, span.end) - max(start, span.start)) / (max(end, span.end) - min(start, span.start))

    best = max(doc.mentions, key=agreement, default=None)
    return best if best and agreement(best) >= (0.35 if best.type is Type.PERSON else 0.6) else None


def correction(query: Query, slot: Slot, span: Span, doc: AnnotatedDocument) -> GivenName | None:
    """What the annotator must be told, if it missed the entry point or gave it a type that the slot cannot have."""
    mention = mention_at(span, doc)
    if mention and (mention.type in slot.subject_types or query.hop):
        return None
    types = slot.subject_types
    known = {place.type for place in gazetteer().places(span.text) if slot.subject_type == "GPE"}
    if known:
        types &= {Type.COUNTRY} if Type.COUNTRY in known & types else known  # Niger is a state too.
    wider = known and not gazetteer().is_large_city(span.text)  # Oregon is a state before it is a town.
    return GivenName(name=span.one_line, type=max(types) if wider else min(types)) if types else None


def retrieve(
    query: Query, slot: Slot, entry: Entry, docs: Mapping[str, AnnotatedDocument], index: Searchable, *, limit: int
) -> Hit:
    """`docs` holds the entry point's passage, whose coreference gives the aliases."""
    names, anchor, type, beside = [query.name], None, min(slot.subject_types), None
    if entry.passage and entry.span and (mention := mention_at(entry.span, doc := docs[entry.passage.id])):
        names += map(doc.name, doc.names(mention.chain))
        anchor, type = (entry.passage.id, mention.chain), mention.type
        if all(is_vague(core(name, type), type) for name in names):  # Linking would turn any other passage away.
            beside = doc.names_beside(mention.chain)
    phrases = _phrases(names, type)
    passages, total = index.search(phrases, limit=limit, boost=TRIGGERS.get(slot.relation, ()), beside=beside)
    if entry.passage:  # The rest of a long document may use a short name.
        words = {word for name in names for word in core(name, type)[:1] + core(name, type)[-1:]}
        listed = {id for id, _ in passages}
        rest = [p.id for p in index.passages_of(entry.passage.doc_id) if not words.isdisjoint(_vocabulary(p.text))]
        extra = [(id, 0.0) for id in rest if id not in listed]
        passages, total = passages + extra[:limit], total + len(extra)
    given = entry.passage.given if entry.passage else None
    return Hit(
        query=query, phrases=phrases, anchor=anchor, given=given, passages=passages, total=total, note=entry.note
    )


@lru_cache(maxsize=1024)  # Each filler in a long document becomes a query that looks through all of it.
def _vocabulary(text: str) -> frozenset[str]:
    return frozenset(fold_text(text))


def _phrases(names: list[str], type: Type) -> list[str]:
    """The names that single the entity out: not a bare surname, if there is a full name."""
    cores = [core(name, type) for name in names]
    full = [name for name in cores if len(name) > 1]
    if type is Type.PERSON:
        return sorted({" ".join(form) for name in full or cores for form in (name, name[:1] + name[1:][-1:])})
    acronyms = [core(name, type) for name in names if name.isupper() and len(name) > 2]
    return sorted({" ".join(name) for name in [cores[0], *full, *acronyms] if name})
