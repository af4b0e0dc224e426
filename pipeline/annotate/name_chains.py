"""Coreference between names: surnames, short forms, acronyms and announced aliases."""

import re
from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass, field
from itertools import pairwise

from kbp.gazetteer import gazetteer
from kbp.names import Name, acronyms, compatible, core, fold, is_acronym, shortens
from kbp.pipeline.annotate.fine_types import Draft
from kbp.records import Type
from kbp.resources import word_list

_AGENTS = (Type.PERSON, Type.ORGANIZATION)
_MISTAKABLE = (*_AGENTS, Type.MISC, Type.CITY, Type.LOCATION)
_ORGANISATION_NOUNS = frozenset(word_list("organisation_nouns"))
_RIVALS = 30  # Of the chains that share a word with a name, only this many are compared with it.
_KIN = re.compile(r"\b(?:sons?|daughters?|brothers?|sisters?|father|mother|children|grandson|nephew|uncle|cousin)\b")
_ALIAS_CUE = re.compile(
    r"(?:[,(;]|--)? ?(?:(?:who|which) )?(?:is |was |were |has been )?"
    r"(?:(?:also|better|best|commonly|formerly|previously|originally|later|now|then|often|popularly|widely|more|officially) )*"
    r"(?:(?:known|referred to|trading|doing business) (?:\w+ly |to \w+ )?(?:as|by (?:\w+ ){1,3}?(?:name|nickname|acronym|initials))"
    r"|born|née|nee|alias|aka|a\.k\.a\.|formerly|renamed|nicknamed|abbreviated(?: as| to)?|(?:real|birth|full|stage|pen) name(?: is| was)?)"
    r"(?: simply)?(?: the)?(?: [\"'])?"
)


@dataclass
class _Chain:
    id: int
    type: Type
    names: list[Name] = field(default_factory=list)
    mentions: list[Draft] = field(default_factory=list)


def chain_names(drafts: list[Draft], words: list[str], *, fixed: Container[int] = (), short_forms: bool = True) -> None:
    """Give every mention a chain. A short name takes the type of the long name that it joins, unless it starts at a `fixed` token."""
    chains: dict[tuple[Type, Name], _Chain] = {}
    by_word: dict[str, list[_Chain]] = defaultdict(list)
    texts = [" ".join(words[draft.first : draft.last]) for draft in drafts]
    for i in sorted(range(len(drafts)), key=lambda i: len(core(texts[i], drafts[i].type)) == 1):
        draft, text = drafts[i], texts[i]
        draft.chain = i
        if draft.type not in _MISTAKABLE and not draft.type.entity_type:
            continue
        name = core(text, draft.type) if draft.type in _AGENTS else gazetteer().canonical(text, draft.type)
        rivals = {chain.id: chain for word in name for chain in by_word[word][:_RIVALS]}
        open_to = [
            c for _, c in sorted(rivals.items()) if short_forms and (c.type is draft.type or draft.first not in fixed)
        ]
        chain = _best_chain(draft, text, name, open_to, words)
        chain = chain or chains.setdefault((draft.type, name), _Chain(i, draft.type))
        draft.chain, draft.type = chain.id, chain.type
        chain.mentions.append(draft)
        if name not in chain.names and chain.type in _AGENTS:
            chain.names.append(name)
            for word in {*name, *(acronyms(name) if chain.type is Type.ORGANIZATION else ())}:
                by_word[word].append(chain)


def _best_chain(draft: Draft, text: str, name: Name, chains: list[_Chain], words: list[str]) -> _Chain | None:
    before = " ".join(words[max(0, draft.first - 3) : draft.first])
    if len(name) > 1:
        fits = [chain for chain in chains if chain.type is draft.type and _fits(draft, name, chain)]
    else:
        fits = [chain for chain in chains if _fits_one_word(draft, text, name, chain, before)]
    married = fold(text)[:1] == ("mrs",)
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


def _fits(draft: Draft, name: Name, chain: _Chain) -> bool:
    if name in chain.names:
        return True
    longest = max(chain.names, key=len)
    if chain.type is Type.PERSON:
        return compatible(name, longest, chain.type)
    # An organisation whose whole name begins another's is more likely its parent: a university and its press.
    short, long = sorted((name, longest), key=len)
    is_whole = (
        short[-1] in _ORGANISATION_NOUNS and short == long[: len(short)] and long[len(short)] not in ("of", "for")
    )
    return not is_whole and shortens(short, long, chain.type) and not _beside(draft, chain)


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
        if draft.type not in _MISTAKABLE or placed or real_place or not distinctive or before.endswith(" the"):
            return False
    if chain.type is Type.PERSON:  # In "his son John", John is somebody new.
        return not (_KIN.search(before) and (chain.id < 2 or _beside(draft, chain)))
    return name in chain.names or not _beside(draft, chain)


def _beside(draft: Draft, chain: _Chain) -> bool:
    """Whether the chain is first named in this mention's sentence, where a different name means a different thing."""
    return chain.mentions[0].sentence == draft.sentence


def chain_aliases(drafts: list[Draft], words: list[str]) -> None:
    """Join the chains of a mention and of the name that it announces: "X, better known as Y", "X (XYZ)"."""
    sizes = Counter(draft.chain for draft in drafts)
    for one, other in pairwise(drafts):
        if one.type not in _AGENTS or other.kind != "name" or other.first - one.last > 9 or one.chain == other.chain:
            continue
        gap = " ".join(words[one.last : other.first])
        name = "".join(words[other.first : other.last])
        initials = sum(map(str.isupper, name)) > len(name) / 2 and one.type is Type.ORGANIZATION
        closed = words[other.last : other.last + 1] in ([")"], [","], [";"], ["."])
        acronym = gap in ("(", ", or") and initials and closed and other.type in _MISTAKABLE
        if acronym or (other.type in _MISTAKABLE and one.sentence == other.sentence and _ALIAS_CUE.fullmatch(gap)):
            if other.type is one.type or sizes[other.chain] == 1 or acronym:
                merge(drafts, other.chain, one)


def merge(drafts: list[Draft], chain: int, into: Draft) -> None:
    for draft in drafts:
        if draft.chain == chain:
            draft.chain, draft.type = into.chain, into.type
