"""Finding the pronouns, and the nominals such as "the company", that might stand for a named entity."""

from kbp.names import GENDERS, ORGANISATION_NOUNS
from kbp.pipeline.annotate.analysis import Analysis
from kbp.pipeline.annotate.fine_types import Draft
from kbp.records import AGENTS, Type

FIRST_PERSON = frozenset({"i", "my", "me"})
_PERSONAL = {*GENDERS, *FIRST_PERSON}
_PLURAL = {"they", "their", "we", "our"}
_PRONOUNS = {*_PERSONAL, *_PLURAL, "it", "its"}
_NOUNS = {
    **dict.fromkeys(ORGANISATION_NOUNS, Type.ORGANIZATION),
    **dict.fromkeys(["couple", "man", "woman", "defendant", "suspect", "victim", "bride", "groom", "old"], Type.PERSON),
    **dict.fromkeys(["city", "town", "village"], Type.CITY),
    **dict.fromkeys(["province", "state"], Type.STATE),
    "country": Type.COUNTRY,
}


def find_anaphors(drafts: list[Draft], words: list[str], analysis: Analysis) -> list[Draft]:
    """Each has a likely type, and a chain of its own."""
    covering = {i: draft for draft in drafts for i in range(draft.first, draft.last)}
    title_ends = {draft.last - 1 for draft in drafts if draft.type is Type.TITLE}
    agents = {i for i, draft in covering.items() if draft.type in AGENTS}
    found: list[Draft] = []
    for sentence, (first, last) in enumerate(analysis.sentences):
        for i in range(first, last):
            word = words[i].lower()
            if word in _PRONOUNS and i not in covering:
                type = Type.PERSON if word in _PERSONAL else Type.ORGANIZATION
                found.append(Draft(i, i + 1, type, "pronoun", sentence, len(drafts) + len(found)))
            elif i in title_ends or (word in _NOUNS and i not in covering):
                article = _article(i, first, words, analysis.tags)
                if article is not None and not _names_it(article, i, words, agents):
                    type = Type.PERSON if i in title_ends else _NOUNS[word]
                    found.append(Draft(i, i + 1, type, "nominal", sentence, len(drafts) + len(found)))
    return found


def _article(noun: int, first: int, words: list[str], tags: list[str]) -> int | None:
    """Where "the" or "this" opens the phrase that the noun ends."""
    if words[noun + 1 : noun + 2] == ["of"] or "".join(tags[noun + 1 : noun + 2]).startswith(("NN", "HYPH")):
        return None
    for i in range(noun - 1, max(first, noun - 7) - 1, -1):
        if words[i].lower() in ("the", "this"):
            return i
        if not tags[i].startswith(("NN", "JJ", "CD", "HYPH", "VBN", "VBG")):
            break
    return None


def _names_it(article: int, noun: int, words: list[str], agents: set[int]) -> bool:
    """Whether the phrase describes a name beside it: "Varga, the chemist", "the coach, Varga", "is the maker"."""
    before = words[article - 1] if article else ""
    possessive = words[noun + 1 : noun + 2] == ["'s"]
    follows = before in ("is", "was", "as", "became") or (
        words[article].islower() and before == "," and article - 2 in agents
    )
    precedes = noun + 2 in agents and words[noun + 1] in (",", "is", "was")
    return not possessive and (
        precedes or (follows and (before != "," or words[noun + 1 : noun + 2] in ([","], ["."], ["that"], ["who"])))
    )


def agrees(anaphor: Draft, word: str, antecedent: Draft) -> bool:
    if word in _PLURAL:
        return antecedent.type in AGENTS
    if word in ("it", "its"):
        return antecedent.type is not Type.PERSON
    # "The publisher" may be a person or a company.
    return antecedent.type is anaphor.type or (antecedent.type is Type.ORGANIZATION and word in ORGANISATION_NOUNS)
