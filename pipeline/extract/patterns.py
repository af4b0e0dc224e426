"""The pattern matcher, as an extractor."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise

from kbp.patterns import Pattern
from kbp.pipeline.extract.units import Units
from kbp.records import AnnotatedDocument, Candidate, Mention, Prediction


class PatternExtractor:
    version = "patterns"  # The cache's keys already cover the files that they come from.

    def __init__(self, patterns: Sequence[Pattern]) -> None:
        self._surface: dict[tuple[str, bool], list[Pattern]] = defaultdict(list)
        self._dependency: dict[str, list[Pattern]] = defaultdict(list)
        for pattern in sorted(patterns, key=lambda pattern: -pattern.confidence):
            group = (
                self._dependency[pattern.relation]
                if pattern.dependency
                else self._surface[pattern.relation, pattern.subject_first]
            )
            group.append(pattern)

    def predict(self, doc: AnnotatedDocument, candidates: Sequence[Candidate]) -> list[Prediction]:
        if not candidates:
            return []
        units = Units(doc)
        written = [doc.words[first].lower() + " " for first in units.firsts.tolist()]
        for unit, mention in zip(units.of_mention, doc.mentions, strict=True):
            written[unit] = f"{mention.type}:{'_'.join(doc.words[mention.first : mention.last]).lower()} "
        sentences = ["".join(written[first:last]) for first, last in units.sentences]
        offsets = list(accumulate(map(len, written), initial=0))
        extents = [
            (offsets[unit] - start, offsets[unit + 1] - start)
            for unit, mention in zip(units.of_mention, doc.mentions, strict=True)
            for start in [offsets[units.sentences[mention.sentence][0]]]
        ]
        predictions = []
        for candidate in candidates:
            i, j = candidate.subject, candidate.filler
            subject, filler = doc.mentions[i], doc.mentions[j]
            if subject.sentence != filler.sentence:
                continue
            text, first, second = sentences[subject.sentence], extents[min(i, j)], extents[max(i, j)]
            paths = _paths(doc, subject, filler) if doc.heads else None
            for relation in candidate.relations:
                fired = [p for p in self._surface.get((relation, i < j), ()) if p.matches(text, first, second)]
                if paths:
                    fired += [p for p in self._dependency.get(relation, ()) if p.matches_path(paths[p.subject_first])]
                if fired:
                    best = max(fired, key=lambda pattern: pattern.confidence)
                    predictions.append(
                        Prediction(
                            candidate=candidate, relation=relation, confidence=best.confidence, pattern=best.source
                        )
                    )
        return predictions


def _paths(doc: AnnotatedDocument, subject: Mention, filler: Mention) -> dict[bool, str] | None:
    """The path from the subject (True) and from the filler (False): `<nsubj married >obj `. Negation voids it."""
    import networkx as nx  # Slow to import, and the default annotator gives no parse.

    heads, deprels = doc.heads or [], doc.deprels or []
    tokens = range(*doc.sentences[subject.sentence])
    tree = nx.Graph((token, heads[token]) for token in tokens if heads[token] >= 0)
    ends = [
        next((t for t in range(m.first, m.last) if not m.first <= heads[t] < m.last), m.first)
        for m in (subject, filler)
    ]
    try:
        path = nx.shortest_path(tree, *ends)
    except (nx.NodeNotFound, nx.NetworkXNoPath):
        return None
    if any(heads[token] in path and re.fullmatch(r"not|never|.*n't", doc.words[token].lower()) for token in tokens):
        return None

    def written(steps: list[int]) -> str:
        edges = [f"<{deprels[a]} " if heads[a] == b else f">{deprels[b]} " for a, b in pairwise(steps)]
        return (
            "".join(edge + doc.words[token].lower() + " " for edge, token in zip(edges, steps[1:-1], strict=False))
            + edges[-1]
        )

    return {True: written(path), False: written(path[::-1])}
