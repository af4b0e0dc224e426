"""Train the tagger on all the sets together.

The sets differ in what they label, so each token has a set of allowed tags, and the loss is on their total probability.
"""

import random
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
import typer
from torch import Tensor

from kbp.gazetteer import gazetteer
from kbp.models.batching import batches
from kbp.models.runtime import pad
from kbp.models.tagger import Tagger
from kbp.models.words import Floats, Ints, shipped_words
from kbp.pipeline.annotate.compact import NAME_TAGS, NAME_TYPES, POS_TAGS, decode_names, tagger_inputs, windows
from kbp.pipeline.annotate.lexicon import shipped_lexicon
from kbp.pipeline.annotate.tokens import split_sentences, tokenise, words_of
from kbp.records import Type
from training.data.documents import read_docred, read_dwie, read_redocred
from training.data.labelled import PROPER, Labelled
from training.data.stories import read_stories
from training.data.tokens import read_treebanks, read_wikigold, read_worldwide
from training.recipes.shipping import forward, quantise, train_and_ship

SHARE = {"worldwide": 0.4, "docred": 0.7}  # Of a set's windows, in each epoch.
UNLABELLED = 0.92  # The credit for a type that the set does not label. At 1, such types drift on to ordinary words.


@dataclass
class Window:
    source: str
    words: list[str]
    features: Ints
    allowed: Floats  # (tokens, NAME_TAGS): how much credit each tag gets.
    tags: Ints  # One more than the part of speech, or 0.
    names: dict[tuple[int, int], frozenset[Type]]
    types: frozenset[Type]


def _tags(types: frozenset[Type], *, outside: bool = False, begin: bool = True, inside: bool = True) -> list[bool]:
    return [outside, *(begin and t in types for t in NAME_TYPES), *(inside and t in types for t in NAME_TYPES)]


def _narrowed(types: frozenset[Type], words: list[str]) -> frozenset[Type]:
    """Narrow a coarse label by the word lists. A type that many labels allow would otherwise soak up hard names."""
    if (listed := shipped_lexicon().type_of(words)) in types:
        return frozenset({listed})
    known = types & {place.type for place in gazetteer().places(" ".join(words))}
    unlikely = {*(set(Type) - PROPER), Type.COUNTRY}
    if not words[-1].removesuffix("s").endswith(("an", "ese", "ish", "i", "ic")) or len(words) > 3:
        unlikely.add(Type.NATIONALITY)
    if known:
        return known if Type.COUNTRY in known or Type.STATE not in known else known | (types & {Type.CITY})
    return types - unlikely or types


def make_windows(labelled: Labelled) -> Iterator[Window]:
    starts, ends = tokenise(labelled.text)
    words = words_of(labelled.text, starts, ends)
    if not words:
        return
    allowed = UNLABELLED * np.array([_tags(frozenset(Type) - labelled.types)], np.float32).repeat(len(words), axis=0)
    allowed[:, 0] = 1
    for first, last, type in shipped_lexicon().find(words):
        allowed[first:last, _tags(frozenset({type}) - labelled.types)] = 1
    names = {}
    for mention in sorted(labelled.mentions, key=lambda mention: mention.end - mention.start):
        first, last = bisect_right(ends, mention.start), bisect_left(starts, mention.end)
        if last - first > 1 and words[first] in ("the", "The") and Type.MISC not in mention.types:
            first += 1
        last -= last - first > 1 and words[last - 1] == "'s"
        if first >= last or mention.types.isdisjoint(NAME_TYPES):
            continue
        if mention.anaphor:
            allowed[first:last] = _tags(frozenset({Type.TITLE}), outside=True)
            continue
        types = _narrowed(mention.types, words[first:last])
        allowed[first:last] = _tags(types, begin=False)
        allowed[first] = _tags(types, inside=not types <= labelled.types and Type.TITLE in types)
        names[first, last] = types
    tags = np.array([1 + POS_TAGS.index(tag) if (tag := labelled.tags.get(s)) in POS_TAGS else 0 for s in starts])
    features = shipped_words().encode(words)
    for first, last in windows(split_sentences(labelled.text, words, starts, ends)):
        inside = {(a - first, b - first): types for (a, b), types in names.items() if first <= a < last}
        part = slice(first, last)
        yield Window(labelled.source, words[part], features[part], allowed[part], tags[part], inside, labelled.types)


def _disguised(window: Window, rng: np.random.Generator) -> Ints:
    """Hide some words, names above all, since most names in new text are unknown. Now and then, drop the capitals."""
    careless = rng.random() < 0.015
    features = shipped_words().encode([w.lower() for w in window.words]) if careless else window.features
    hidden = rng.random(len(features))[:, None] < np.where(window.allowed[:, :1] > 0, 0.02, 0.12)
    hidden = hidden & np.array([True, True, False, False, False, False])
    hidden[:, 1:2] |= rng.random((len(features), 1)) < 0.25
    return np.where(hidden, 0, features)


def score_names(tagger: Tagger, held_out: list[Window]) -> dict[str, float]:
    """Exact-span F1 for each source, and the accuracy of the parts of speech."""
    right: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for batch in batches(held_out, lambda window: len(window.words), 4000):
        names, tags = forward(tagger, tagger_inputs([window.features for window in batch]))
        for window, logits, best in zip(batch, names.numpy(), tags.argmax(2).numpy(), strict=True):
            length = len(window.words)
            for first, last, type in decode_names(logits[:length], window.words, [(0, length)]):
                right[window.source] += 2 * (type in window.types and type in window.names.get((first, last), ()))
                total[window.source] += type in window.types
            total[window.source] += sum(not types.isdisjoint(window.types) for types in window.names.values())
            right["parts of speech"] += int((best[:length] + 1 == window.tags).sum())
            total["parts of speech"] += int((window.tags > 0).sum())
    return {source: round(right[source] / count, 3) for source, count in sorted(total.items()) if count}


def main(shared: Path, epochs: int = 14) -> None:
    readers = [read_docred, read_redocred, read_dwie, read_worldwide, read_wikigold, read_treebanks]
    texts = [*read_stories(), *(text for read in readers for text in read(shared / "data"))]
    training = [window for text in texts if not text.held_out for window in make_windows(text)]
    held_out = [window for text in texts if text.held_out for window in make_windows(text)]
    torch.manual_seed(0)
    tagger = Tagger(name_tags=NAME_TAGS, pos_tags=len(POS_TAGS))

    def losses(rng: random.Random) -> Iterator[Tensor]:
        noise = np.random.default_rng(rng.getrandbits(32))
        chosen = [window for window in training if rng.random() < SHARE.get(window.source, 1.0)]
        for batch in batches(chosen, lambda window: len(window.words), 2000, rng):
            names, tags = forward(tagger, tagger_inputs([_disguised(window, noise) for window in batch]))
            allowed = torch.tensor(pad([window.allowed for window in batch]))
            name_loss = names.logsumexp(2) - (names + (allowed + 1e-30).log()).logsumexp(2)
            gold = torch.tensor(pad([window.tags for window in batch])).flatten() - 1
            tag_loss = torch.nn.functional.cross_entropy(tags.flatten(0, 1), gold, ignore_index=-1, reduction="sum")
            yield (name_loss[allowed.sum(2) > 0].sum() + 0.7 * tag_loss) / 2000

    def evaluate() -> float:
        scores = score_names(tagger, held_out)
        print(scores)
        return sum(scores.values()) / len(scores)

    example = tagger_inputs([window.features for window in held_out[:3]])
    train_and_ship("tagger", tagger, losses=losses, evaluate=evaluate, epochs=epochs, example=example, rate=3e-3)
    quantise("tagger")


if __name__ == "__main__":
    typer.run(main)
