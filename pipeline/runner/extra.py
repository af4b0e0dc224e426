"""Corpora that lend evidence but are never cited: the web snippets of Surdeanu et al. (2011)."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

from kbp.corpus.index import Index
from kbp.pipeline.infer.support import EXTRA
from kbp.pipeline.retrieve import TRIGGERS
from kbp.pipeline.runner.workers import Progress
from kbp.records import Hit, Passage
from kbp.settings import Settings

_FOR_EACH_TRIGGER = 10  # The paper takes a search engine's top ten.


@dataclass(frozen=True)
class Extra:
    index: Index

    @classmethod
    def open(cls, settings: Settings, progress: Progress) -> Self | None:
        if not settings.extra_corpus:
            return None
        index = Index.open(
            settings.extra_corpus,
            settings.cache,
            encoding=settings.encoding,
            progress=lambda count: progress("Indexing the extra corpus", count, None),
        )
        return cls(index)

    def search(self, phrases: Sequence[str], relations: Collection[str], *, limit: int) -> list[tuple[str, float]]:
        """The best passages for the name with each trigger word of the relations, or for the name alone."""
        triggers = sorted({word for relation in relations for word in TRIGGERS.get(relation, ())})
        scores: dict[str, float] = {}
        for trigger in triggers or [""]:
            for id, score in self.index.search(phrases, limit=_FOR_EACH_TRIGGER, boost=[trigger]).hits:
                scores[EXTRA + id] = max(score, scores.get(EXTRA + id, 0))
        return sorted(scores.items(), key=lambda hit: (-hit[1], hit[0]))[:limit]

    def widened(self, hit: Hit, relation: str, *, limit: int) -> Hit:
        found = self.search(hit.phrases, [relation], limit=limit)
        return hit.model_copy(update={"passages": hit.passages + found, "total": hit.total + len(found)})

    def passage(self, id: str) -> Passage:
        passage = self.index.passage(id.removeprefix(EXTRA))
        return passage.model_copy(update={"doc_id": EXTRA + passage.doc_id})
