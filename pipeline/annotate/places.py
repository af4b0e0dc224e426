"""Telling a city from a state from a country."""

from kbp.gazetteer import gazetteer
from kbp.records import Type
from kbp.resources import word_list

STATE_WORDS = ("state", "province", "prefecture", "canton", "oblast", "governorate")
_FEATURES = frozenset(word_list("place_nouns"))
# Elsewhere, a province is often named after a town too small for the gazetteer.
_FEDERATIONS = ("US", "CA", "AU", "DE", "IN", "BR", "CN")


def is_placed(first: int, last: int, words: list[str]) -> bool:
    """Whether a name that was taken for something else is a known city, and is used as one: "in Lyon", "LYON --"."""
    before, after = words[first - 1] if first else "", words[last : last + 3]
    used = (before in ("in", "near") and after[:1] != ["'s"]) or (words[first].isupper() and "--" in after)
    return used and bool(gazetteer().places(" ".join(words[first:last]), Type.CITY))


def place_type(first: int, last: int, guess: Type, words: list[str]) -> Type:
    """Settle a place's kind by the words around it, the gazetteer and the annotator's guess, in that order."""
    name = " ".join(words[first:last])
    before = [word.lower() for word in words[max(0, first - 2) : first]]
    after = [word.lower() for word in words[last : last + 2]] or [""]
    places = gazetteer().places(name)
    known = {place.type for place in places}
    if len(known) > 1 and (type := _type_in_address(first, last, words)):
        return type
    federal = any(place.type is Type.STATE and place.country in _FEDERATIONS for place in places)
    if Type.COUNTRY in known and not (federal and guess is Type.STATE):
        return Type.COUNTRY
    # "State" follows many a city's name in "Salem state police", but not at the end of a phrase.
    called_state = after[0] in STATE_WORDS[1:] or (after[0] == "state" and not after[-1].isalpha())
    if called_state or words[last - 1].lower() in STATE_WORDS or (before[1:] == ["of"] and before[0] in STATE_WORDS):
        return Type.STATE
    if Type.LOCATION in known or (not known and any(word.lower() in _FEATURES for word in words[first:last])):
        return Type.LOCATION
    if Type.STATE in known:
        follows_city = before[1:] == [","] and words[first - 2][0].isupper()
        if gazetteer().is_large_city(name):
            return Type.STATE if federal and (follows_city or guess is Type.STATE) else Type.CITY
        return (
            Type.CITY if guess is Type.CITY and not federal and (Type.CITY in known or not follows_city) else Type.STATE
        )
    if Type.CITY in known:
        return Type.CITY
    return Type.LOCATION if guess is Type.COUNTRY else guess


def _type_in_address(first: int, last: int, words: list[str]) -> Type | None:
    """The kind that makes a real address of two names: "Lebanon, Ohio" has a city, and "Tbilisi, Georgia" a country."""
    name = " ".join(words[first:last])
    if words[first - 1 : first] == [","]:
        towns = [" ".join(words[max(0, first - 1 - size) : first - 1]) for size in (1, 2)]
        types = [t for t in (Type.STATE, Type.COUNTRY) if any(_lies_in(town, name, t) for town in towns)]
        return types[0] if len(types) == 1 else None
    if words[last : last + 1] == [","]:
        for end in (last + 2, last + 3):
            listed = words[end : end + 1] in (["and"], ["or"], [","])  # "Washington, Utah and Idaho"
            if not listed and _lies_in(name, " ".join(words[last + 1 : end]), Type.STATE):
                return Type.CITY
    return None


def _lies_in(city: str, outer: str, type: Type) -> bool:
    """Any city of the name will do, since the text gives the two together."""
    cities = gazetteer().places(city, Type.CITY)
    return any(place.surely_contains(inner) for place in gazetteer().places(outer, type) for inner in cities)
