"""Coreference between names: surnames, short forms and acronyms."""

import re
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, field

from kbp.gazetteer import gazetteer
from kbp.names import Name, acronyms, compatible, core, fold, is_acronym, is_parent, shortens
from kbp.pipeline.annotate.fine_types import Draft
from kbp.records import AGENTS, Type

MISTAKABLE = (*AGENTS, Type.MISC, Type.CITY, Type.LOCATION)
_RIVALS = 30  # Of the chains that share a word with a name, only this many are compared with it.
_COURTESIES = {"Mr": "m", "Mrs": "f", "Ms": "f", "Miss": "f"}
_KIN = re.compile(r"\b(?:sons?|daughters?|brothers?|sisters?|father|mother|children|grandson|nephew|uncle|cousin)\b")


@dataclass
class _Chain:
    id: int
    type: Type
    gender: str | None = None
    names: list[Name] = field(default_factory=list)
    mentions: list[Draft] = field(default_factory=list)


def chain_names(drafts: list[Draft], words: list[str], *, fixed: Container[int] = (), short_forms: bool = True) -> None:
    """Give every mention a chain. A short name takes its long name's type, unless it starts at a `fixed` token."""
    chains: dict[tuple[Type, Name, str | None], _Chain] = {}
    by_word: dict[str, list[_Chain]] = defaultdict(list)
    texts = [" ".join(words[draft.first : draft.last]) for draft in drafts]
    places = defaultdict(list)  # The sentences in which each name is used.
    for draft, text in zip(drafts, texts, strict=True):
        places[fold(text)].append(draft.sentence)
    for i in sorted(range(len(drafts)), key=lambda i: len(core(texts[i], drafts[i].type)) == 1):
        draft, text = drafts[i], texts[i]
        draft.chain = i
        if draft.type not in MISTAKABLE and not draft.type.entity_type:
            continue
        name = core(text, draft.type) if draft.type in AGENTS else gazetteer().canonical(text, draft.type)
        rivals = {chain.id: chain for word in name for chain in by_word[word][:_RIVALS]}
        open_to = [
            c for _, c in sorted(rivals.items()) if short_forms and (c.type is draft.type or draft.first not in fixed)
        ]
        open_to = [chain for chain in open_to if not _distinct_organisation(name, places[fold(text)], chain)]
        gender = _gender(draft, words) if short_forms and draft.type is Type.PERSON else None
        open_to = [chain for chain in open_to if not _spouse(draft, name, gender, chain)]
        chain = _best_chain(draft, text, name, open_to, words)
        chain = chain or chains.setdefault((draft.type, name, gender), _Chain(i, draft.type))
        draft.chain, draft.type, chain.gender = chain.id, chain.type, chain.gender or gender
        chain.mentions.append(draft)
        if name not in chain.names and chain.type in AGENTS:
            chain.names.append(name)
            for word in {*name, *(acronyms(name) if chain.type is Type.ORGANIZATION else ())}:
                by_word[word].append(chain)


def _distinct_organisation(name: Name, sentences: list[int], chain: _Chain) -> bool:
    """A short name is a parent, not a short form, if it is in use before the long name comes, or beside it.

    The first two sentences do not count as before, since a headline and a summary use short forms.
    """
    if chain.type is not Type.ORGANIZATION or name in chain.names or is_acronym(name, chain.names[0]):
        return False
    introduced = chain.mentions[0].sentence
    begins = name == chain.names[0][: len(name)]
    return introduced in sentences or (begins and (1 < sentences[0] < introduced or sentences[0] + 3 < introduced))


def _gender(draft: Draft, words: list[str]) -> str | None:
    """By the title that starts the name or comes before it, unless that is "Mr. and Mrs."."""
    lead = [word.rstrip(".") for word in words[max(0, draft.first - 3) : draft.first + 1]]
    couple = "Mr and Mrs" in " ".join(lead).replace("&", "and")
    return None if couple else next((_COURTESIES[word] for word in lead[-2:] if word in _COURTESIES), None)


def _spouse(draft: Draft, name: Name, gender: str | None, chain: _Chain) -> bool:
    """Mrs. Berg is not Mr. Berg. "Mrs. Pal Berg" may be the name of a Pal Berg, but not of one in her sentence."""
    beside = len(name) > 1 and chain.mentions[-1].sentence == draft.sentence
    return {gender, chain.gender} == {"f", "m"} or (beside and gender == "f" and not chain.gender)


def _best_chain(draft: Draft, text: str, name: Name, chains: list[_Chain], words: list[str]) -> _Chain | None:
    before = " ".join(words[max(0, draft.first - 3) : draft.first])
    if len(name) > 1:
        fits = [chain for chain in chains if chain.type is draft.type and _fits(name, chain)]
    else:
        fits = [chain for chain in chains if _fits_one_word(draft, text, name, chain, before)]
    married = fold(text)[:1] == ("mrs",) or before.endswith(("Mrs", "Mrs."))
    return max(
        fits,
        key=lambda chain: (
            chain.type is draft.type,
            len(name) > 1 and name in chain.names,
            chain.mentions[0].first < draft.first,
            len(name) == 1 and chain.names[0][-1:] == name,
            chain.id if married else len(chain.mentions),
        ),
        default=None,
    )


def _fits(name: Name, chain: _Chain) -> bool:
    if name in chain.names:
        return True
    longest = max(chain.names, key=len)
    if chain.type is Type.PERSON:
        return compatible(name, longest, chain.type)
    short, long = sorted((name, longest), key=len)
    return not is_parent(short, long) and shortens(short, long, chain.type)


def _fits_one_word(draft: Draft, text: str, name: Name, chain: _Chain, before: str) -> bool:
    longest = max(chain.names, key=len)
    if is_acronym(name, longest):
        return chain.type is Type.ORGANIZATION and text.isupper()
    if not shortens(name, longest, chain.type):
        return False
    if chain.type is not draft.type:
        placed = draft.type in (Type.CITY, Type.LOCATION) and before.endswith((" in", " of", " to", " near", " from"))
        real_place = bool(gazetteer().places(text)) and draft.type is not Type.MISC
        distinctive = name == (longest[-1:] if chain.type is Type.PERSON else longest[:1])
        if draft.type not in MISTAKABLE or placed or real_place or not distinctive or before.endswith(" the"):
            return False
    # In "his son John", John is somebody new, unless an earlier sentence named him in full.
    introduced = chain.mentions[0].sentence
    return not (chain.type is Type.PERSON and _KIN.search(before) and introduced in (0, draft.sentence))


def merge(drafts: list[Draft], chain: int, into: Draft) -> None:
    for draft in drafts:
        if draft.chain == chain:
            draft.chain, draft.type = into.chain, into.type
