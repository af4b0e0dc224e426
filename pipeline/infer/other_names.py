"""Alternate names that coreference has found, whether or not one sentence states them."""

import re
from collections.abc import Iterator

from kbp.names import compatible, core, is_acronym
from kbp.records import AnnotatedDocument, Argument, RelationMention, Type

_SLOTS = {Type.PERSON: "per:alternate_names", Type.ORGANIZATION: "org:alternate_names"}
_NICKNAME = re.compile(r'(?<=\s["“])[^"”]+(?=["”]\s)')
_CONFIDENCE = 0.8


def other_names(doc: AnnotatedDocument, chain: int) -> Iterator[RelationMention]:
    """A chain's acronyms, its names that are no short form of its best one, and a nickname in quotes within a name."""
    names = doc.names(chain)
    if not names or (type := names[0].type) not in _SLOTS:
        return
    best = doc.argument(names[0])
    for mention in names:
        argument = doc.argument(mention)
        short, long = sorted((core(name.text, type) for name in (best, argument)), key=len)
        others = [argument] if is_acronym(short, long) or not compatible(short, long, type) else []
        for match in _NICKNAME.finditer(argument.text):
            nickname = doc.passage.span(argument.start + match.start(), argument.start + match.end())
            others.append(Argument(**vars(nickname), type=type, chain=chain, name=nickname))
        for other in others:
            yield RelationMention(
                doc_id=doc.passage.doc_id,
                passage_id=doc.passage.id,
                relation="alias",
                slot=_SLOTS[type],
                confidence=_CONFIDENCE,
                subject=best,
                filler=other,
                sentence=doc.span(*doc.sentences[mention.sentence]),
                rule="both names stand for one entity",
            )
