"""A corpus's passages, and what has been read from them: each annotated once, and kept in the cache."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial

from kbp.cache import Cache, digest, shipped_versions
from kbp.corpus.index import Index
from kbp.pipeline.runner.reader import Mentions, Reader
from kbp.pipeline.runner.workers import Job, Progress, Workers
from kbp.records import AnnotatedDocument, Candidate, Passage, RelationMention


class Annotations(Mapping[str, AnnotatedDocument]):
    """Annotated passages by id, which stay on disk until they are needed."""

    def __init__(self, cache: Cache, keys: dict[str, bytes]) -> None:
        self.cache, self.cache_keys = cache, keys
        self._load = lru_cache(maxsize=500)(lambda id: AnnotatedDocument.model_validate_json(self.json(id)))

    def json(self, passage_id: str) -> bytes:
        return self.cache[self.cache_keys[passage_id]]

    def __getitem__(self, passage_id: str) -> AnnotatedDocument:
        return self._load(passage_id)

    def __contains__(self, passage_id: object) -> bool:
        return passage_id in self.cache_keys

    def __iter__(self) -> Iterator[str]:
        return iter(self.cache_keys)

    def __len__(self) -> int:
        return len(self.cache_keys)


class Library:
    def __init__(self, index: Index, reader: Reader, progress: Progress) -> None:
        self.index, self.reader = index, reader
        self.cache = Cache(reader.settings.cache)
        self.workers = Workers(reader, self.cache, progress)

    def _annotation_key(self, passage: Passage) -> bytes:
        return digest(shipped_versions()["annotation"], self.reader.annotation_version, passage.model_dump_json())

    def _extraction_key(self, annotation_key: bytes, asked: str) -> bytes:
        return digest(shipped_versions()["extraction"], self.reader.extraction_version, annotation_key.hex(), asked)

    def annotations(self, passages: Iterable[Passage]) -> Annotations:
        """A passage that could not be annotated is left out, and is among the workers' failures."""
        jobs = [Job(self._annotation_key(p), p.id, partial(tuple, [p])) for p in passages]
        self.workers.complete("Annotating", Reader.annotate, jobs)
        return Annotations(self.cache, {job.passage_id: job.key for job in jobs if job.key in self.cache})

    def mentions(
        self, docs: Annotations, candidates: Mapping[str, Sequence[Candidate] | None]
    ) -> list[RelationMention]:
        """Judge the candidates of each passage; None stands for all of them."""
        jobs = [
            Job(self._extraction_key(docs.cache_keys[id], repr(some)), id, partial(_with_json, docs, id, some))
            for id, some in candidates.items()
        ]
        self.workers.complete("Extracting", _extract, jobs)
        return list(self._results(jobs))

    def read(self, passages: Iterable[Passage]) -> Iterator[RelationMention]:
        threshold = str(self.reader.settings.min_confidence)
        jobs = [
            Job(self._extraction_key(self._annotation_key(p), threshold), p.id, partial(tuple, [p])) for p in passages
        ]
        self.workers.complete("Reading", Reader.read, jobs)
        return self._results(jobs)

    def _results(self, jobs: list[Job]) -> Iterator[RelationMention]:
        for job in jobs:
            if job.key in self.cache:
                yield from Mentions.model_validate_json(self.cache[job.key]).mentions


def _with_json(
    docs: Annotations, id: str, candidates: Sequence[Candidate] | None
) -> tuple[bytes, Sequence[Candidate] | None]:
    return docs.json(id), candidates


def _extract(reader: Reader, doc: bytes, candidates: Sequence[Candidate] | None) -> Mentions:
    return reader.extract(AnnotatedDocument.model_validate_json(doc), candidates)
