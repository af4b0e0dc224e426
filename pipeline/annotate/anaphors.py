"""Coreference for pronouns and for nominals such as "the company"."""

from collections import Counter, defaultdict

import numpy as np

from kbp.models.runtime import run_network
from kbp.models.words import Floats, Ints, shipped_words
from kbp.pipeline.annotate.analysis import Analysis
from kbp.pipeline.annotate.fine_types import Draft
from kbp.records import Type
from kbp.resources import word_list

GENDERS = {"he": "m", "him": "m", "his": "m", "she": "f", "her": "f"}
FIRST_PERSON = frozenset({"i", "my", "me"})
_PERSONAL = {*GENDERS, *FIRST_PERSON}
_PRONOUNS = {*_PERSONAL, "it", "its", "they", "their", "we", "our"}
_NOUNS = {
    **dict.fromkeys(word_list("organisation_nouns"), Type.ORGANIZATION),
    **dict.fromkeys(["couple", "man", "woman", "defendant", "suspect", "victim", "bride", "groom", "old"], Type.PERSON),
    **dict.fromkeys(["city", "town", "village"], Type.CITY),
    "country": Type.COUNTRY,
    "province": Type.STATE,
    "state": Type.STATE,
}
_ANTECEDENTS = [Type.PERSON, Type.ORGANIZATION, Type.CITY, Type.STATE, Type.COUNTRY, Type.LOCATION, Type.MISC]
_KINDS = ["name", "nominal", "pronoun"]
CONTEXT_WORDS, TRAITS, TRAIT_VALUES = 7, 7, 8


def find_anaphors(drafts: list[Draft], words: list[str], analysis: Analysis) -> list[Draft]:
    """The pronouns and definite nouns that might stand for a named entity, each with a likely type and its own chain."""
    covering = {i: draft for draft in drafts for i in range(draft.first, draft.last)}
    title_ends = {draft.last - 1 for draft in drafts if draft.type is Type.TITLE}
    found = []
    for sentence, (first, last) in enumerate(analysis.sentences):
        for i in range(first, last):
            word = words[i].lower()
            if word in _PRONOUNS and i not in covering:
                type = Type.PERSON if word in _PERSONAL else Type.ORGANIZATION
                found.append(Draft(i, i + 1, type, "pronoun", sentence, len(drafts) + len(found)))
            elif (i in title_ends or (word in _NOUNS and i not in covering)) and _definite(
                i, first, words, analysis.tags
            ):
                type = Type.PERSON if i in title_ends else _NOUNS[word]
                found.append(Draft(i, i + 1, type, "nominal", sentence, len(drafts) + len(found)))
    return found


def _definite(i: int, first: int, words: list[str], tags: list[str]) -> bool:
    if words[i + 1 : i + 2] == ["of"] or "".join(tags[i + 1 : i + 2]).startswith(("NN", "HYPH")):
        return False
    for j in range(i - 1, max(first, i - 7) - 1, -1):
        if words[j].lower() in ("the", "this"):
            return words[j - 1] not in ("is", "was", "as", "became")
        if not tags[j].startswith(("NN", "JJ", "CD", "HYPH", "VBN", "VBG")):
            break
    return False


def resolver_inputs(mentions: list[Draft], titles: list[Draft], words: list[str]) -> tuple[Floats, Ints, Ints, Ints]:
    """Describe each mention by word vectors and small counts. The last array lists the anaphors."""
    rows = [*shipped_words().encode(words)[:, 0].tolist(), 0, 0]
    title_at = {i: title.last - 1 for title in titles for i in (title.last, *range(title.first - 4, title.first))}
    sizes = Counter(mention.chain for mention in mentions)
    leaders: dict[int, Draft] = {}
    chain_titles: dict[int, int] = {}
    for mention in sorted(mentions, key=lambda mention: mention.first - mention.last):
        leaders.setdefault(mention.chain, mention)
        if mention.kind == "name" and (title := title_at.get(mention.first) or title_at.get(mention.last)):
            chain_titles.setdefault(mention.chain, title)
    topic = next((mention.chain for mention in mentions if mention.kind == "name"), None)
    context, traits, places = [], [], []
    seen: Counter[int] = Counter()
    rank: Counter[int] = Counter()
    for m in mentions:
        leader = leaders[m.chain]
        around = (
            leader.first,
            leader.last - 1,
            chain_titles.get(m.chain, -1),
            m.first - 2,
            m.first - 1,
            m.last,
            m.last + 1,
        )
        context.append([rows[max(i, -1)] for i in around])
        counts = (seen[m.chain], sizes[m.chain], rank[m.sentence], m.last - m.first, m.chain == topic)
        traits.append([_ANTECEDENTS.index(m.type), _KINDS.index(m.kind), *counts])
        places.append([m.first, m.sentence, rows[m.first]])
        seen[m.chain] += 1
        rank[m.sentence] += 1
    anaphors = [i for i, mention in enumerate(mentions) if mention.kind != "name"]
    trait_ids = np.minimum(traits, TRAIT_VALUES - 1) + TRAIT_VALUES * np.arange(TRAITS)
    return shipped_words().vectors(np.array(context)), trait_ids, np.array(places), np.array(anaphors, np.int64)


def possible_antecedents(drafts: list[Draft], anaphors: list[Draft]) -> list[Draft]:
    return sorted(
        [*(draft for draft in drafts if draft.type in _ANTECEDENTS), *anaphors], key=lambda draft: draft.first
    )


def resolve(drafts: list[Draft], anaphors: list[Draft], words: list[str]) -> None:
    """Put each anaphor, from left to right, in the chain whose mentions are together its likeliest antecedent."""
    if not anaphors:
        return
    mentions = possible_antecedents(drafts, anaphors)
    titles = [draft for draft in drafts if draft.type is Type.TITLE]
    (logits,) = run_network("resolver", resolver_inputs(mentions, titles, words))
    odds = np.exp(logits - logits.max(1, keepdims=True))
    genders: dict[int, Counter[str]] = defaultdict(Counter)
    for anaphor, row in zip(anaphors, odds, strict=True):
        word = words[anaphor.first].lower()
        gender = GENDERS.get(word)
        votes = {anaphor.chain: 0.0}
        types = {anaphor.chain: anaphor.type}
        for i in np.flatnonzero(row > 0.005).tolist():  # Choosing itself means that it has no antecedent.
            other = mentions[i]
            if other is anaphor or _agrees(anaphor, word, other):
                clashes = gender and genders[other.chain].total() > 2 * genders[other.chain][gender]
                votes[other.chain] = votes.get(other.chain, 0) + row[i] * (0.2 if clashes else 1)
                types[other.chain] = other.type
        anaphor.chain = max(votes, key=votes.__getitem__)
        anaphor.type = types[anaphor.chain]
        if gender:
            genders[anaphor.chain][gender] += 1


def _agrees(anaphor: Draft, word: str, other: Draft) -> bool:
    if word in ("they", "their", "we", "our"):
        return other.type in (Type.PERSON, Type.ORGANIZATION)
    if word in ("it", "its"):
        return other.type is not Type.PERSON
    return other.type is anaphor.type or (anaphor.kind == "nominal" and other.type is Type.ORGANIZATION)
