"""What a network reads of an example: its sentence, or the dependency path between its entities."""

from dataclasses import dataclass

import networkx as nx

from kbp.classifiers.examples import Example
from kbp.errors import InputError

BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}  # TACRED's escapes.


@dataclass(frozen=True)
class Tokens:
    """Parallel channels, of which the first holds the words, and the places of the two entities in them."""

    channels: list[list[str]]
    subject: range
    filler: range


def sentence(example: Example, mask: bool) -> Tokens:
    """Words, parts of speech and entity tags.

    Masking writes `PERSON-SUBJ` and the like over an entity's words. Without it they replace its entity tags instead,
    since the network must still be told which two entities are meant.
    """
    words, entities = [BRACKETS.get(word, word) for word in example.token], list(example.stanford_ner)
    marked = words if mask else entities
    for span, mark in (example.subject, f"{example.subj_type}-SUBJ"), (example.filler, f"{example.obj_type}-OBJ"):
        marked[span.start : span.stop] = [mark] * len(span)
    return Tokens([words, example.stanford_pos, entities], example.subject, example.filler)


def shortest_path(example: Example) -> tuple[list[int], int]:
    """The tokens on the dependency path from the subject to the filler, and the place of the highest among them."""
    heads = [head - 1 for head in example.stanford_head or ()]
    ends = [
        next((i for i in reversed(span) if heads[i] not in span), span[-1])
        for span in (example.subject, example.filler)
    ]
    # Roots hang from the node -1, which joins the trees of a sentence that was parsed in pieces.
    try:
        path = [token for token in nx.shortest_path(nx.Graph(list(enumerate(heads))), *ends) if token >= 0]
    except nx.NetworkXNoPath:
        raise InputError(
            example.file, f"id {example.id!r}: stanford_head has a cycle, so no path joins the entities"
        ) from None
    return path, next((place for place, token in enumerate(path) if heads[token] not in path), 0)


def dependency_path(example: Example, mask: bool) -> Tokens:
    """The path, with dependency labels as a fourth channel. Each entity's range runs on to the common ancestor."""
    if example.stanford_deprel is None:
        raise InputError(
            example.file, f"id {example.id!r} has no stanford_head and stanford_deprel, which sdp-lstm needs"
        )
    path, top = shortest_path(example)
    channels = [*sentence(example, mask).channels, example.stanford_deprel]
    return Tokens([[channel[token] for token in path] for channel in channels], range(top + 1), range(top, len(path)))
