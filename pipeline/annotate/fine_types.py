"""From any annotator's names to mentions with fine-grained types."""

from dataclasses import dataclass

from kbp.names import ORGANISATION_NOUNS
from kbp.pipeline.annotate.analysis import Analysis
from kbp.pipeline.annotate.lexicon import shipped_lexicon
from kbp.pipeline.annotate.places import STATE_WORDS, is_placed, place_type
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
_PLACES = (Type.COUNTRY, Type.CITY, Type.STATE, Type.LOCATION)
_GROUPS = (Type.NATIONALITY, Type.RELIGION, Type.IDEOLOGY)
_COMMON = (Type.TITLE, Type.RELIGION, Type.IDEOLOGY, Type.CAUSE_OF_DEATH, Type.CHARGE)
_STRAY = frozenset({"the", "'s", ",", "-", "(", ")", '"', "'", ".", "and", "of", "for", "in", "\ufffd"})
_TITLE_MODIFIERS = frozenset({"new", "former", "retired", "then", "ex", "longtime", "veteran", "late", "outgoing"})

Typed = tuple[int, int, Type]


@dataclass(slots=True)
class Draft:
    """A mention whose type and chain are still being decided."""

    first: int
    last: int
    type: Type
    kind: MentionKind = "name"
    sentence: int = 0
    chain: int = -1


def typed_mentions(analysis: Analysis, words: list[str], given: list[Typed]) -> list[Draft]:
    """Mentions that do not overlap, in order. Given ones have first claim, then names, then values and word lists."""
    values = list(find_values(words, analysis.tags))
    listed = [
        (first, last, type)
        for first, last, type in shipped_lexicon().find(words)
        if type is not Type.TITLE or analysis.tags[last - 1].startswith("NN")
    ]
    names = [_refined(first, last, _LABELS[label], words) for first, last, label in analysis.names if label in _LABELS]
    # Of a common phrase that the annotator and a list both know, the longer reading wins: "breach of trust".
    common = sorted([*(name for name in names if name[2] in _COMMON), *listed], key=lambda name: name[0] - name[1])
    names = [name for name in names if name[2] not in _COMMON]
    sentence_of = [i for i, (first, last) in enumerate(analysis.sentences) for _ in range(first, last)]
    # An address with a capital may be a company's name: "Norvik.com".
    certain = [
        (first, last, type)
        for first, last, type in values
        if last - first > 2 or (type is Type.URL and not words[first][0].isupper())
    ]
    # The annotator may miss a name that is also a word, where it opens a sentence: "Herb lived in Darien."
    parts = {
        words[i] for first, last, type in names if type is Type.PERSON and last - first > 1 for i in (first, last - 1)
    }
    openers = [i for i, _ in analysis.sentences if words[i] in parts and analysis.tags[i].startswith("NN")]
    echoes = [(i, i + 1, Type.PERSON) for i in openers]
    taken = bytearray(len(words))
    drafts = []
    for first, last, type in [*given, *certain, *names, *common, *values, *echoes]:
        if first < last and sentence_of[first] == sentence_of[last - 1] and not any(taken[first:last]):
            taken[first:last] = b"\1" * (last - first)
            drafts.append(Draft(first, last, type, sentence=sentence_of[first]))
    return sorted(drafts, key=lambda draft: draft.first)


def _refined(first: int, last: int, type: Type, words: list[str]) -> Typed:
    """Trim a name, which may leave it empty, and correct its type by the lists and the gazetteer."""
    while first < last and (
        words[first] in _STRAY or (type is Type.TITLE and words[first].lower() in _TITLE_MODIFIERS)
    ):
        first += 1
    while first < last and words[last - 1] in _STRAY and (words[last - 1] != ")" or "(" not in words[first:last]):
        last -= 1
    listed = shipped_lexicon().type_of(words[first:last])
    if first == last or (type is Type.TITLE and words[last - 1] in ORGANISATION_NOUNS and not listed):
        return first, first, type
    if type is Type.PERSON and last - first == 1 and _is_honour(first, words):
        return first, first, type
    if listed in _GROUPS and (type in _PLACES or type in _GROUPS or type is Type.MISC):
        return first, last, listed
    if type in _PLACES or (type not in _COMMON and type not in _GROUPS and is_placed(first, last, words)):
        last -= last - first > 1 and words[last - 1] in STATE_WORDS
        return first, last, place_type(first, last, type if type in _PLACES else Type.CITY, words)
    return first, last, type


def _is_honour(i: int, words: list[str]) -> bool:
    """Letters after a name: "Ines Varga, OBE", "Pal Berg, Esq."."""
    letters = words[i].replace(".", "")
    after_name = i > 1 and words[i - 1] == "," and words[i - 2][0].isupper()
    return letters in ("Jr", "Sr", "Esq", "PhD") or (after_name and letters.isupper() and len(letters) < 6)
