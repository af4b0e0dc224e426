"""The features of logistic regression, in the families that section 4.1 names."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import tantivy

from kbp.classifiers.examples import Example
from kbp.classifiers.tokens import Tokens, sentence, shortest_path

_STEMMER = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.raw()).filter(tantivy.Filter.stemmer("english")).build()


@lru_cache(100_000)
def _stem(word: str) -> str:
    """TACRED has no lemmas, so stems stand in for them."""
    return "".join(_STEMMER.analyze(word.lower()))


def _ngrams(family: str, items: Sequence[str], longest: int) -> Iterator[str]:
    for size in range(1, longest + 1):
        for start in range(len(items) - size + 1):
            yield f"{family}={' '.join(items[start : start + size])}"


def _surface(example: Example, stems: list[str]) -> Iterator[str]:
    first, second = sorted((example.subject, example.filler), key=lambda span: span.start)
    order = "SO" if first == example.subject else "OS"
    between = slice(first.stop, second.start)
    yield f"types={order} {example.subj_type} {example.obj_type}"
    yield f"distance={order} {len(stems[between]).bit_length()}"
    yield f"phrase={order} {' '.join(stems[between])}"
    yield f"tags={order} {' '.join(example.stanford_pos[between])}"
    yield from _ngrams(f"words {order}", stems[first.stop - 1 : second.start + 1], 3)
    yield from _ngrams(f"pos {order}", example.stanford_pos[between], 2)
    yield from _ngrams(f"ner {order}", example.stanford_ner[between], 2)
    for role, span in ("subject", example.subject), ("filler", example.filler):
        yield f"position {role}={span.start.bit_length()}"
        yield from _ngrams(role, stems[span.start : span.stop], 1)
        yield from _ngrams(f"before {role}", stems[max(0, span.start - 2) : span.start], 2)
        yield from _ngrams(f"after {role}", stems[span.stop : span.stop + 2], 2)


def _syntax(example: Example, stems: list[str], deprels: list[str]) -> Iterator[str]:
    path, top = shortest_path(example)
    steps = ["^" if place == top else "<>"[place > top] + deprels[token] for place, token in enumerate(path)]
    lexical = [f"{step}/{stems[token]}" for step, token in zip(steps, path, strict=True)]
    yield f"path length={len(path)}"
    yield f"path={' '.join(steps)}"
    yield f"typed path={example.subj_type} {' '.join(steps)} {example.obj_type}"
    yield f"lexical path={' '.join(lexical)}"
    yield from _ngrams("path steps", lexical, 2)
    yield from _ngrams("path words", [stems[token] for token in path], 1)


def features(example: Example, mask: bool) -> Tokens:
    """One channel that lists the example's features. Those of the dependency path need a parse."""
    stems = [_stem(word) for word in sentence(example, mask).channels[0]]
    found = list(_surface(example, stems))
    if example.stanford_deprel is not None:
        found += _syntax(example, stems, example.stanford_deprel)
    return Tokens([list(dict.fromkeys(found))], range(0), range(0))
