"""From any annotator's names to mentions with fine-grained types."""

from dataclasses import dataclass

from kbp.gazetteer import gazetteer
from kbp.pipeline.annotate.analysis import Analysis
from kbp.pipeline.annotate.lexicon import shipped_lexicon
from kbp.pipeline.annotate.values import find_values
from kbp.records import MentionKind, Type

_LABELS: dict[str, Type] = {
    **{type.value: type for type in Type if type not in (Type.DATE, Type.NUMBER, Type.URL)},
    **dict.fromkeys(["EVENT", "LANGUAGE", "LAW", "PRODUCT", "WORK_OF_ART"], Type.MISC),
    "ORG": Type.ORGANIZATION,
    "GPE": Type.CITY,
    "LOC": Type.LOCATION,
    "FAC": Type.LOCATION,
    "NORP": Type.NATIONALITY,
}
_PLACES = (Type.COUNTRY, Type.CITY, Type.STATE, Type.LOCATION)  # In order of preference, where a name is several.
_GROUPS = (Type.NATIONALITY, Type.RELIGION, Type.IDEOLOGY)
_STATE_WORDS = ("state", "province", "prefecture", "canton", "oblast", "governorate")
_STRAY = frozenset({"the", "'s", ",", "-", "(", ")", '"', "'", ".", "and", "of"})


@dataclass(slots=True)
class Draft:
    """A mention whose type and chain are still being decided."""

    first: int
    last: int
    type: Type
    kind: MentionKind = "name"
    sentence: int = 0
    chain: int = -1


def typed_mentions(analysis: Analysis, words: list[str], given: list[tuple[int, int, Type]]) -> list[Draft]:
    """Mentions that do not overlap, in order. Given ones come first, then the annotator's, then values and word lists."""
    values = list(find_values(words, analysis.tags))
    listed = [
        (first, last, type)
        for first, last, type in shipped_lexicon().find(words)
        if type is not Type.TITLE or analysis.tags[last - 1].startswith("NN")
    ]
    names = [_refined(first, last, _LABELS[label], words) for first, last, label in analysis.names if label in _LABELS]
    sentence_of = [i for i, (first, last) in enumerate(analysis.sentences) for _ in range(first, last)]
    certain = [(first, last, type) for first, last, type in values if type is Type.URL or last - first > 2]
    taken = bytearray(len(words))
    drafts = []
    for first, last, type in [*given, *certain, *names, *values, *listed]:
        if first < last and sentence_of[first] == sentence_of[last - 1] and not any(taken[first:last]):
            taken[first:last] = b"\1" * (last - first)
            drafts.append(Draft(first, last, type, sentence=sentence_of[first]))
    return sorted(drafts, key=lambda draft: draft.first)


def _refined(first: int, last: int, type: Type, words: list[str]) -> tuple[int, int, Type]:
    while first < last and words[first] in _STRAY:
        first += 1
    while first < last and words[last - 1] in _STRAY and (words[last - 1] != ")" or "(" not in words[first:last]):
        last -= 1
    if type in _PLACES or type in _GROUPS or type is Type.MISC:
        listed = shipped_lexicon().type_of(words[first:last])
        if listed in _GROUPS:
            return first, last, listed
    return first, last, place_type(first, last, type, words) if type in _PLACES and first < last else type


def place_type(first: int, last: int, guess: Type, words: list[str]) -> Type:
    """Settle a place's kind by the words around it, the gazetteer and the annotator's guess, in that order."""
    before = [word.lower() for word in words[max(0, first - 2) : first]]
    after = words[last].lower() if last < len(words) else ""
    known = {place.type for place in gazetteer().places(" ".join(words[first:last]))}
    if Type.COUNTRY not in known or Type.STATE in known:
        named_state = after in _STATE_WORDS[1:] or words[last - 1].lower() in _STATE_WORDS
        if named_state or (before[1:] == ["of"] and before[0] in _STATE_WORDS):
            return Type.STATE
    if Type.COUNTRY in known and not (guess is Type.STATE and "Georgia" in words[first:last]):
        return Type.COUNTRY
    if guess in known or (guess is Type.CITY and before[1:] != [","] and not _famous_state(words[first:last])):
        return guess
    return next((type for type in _PLACES if type in known), Type.LOCATION if guess is Type.COUNTRY else guess)


def _famous_state(words: list[str]) -> bool:
    """Elsewhere, a province is often named after a town too small for the gazetteer."""
    states = gazetteer().places(" ".join(words), Type.STATE)
    return any(state.country in ("US", "CA", "AU", "DE", "IN", "BR", "CN") for state in states)
