"""A relation, restated for every word of its sentence that stands for one of its arguments."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from kbp.records import AGENTS, AnnotatedDocument, Argument, Mention, RelationMention, Type

_RELATIVE_PRONOUNS = {
    **dict.fromkeys(["who", "whom", "whose"], Type.PERSON),
    **dict.fromkeys(["which", "that", "where"], Type.ORGANIZATION),
}
_ADJOINS = re.compile(r"(?:\( [^()]*\) )?(?:, )?(?:(?:with|by|to|of|for|from|at|in) )?")
_DEFINES = re.compile(r"(?:[^()]{0,30}\( [^()]*\) )?(?:, )?(?:is|was) (?:an?|the|one) ")


def with_coreferents(doc: AnnotatedDocument, mentions: Sequence[RelationMention]) -> Iterator[RelationMention]:
    """Each relation once for every pair of mentions, in its sentence, of its two entities."""
    relatives: dict[int, list[Mention]] = defaultdict(list)
    for pronoun in _relative_pronouns(doc) if mentions else ():
        relatives[pronoun.chain].append(pronoun)

    def coreferents(argument: Argument, mention: RelationMention) -> list[Argument]:
        if mention.relation == "alias" or argument.type not in AGENTS:
            return [argument]
        start, end = mention.sentence.start, mention.sentence.end
        members = [*doc.chains[argument.chain], *relatives[argument.chain]]
        return [doc.argument(m) for m in members if start <= doc.starts[m.first] < end] or [argument]

    seen = set()
    for mention in sorted(mentions, key=lambda mention: (mention.sentence.start, -mention.confidence)):
        for subject in coreferents(mention.subject, mention):
            for filler in coreferents(mention.filler, mention):
                if (key := (mention.slot, subject.start, filler.start)) not in seen:
                    seen.add(key)
                    yield mention.model_copy(update={"subject": subject, "filler": filler})


def _relative_pronouns(doc: AnnotatedDocument) -> Iterator[Mention]:
    """Each stands for the name just before it, or else for the one that the sentence defines: "Varga is a poet who"."""
    sentences = defaultdict(list)
    for mention in doc.mentions:
        sentences[mention.sentence].append(mention)
    for sentence, mentions in sentences.items():
        for i in range(*doc.sentences[sentence]):
            if (type := _RELATIVE_PRONOUNS.get(doc.words[i])) and doc.tags[i].startswith("W"):
                gaps = [(m, " ".join([*doc.words[m.last : i], ""])) for m in mentions if m.last <= i and m.type is type]
                adjoining = [m for m, gap in gaps if _ADJOINS.fullmatch(gap)]
                defined = [m for m, gap in gaps[:1] if _DEFINES.match(gap) and doc.words[i] != "where"]
                for antecedent in (adjoining or defined)[:1]:
                    yield antecedent.model_copy(update={"first": i, "last": i + 1, "kind": "pronoun"})
