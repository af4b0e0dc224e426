"""A corpus's passages, and what has been read from them: each annotated once, and kept in the cache."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial

from kbp.cache import Cache, digest, shipped_versions
from kbp.corpus.index import Index
from kbp.pipeline.infer.support import EXTRA
from kbp.pipeline.runner.extra import Extra
from kbp.pipeline.runner.reader import Mentions, Reader
from kbp.pipeline.runner.workers import Job, Progress, Work, Workers
from kbp.records import AnnotatedDocument, Candidate, Passage, RelationMention


class Annotations(Mapping[str, AnnotatedDocument]):
    """Annotated passages by id, which stay on disk until they are needed."""

    def __init__(self, cache: Cache, keys: dict[str, bytes]) -> None:
        self.cache, self.cache_keys = cache, keys
        self._load = lru_cache(maxsize=200)(lambda id: AnnotatedDocument.model_validate_json(self.json(id)))

    def json(self, passage_id: str) -> bytes:
        return self.cache[self.cache_keys[passage_id]]

    def only(self, passage_ids: Iterable[str]) -> "Annotations":
        return Annotations(self.cache, {id: self.cache_keys[id] for id in passage_ids})

    def __getitem__(self, passage_id: str) -> AnnotatedDocument:
        return self._load(passage_id)

    def __contains__(self, passage_id: object) -> bool:
        return passage_id in self.cache_keys

    def __iter__(self) -> Iterator[str]:
        return iter(self.cache_keys)

    def __len__(self) -> int:
        return len(self.cache_keys)


class Library:
    def __init__(self, index: Index, reader: Reader, progress: Progress, extra: Extra | None = None) -> None:
        self.index, self.reader, self.progress, self.extra = index, reader, progress, extra
        self.cache = Cache(reader.settings.cache)
        self.workers = Workers(reader, self.cache, progress)

    def passage_ids(self) -> list[str]:
        return self.index.passage_ids() + [EXTRA + id for id in (self.extra.index.passage_ids() if self.extra else ())]

    def passage(self, id: str) -> Passage:
        return self.extra.passage(id) if self.extra and id.startswith(EXTRA) else self.index.passage(id)

    def annotations(self, passages: Iterable[Passage]) -> Annotations:
        """A passage that could not be annotated is left out, and is among the workers' failures."""
        versions = shipped_versions()["annotation"], self.reader.annotation_version
        jobs = [Job(digest(*versions, p.model_dump_json()), p.id, partial(tuple, [p])) for p in passages]
        self.workers.complete("Annotating", Reader.annotate, jobs)
        return Annotations(self.cache, {job.passage_id: job.key for job in jobs if job.key in self.cache})

    def mentions(
        self, docs: Annotations, candidates: Mapping[str, Sequence[Candidate] | None]
    ) -> list[RelationMention]:
        """Judge the candidates of each passage; None stands for all of them."""
        jobs = [
            self._job(docs, id, repr(some and [(c.subject, c.filler, c.relations) for c in some]), some)
            for id, some in candidates.items()
        ]
        return list(self._extracted(_extract, jobs))

    def read(self, passages: Iterable[Passage]) -> Iterator[RelationMention]:
        """Every mention that passes the threshold."""
        self.workers.failures.clear()
        docs, threshold = self.annotations(passages), str(self.reader.settings.min_confidence)
        return self._extracted(_confident, [self._job(docs, id, threshold) for id in docs])

    def _job(self, docs: Annotations, id: str, asked: str, *arguments: object) -> Job:
        key = digest(shipped_versions()["extraction"], self.reader.extraction_version, docs.cache_keys[id].hex(), asked)
        return Job(key, id, lambda: (docs.json(id), *arguments))

    def _extracted(self, work: Work, jobs: list[Job]) -> Iterator[RelationMention]:
        self.workers.complete("Extracting", work, jobs)
        for job in jobs:
            if job.key in self.cache:
                yield from Mentions.model_validate_json(self.cache[job.key]).mentions


def _extract(reader: Reader, doc: bytes, candidates: Sequence[Candidate] | None) -> Mentions:
    return reader.extract(AnnotatedDocument.model_validate_json(doc), candidates)


def _confident(reader: Reader, doc: bytes) -> Mentions:
    return reader.confident(AnnotatedDocument.model_validate_json(doc))
