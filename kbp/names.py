"""When two names can be one entity's."""

import html
import re
import unicodedata
from functools import cache, lru_cache

from nicknames import NickNamer

from kbp.records import Type
from kbp.resources import word_list

Name = tuple[str, ...]

GENDERS = {"he": "m", "him": "m", "his": "m", "himself": "m", "she": "f", "her": "f", "herself": "f"}

ORGANISATION_NOUNS = frozenset(word_list("organisation_nouns"))
SHARED_NAMES = 3  # Two passages that use a vague name mean one entity if they have this many other names in common.

_OF_ANY_STATE = frozenset("army navy senate house parliament assembly court government police".split())
_HONORIFICS = frozenset(word_list("honorifics"))
_LEGAL_FORMS = frozenset(word_list("legal_forms"))
_SMALL_WORDS = frozenset({"of", "the", "and", "for", "in", "on", "de", "s"})
_SILENT = re.compile("[.\u00ad\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")
_GENERATION = re.compile(r"jr|sr|junior|senior|(?=..|i|v)x{0,2}(?:ix|iv|v?i{0,3})")


def fold_text(text: str) -> list[str]:
    """The words, without case, accents or punctuation."""
    decomposed = unicodedata.normalize("NFKD", html.unescape(text)).casefold().replace("&", " and ")
    return _WORD.findall(_SILENT.sub("", decomposed))


@lru_cache(maxsize=200_000)
def fold(name: str) -> Name:
    """A name's folded words, without a leading "the"."""
    words = fold_text(name)
    return tuple(words[1:] if len(words) > 1 and words[0] == "the" else words)


@lru_cache(maxsize=200_000)
def core(name: str, type: Type) -> Name:
    """The folded name, without a person's honorifics or a company's legal form."""
    words = fold(name)
    while len(words) > 1 and type is Type.PERSON and words[0] in _HONORIFICS:
        words = words[1:]
    while len(words) > 1 and type is Type.ORGANIZATION and words[-1] in (*_LEGAL_FORMS, "and"):
        words = words[:-1]
    return words


def is_vague(name: Name, type: Type) -> bool:
    """Whether a core name is shared by very many: "John", "the Senate"."""
    generic = not (ORGANISATION_NOUNS.isdisjoint(name) and _OF_ANY_STATE.isdisjoint(name))
    return len(name) == 1 and (type is Type.PERSON or (type is Type.ORGANIZATION and generic))


def is_parent(short: Name, long: Name) -> bool:
    """An organisation whose whole name begins another's is more likely its parent: a university and its press."""
    begins = len(short) < len(long) and short == long[: len(short)]
    return begins and short[-1] in ORGANISATION_NOUNS and long[len(short)] not in ("of", "for")


def shortens(short: Name, long: Name, type: Type) -> bool:
    """Whether the first core name may be the second, or a short form of it."""
    if short == long:
        return True
    if not short or not long:
        return False
    if type is Type.PERSON:
        return _shortens_person(short, long)
    return type is Type.ORGANIZATION and (is_acronym(short, long) or _shortens_organisation(short, long))


def compatible(one: Name, other: Name, type: Type) -> bool:
    return shortens(one, other, type) or shortens(other, one, type)


def is_acronym(short: Name, long: Name) -> bool:
    return len(short) == 1 and len(long) > 1 and short[0] in acronyms(long)


def acronyms(name: Name) -> set[str]:
    return {"".join(word[0] for word in name), "".join(word[0] for word in name if word not in _SMALL_WORDS)}


def _shortens_person(short: Name, long: Name) -> bool:
    if len(short) == 1:
        return short[0] in long
    if len(short) > len(long) or _generation(short) != _generation(long):
        return False
    rest = iter(long)
    return short[-1] in long and all(any(_same_given_name(word, other) for other in rest) for word in short)


def _generation(name: Name) -> str | None:
    return next(
        (word for word in name[1:] if _GENERATION.fullmatch(word) and (len(word) > 1 or word == name[-1])), None
    )


def _same_given_name(one: str, other: str) -> bool:
    return one == other or one == other[0] or other == one[0] or other in _nicknamer().canonicals_of(one)


@cache
def _nicknamer() -> NickNamer:
    return NickNamer()


def _shortens_organisation(short: Name, long: Name) -> bool:
    """The start or the end of the name, or the members' name: "Social Democrats" for "Social Democratic Party"."""
    size = len(short)
    if size > len(long):
        return False
    stem = short[-1].removesuffix("s")
    starts = short[:-1] == long[: size - 1] and len(stem) > 5 and long[size - 1].startswith(stem)
    return starts or short == long[:size] or (short == long[-size:] and long[-size - 1] not in _SMALL_WORDS)
