"""Finding a name or a value that is known from elsewhere among a passage's mentions."""

from kbp.gazetteer import gazetteer
from kbp.names import Name, core
from kbp.records import AGENTS, AnnotatedDocument, Mention, Type


def value_key(text: str, type: Type) -> Name:
    """One key for the spellings of a value."""
    if type is Type.NUMBER:
        return tuple(text.lower().replace(",", "").split())
    return core(text, type) if type in AGENTS else gazetteer().canonical(text, type)


def same_date(one: str, other: str) -> bool:
    """Whether two dates, as YYYY-MM-DD with X for unknown digits, give the same year and differ in nothing else."""
    if len(one) != len(other) or not one[:4].isdigit() or one[:4] != other[:4]:
        return False
    return all(a == b or "X" in (a, b) for a, b in zip(one, other, strict=True))


def _is_named(doc: AnnotatedDocument, mention: Mention, text: str) -> bool:
    return value_key(doc.name(mention), mention.type) == value_key(text, mention.type)


def mentions_of(doc: AnnotatedDocument, text: str) -> set[Mention]:
    """Every mention, pronouns included, of each chain that has this name; or the mentions of this date."""
    found: set[Mention] = set()
    for mention in doc.mentions:
        if mention.value:
            if mention.value == text or same_date(mention.value, text):
                found.add(mention)
        elif mention not in found and mention.kind != "pronoun" and _is_named(doc, mention, text):
            found.update(doc.chains[mention.chain])
    return found
