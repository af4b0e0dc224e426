"""Coreference between a mention and the other name that the text gives it: "X, better known as Y", "X (XYZ)"."""

import re
from collections import Counter

from kbp.pipeline.annotate.fine_types import Draft
from kbp.pipeline.annotate.name_chains import MISTAKABLE, merge
from kbp.records import AGENTS, Type

_CUE = re.compile(
    r"""(?:^|\ )(?:
        (?:known|referred\ to|trad(?:es|ed|ing)|doing\ business|perform(?:s|ed|ing)|record(?:s|ed|ing)|credited|styled)
            (?:\ \w+ly|\ online|\ to(?:\ \w+){1,3})?\ as
        | (?:by|under)\ \w+(?:\ \w+)?\ (?:name|nickname|alias|pseudonym|acronym|initials|handle)(?:\ of)?
        | (?:goes|went)\ by | call(?:s|ed)\ (?:him|her|it)self | nom\ de\ (?:guerre|plume)
        | (?:real|birth|full|stage|pen|maiden|legal)\ name(?:\ is|\ was|\ ,)? | changed\ \w+\ name\ to
        | ^[,(]\ born | ^was\ born | n[ée]e? | alias | aka | a\.k\.a\. | ^[,(]\ formerly
        | renamed | nicknamed | rebranded\ as | abbreviated(?:\ as|\ to)?
    )(?:\ simply)?(?:\ the)?(?:\ ["'])?$""",
    re.VERBOSE,
)
_TRANSLATION = re.compile(r"\( (?:[A-Z]\w+ ){1,2}:")
_SOMETHING_ELSE = re.compile(r"(?!is |was |became )\w+ an? ")  # "Varga joined a band known as ..."
_FARTHEST = 12  # Tokens between the two names.


def chain_aliases(drafts: list[Draft], words: list[str]) -> None:
    sizes = Counter(draft.chain for draft in drafts)
    bearer = None
    for draft in drafts:
        near = bearer and bearer.sentence == draft.sentence and draft.first - bearer.last <= _FARTHEST
        if bearer and near and draft.kind == "name" and draft.type in MISTAKABLE and draft.chain != bearer.chain:
            gap = " ".join(words[bearer.last : draft.first])
            defined = gap == "or" and words[draft.last : draft.last + 1] in (["("], ["is"], ["was"])
            opening = bearer is drafts[0] and (defined or _TRANSLATION.fullmatch(gap))
            announced = opening or (_CUE.search(gap) and not _SOMETHING_ELSE.match(gap))
            if _is_acronym(draft, bearer, gap, words) or (
                announced and (draft.type is bearer.type or sizes[draft.chain] == 1)
            ):
                merge(drafts, draft.chain, bearer)
        if draft.type in AGENTS:
            bearer = draft


def _is_acronym(draft: Draft, bearer: Draft, gap: str, words: list[str]) -> bool:
    """Any capitals in brackets will do, since an acronym often stands for the name in another language."""
    name = "".join(words[draft.first : draft.last])
    capitals = sum(map(str.isupper, name)) > len(name) / 2
    closed = words[draft.last : draft.last + 1] in ([")"], [","], [";"], ["."])
    return bearer.type is Type.ORGANIZATION and gap in ("(", ", or") and capitals and closed
