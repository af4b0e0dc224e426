"""What one passage says about who a chain is, and when two such accounts cannot be of one entity."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kbp.gazetteer import gazetteer
from kbp.models.words import shipped_words
from kbp.names import GENDERS, SHARED_NAMES, Name, compatible, core, fold, is_vague
from kbp.records import AnnotatedDocument, EntryPoint, Mention, Type

_NATIONAL = (Type.COUNTRY, Type.NATIONALITY)
_RELATED_TITLES = 0.42  # The cosine between two titles' vectors: "senator" and "politician", but not "chemist".


@dataclass(frozen=True)
class Profile:
    passage_id: str
    chain: int
    type: Type
    names: list[str]  # The most informative first.
    entry: EntryPoint
    traits: dict[str, set[str]]  # Of each, an entity has one value: gender, birth year, the place that contains it.
    titles: set[str]
    company: set[Name]  # The other names of the passage.
    nations: set[str | None]
    mentions: int
    context: list[str]  # The nouns of the sentences that mention it.

    @cached_property
    def cores(self) -> list[Name]:
        return [name_key(name, self.type) for name in self.names]

    @cached_property
    def full_names(self) -> list[Name]:
        return [name for name in self.cores if len(name) > 1]


def name_key(name: str, type: Type) -> Name:
    return gazetteer().canonical(name, type) if type.entity_type == "GPE" else core(name, type)


def profile(doc: AnnotatedDocument, chain: int) -> Profile:
    own, names = doc.chains[chain], doc.names(chain)
    type = own[0].type
    traits: dict[str, set[str]] = defaultdict(set)
    titles: set[str] = set()
    genders = [gender for m in own if (gender := GENDERS.get(doc.words[m.first].lower()))]
    if len(genders) > 1 and len(set(genders)) == 1:
        traits["gender"] = {genders[0]}
    for i, mention in enumerate(doc.mentions):
        if mention.chain == chain:
            near = [m for m in doc.mentions[max(0, i - 2) : i + 7] if m.sentence == mention.sentence]
            for trait, value in _traits(doc, mention, near):
                (titles if trait == "title" else traits[trait]).add(value)
    sentences = [doc.sentences[i] for i in sorted({mention.sentence for mention in own})]
    own_words = {word for mention in names for word in doc.words[mention.first : mention.last]}
    first = (names or own)[0]
    return Profile(
        passage_id=doc.passage.id,
        chain=chain,
        type=type,
        names=[doc.span(mention.first, mention.last).one_line for mention in names],
        entry=EntryPoint(doc_id=doc.passage.doc_id, start=doc.starts[first.first], end=doc.ends[first.last - 1]),
        traits=traits,
        titles=titles,
        company=set(map(fold, doc.names_beside(chain))),
        nations={gazetteer().nation(doc.name(m)) for m in doc.mentions if m.type in _NATIONAL} - {None},
        mentions=len(own),
        context=[
            doc.words[i].lower()
            for first_token, last_token in sentences
            for i in range(first_token, last_token)
            if doc.tags[i].startswith("NN") and doc.words[i] not in own_words
        ],
    )


def _traits(doc: AnnotatedDocument, mention: Mention, near: list[Mention]) -> list[tuple[str, str]]:
    found = []
    for other in near:
        between = doc.words[mention.last : other.first] if other.first >= mention.last else None
        adjacent = 0 <= mention.first - other.last <= 1 and mention.kind == "name"
        if mention.type is Type.PERSON:
            described = between is not None and not {"a", "an", "the"}.isdisjoint(between[:2] + between[-3:])
            unbroken = all(m.type is not Type.PERSON for m in near if mention.first < m.first < other.first)
            lifespan = between == ["("] and doc.words[other.last : other.last + 1] != [")"]
            apposed = adjacent and doc.words[other.last : mention.first] in ([], [","])
            if other.type is Type.TITLE and (apposed or (described and unbroken)):
                found.append(("title", doc.words[other.last - 1].lower()))
            elif between and other.value and unbroken and (lifespan or "born" in between[-2:]):
                found += [("born", other.value[:4])] * (other.value[0] != "X")
            elif between and other.type is Type.CITY and unbroken and between[-2:] == ["born", "in"]:
                found.append(("birthplace", " ".join(name_key(doc.name(other), other.type))))
        elif mention.type is Type.ORGANIZATION:
            owns = adjacent and doc.words[other.last] in ("'s", doc.words[mention.first])
            if other.type in _NATIONAL and (owns or between == ["of"]):
                found += [("country", nation) for nation in [gazetteer().nation(doc.name(other))] if nation]
        elif between == [","] and other.type in (Type.STATE, Type.COUNTRY) and mention.type is Type.CITY:
            places = gazetteer().places(doc.name(other), other.type)
            found += [("country", place.country) for place in places]
            found += [("state", place.state) for place in places if place.state]
    return found


def conflict(one: Profile, other: Profile) -> bool:
    """Whether two chains with like names are different entities."""
    if one.entry.doc_id == other.entry.doc_id:
        return False
    if any(values.isdisjoint(other.traits[trait]) for trait, values in one.traits.items() if trait in other.traits):
        return True
    named_in_full = one.full_names and other.full_names
    if named_in_full and not any(compatible(a, b, one.type) for a in one.full_names for b in other.full_names):
        return True
    shared = len(one.company & other.company)
    if any(all(is_vague(name, one.type) for name in chain.cores) for chain in (one, other)):
        return shared < SHARED_NAMES
    if one.type is Type.PERSON:
        if one.titles and other.titles and not shared:
            return not _related(one.titles, other.titles)
        # Two long accounts of one person would have some name or nation in common.
        return not shared and min(one.mentions, other.mentions) > 3 and one.nations.isdisjoint(other.nations)
    if one.type is Type.ORGANIZATION and not shared:
        abroad = one.nations and other.nations and one.nations.isdisjoint(other.nations)
        return not (set(one.full_names) & set(other.full_names) or one.cores[:1] == other.cores[:1]) or bool(abroad)
    return False


def _related(titles: set[str], others: set[str]) -> bool:
    words = shipped_words()
    a, b = (words.vectors(words.encode(sorted(group))[:, 0]) for group in (titles, others))
    cosines = a @ b.T / (np.outer(np.linalg.norm(a, axis=1), np.linalg.norm(b, axis=1)) + 1e-6)
    return not titles.isdisjoint(others) or bool(cosines.max() > _RELATED_TITLES)
