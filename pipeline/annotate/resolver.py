"""Choosing each anaphor's antecedent with the coreference network."""

import re
from collections import Counter, defaultdict

import numpy as np

from kbp.models.runtime import run_network
from kbp.models.words import Floats, Ints, shipped_words
from kbp.names import GENDERS, ORGANISATION_NOUNS
from kbp.pipeline.annotate.anaphors import agrees
from kbp.pipeline.annotate.fine_types import Draft
from kbp.records import Type

CONTEXT_WORDS, TRAITS, TRAIT_VALUES = 7, 11, 10
_ANTECEDENTS = [Type.PERSON, Type.ORGANIZATION, Type.CITY, Type.STATE, Type.COUNTRY, Type.LOCATION, Type.MISC]
_KINDS = ["name", "nominal", "pronoun"]
_FINITE = ("VBD", "VBZ", "VBP", "MD")
_TAG_CLASSES = {
    tag: i
    for i, tags in enumerate(
        [_FINITE, ("IN", "TO"), (",",), ("POS",), ("DT",), ("CC",), (".",), ("NN", "NNP", "NNS")], 1
    )
    for tag in tags
}
# In "his son, Dr. Berg", the pronoun is not Berg.
_RELATIVE = re.compile(r"(?:[a-z]+ )?(?:son|daughter|wife|husband|father|mother|brother|sister) (?:, )?(?:\w{2,4}\. )?")
_UNRESOLVED = 0.5  # The network is too ready to find no antecedent, since the labels leave some anaphors out.


def possible_antecedents(drafts: list[Draft], anaphors: list[Draft]) -> list[Draft]:
    names = [draft for draft in drafts if draft.type in _ANTECEDENTS]
    return sorted([*names, *anaphors], key=lambda draft: draft.first)


def _descriptors(drafts: list[Draft], words: list[str]) -> dict[int, int]:
    """For each chain, the word that says what it is: a person's title, or the "bank" in or near a company's name."""
    titles = {i: d.last - 1 for d in drafts if d.type is Type.TITLE for i in (d.last, *range(d.first - 4, d.first))}
    found: dict[int, int] = {}
    for draft in drafts:
        first, last = draft.first, draft.last
        word = titles.get(first) or titles.get(last)
        if draft.type is Type.ORGANIZATION:
            described = words[last : last + 1] in ([","], ["is"], ["was"]) and words[last + 1 : last + 2] != ["which"]
            near = [
                *range(last - 1, max(first - 2, -1), -1),
                *range(last, min(len(words), last + (9 if described else 1))),
            ]
            word = next((i for i in near if words[i].lower() in ORGANISATION_NOUNS), None)
        if word is not None:
            found.setdefault(draft.chain, word)
    return found


def resolver_inputs(
    mentions: list[Draft], drafts: list[Draft], words: list[str], tags: list[str]
) -> tuple[Floats, Ints, Ints, Ints]:
    """Describe each mention by word vectors, by small counts and by its place. The last array lists the anaphors."""
    rows = [*shipped_words().encode(words)[:, 0].tolist(), 0, 0]
    tags = [*tags, "."]
    descriptors = _descriptors(drafts, words)
    sizes = Counter(mention.chain for mention in mentions)
    leaders = {m.chain: m for m in sorted(mentions, key=lambda m: (m.last - m.first, -m.first))}
    topic = next((m.chain for m in mentions if m.kind == "name" and m.type in _ANTECEDENTS[:2]), None)
    verbs = np.cumsum([tag in _FINITE for tag in tags]).tolist()
    context, traits, places = [], [], []
    seen: Counter[int] = Counter()
    rank: Counter[tuple[int, Type]] = Counter()
    opening: dict[int, int] = {}
    for m in mentions:
        leader, descriptor = leaders[m.chain], descriptors.get(m.chain, -1) if m.kind == "name" else m.first
        around = (leader.first, leader.last - 1, descriptor, m.first - 2, m.first - 1, m.last, m.last + 1)
        context.append([rows[max(i, -1)] for i in around])
        verbs_before = verbs[m.first] - verbs[opening.setdefault(m.sentence, m.first)]
        counts = (seen[m.chain], sizes[m.chain], rank[m.sentence, m.type], m.last - m.first, verbs_before)
        neighbours = (_TAG_CLASSES.get(tags[i], 0) for i in (m.first - 1, m.last))
        opens = opening[m.sentence] == m.first
        traits.append([_ANTECEDENTS.index(m.type), _KINDS.index(m.kind), *counts, *neighbours, m.chain == topic, opens])
        places.append([m.first, m.sentence, rows[descriptor]])
        seen[m.chain] += 1
        rank[m.sentence, m.type] += 1
    anaphors = [i for i, mention in enumerate(mentions) if mention.kind != "name"]
    trait_ids = np.minimum(traits, TRAIT_VALUES - 1) + TRAIT_VALUES * np.arange(TRAITS)
    return shipped_words().vectors(np.array(context)), trait_ids, np.array(places), np.array(anaphors, np.int64)


def resolve(drafts: list[Draft], anaphors: list[Draft], words: list[str], tags: list[str]) -> None:
    """Put each anaphor, from left to right, in the chain whose mentions are together its likeliest antecedent."""
    if not anaphors:
        return
    mentions = possible_antecedents(drafts, anaphors)
    (logits,) = run_network("resolver", resolver_inputs(mentions, drafts, words, tags))
    odds = np.exp(logits - logits.max(1, keepdims=True))
    genders: dict[int, Counter[str]] = defaultdict(Counter)
    people = {draft.first: draft.chain for draft in drafts if draft.type is Type.PERSON}
    for anaphor, row in zip(anaphors, odds, strict=True):
        relative = _RELATIVE.match(" ".join(words[anaphor.last : anaphor.last + 8]))
        other_person = relative and people.get(anaphor.last + relative[0].count(" "))
        word = words[anaphor.first].lower()
        gender = GENDERS.get(word)
        votes = {anaphor.chain: 0.0}
        types = {anaphor.chain: anaphor.type}
        for i in np.flatnonzero(row > 0.005).tolist():
            other = mentions[i]
            if other is anaphor:  # Which means that it has no antecedent.
                votes[other.chain] += row[i] * _UNRESOLVED
            elif other.chain != other_person and agrees(anaphor, word, other):
                clashes = gender and genders[other.chain].total() > 2 * genders[other.chain][gender]
                votes[other.chain] = votes.get(other.chain, 0) + row[i] * (0.1 if clashes else 1)
                types[other.chain] = other.type
        anaphor.chain = max(votes, key=votes.__getitem__)
        anaphor.type = types[anaphor.chain]
        if gender:
            genders[anaphor.chain][gender] += 1
