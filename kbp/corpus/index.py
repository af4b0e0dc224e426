"""A persistent BM25 index of a corpus's passages.

Each passage is stored under a hash of its content, and a manifest lists the hashes that each file gave. An update
reads the files that changed, and adds and removes passages until the index holds just the hashes listed.
"""

import hashlib
from array import array
from collections.abc import Callable, Collection, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, Self

from filelock import FileLock

from kbp.corpus import manifest
from kbp.corpus.entries import document_id
from kbp.corpus.manifest import IndexedFile, Manifest
from kbp.corpus.passages import split
from kbp.corpus.postings import Postings
from kbp.corpus.reading import Tally, read_source
from kbp.corpus.streams import check_encoding
from kbp.corpus.walk import Source, list_files
from kbp.errors import KbpError
from kbp.records import Passage

FORMAT = 4  # Raise it with any change to how documents are read, split or stored.


class Found(NamedTuple):
    hits: list[tuple[str, float]]  # Passage ids and scores, the best first.
    total: int  # How many passages match, whatever the limit.


class Index:
    """The passages of a corpus as they were when it was opened. Its length is the number of documents."""

    def __init__(self, postings: Postings, files: Manifest, tally: Tally) -> None:
        self.skipped, self.failures = tally.skipped, tally.failures
        self._postings = postings
        self._documents = sum(len(file.ids) for file in files.values())
        self._ids = [passage_id for file in files.values() for passage_id in file.passage_ids]
        self._keys = [key for file in files.values() for key in file.keys]
        self._recent = lru_cache(maxsize=16)(self._load)  # Many queries can enter by one long document.
        self.fingerprint = hashlib.sha256(array("q", self._keys)).hexdigest()

    @classmethod
    def open(
        cls,
        paths: Sequence[Path],
        cache: Path,
        *,
        encoding: str = "utf-8",
        progress: Callable[[int], None] | None = None,
    ) -> Self:
        """Bring the index of these files and folders up to date. `progress` gets the count of documents read so far."""
        encoding = check_encoding(encoding)
        identity = ascii([encoding, *sorted({str(path.resolve()) for path in paths})])
        folder = cache / f"index-{FORMAT}" / hashlib.sha256(identity.encode()).hexdigest()[:16]
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / "lock"):
                listing = list_files(paths, cache=cache)
                tally = Tally(paths, listing)
                postings = Postings(folder / "postings")
                files = _Update(postings, folder / "manifest", encoding, progress).run(listing.sources, tally)
        except (OSError, ValueError) as error:  # tantivy raises ValueError.
            cause = getattr(error, "strerror", None) or error
            raise KbpError(f"cannot write the index in {cache}: {cause}; is the disk full or read-only?") from error
        return cls(postings, files, tally)

    def __len__(self) -> int:
        return self._documents

    def passage_ids(self) -> list[str]:
        """In the order of the paths, then of file names, then of position in the file."""
        return list(self._ids)

    def passage(self, passage_id: str) -> Passage:
        if passage_id not in self._key_of:
            raise KbpError(f"the corpus has no passage {passage_id!r}")
        return self._postings.passage(self._key_of[passage_id])

    def passages_of(self, doc_id: str) -> list[Passage]:
        return list(self._recent(document_id(doc_id)))

    def _load(self, doc_id: str) -> list[Passage]:
        passages: list[Passage] = []
        start = 0
        while (key := self._key_of.get(f"{doc_id}:{start}")) is not None:
            passages.append(self._postings.passage(key))
            start += len(passages[-1].text) or 1  # Passages tile their document, which may be empty.
        return passages

    def search(
        self, phrases: Sequence[str], *, limit: int, boost: Sequence[str] = (), beside: Collection[str] | None = None
    ) -> Found:
        """The passages that hold any of the phrases, by BM25 and then by id.

        The `boost` words only add to scores. Given names `beside` the phrases, a passage must hold several of those.
        """
        scored, total = self._postings.search(phrases, boost, beside, limit)
        hits = sorted(((self._id_of[key], score) for key, score in scored), key=lambda hit: (-hit[1], hit[0]))
        return Found(hits[:limit], total)

    @cached_property
    def _key_of(self) -> dict[str, int]:
        return dict(zip(self._ids, self._keys, strict=True))

    @cached_property
    def _id_of(self) -> dict[int, str]:
        return dict(zip(self._keys, self._ids, strict=True))


class _Update:
    def __init__(self, postings: Postings, path: Path, encoding: str, progress: Callable[[int], None] | None) -> None:
        self._postings, self._path, self._encoding, self._progress = postings, path, encoding, progress
        self._documents_read = 0

    def run(self, sources: Sequence[Source], tally: Tally) -> Manifest:
        known = manifest.load(self._path) or {}
        if sum(len(file.keys) for file in known.values()) != len(self._postings):
            known = {}
        current = {str(source.path.absolute()): source for source in sources}
        changed = {name for name in current if name not in known or not known[name].is_current(current[name])}
        manifest.let_clock_tick(current[name] for name in changed)
        files: Manifest = {}
        try:
            for name, source in current.items():
                files[name] = self._read(source) if name in changed else known[name]
                tally.add(source.path, files[name])
            tally.finish()
            if changed or len(files) != len(known):
                self._commit(files)
        finally:
            self._postings.close()
        return files

    @cached_property
    def _indexed(self) -> set[int]:
        return self._postings.keys()

    def _read(self, source: Source) -> IndexedFile:
        file = IndexedFile(stamp=manifest.stamp(source))
        for document in read_source(source, self._encoding, file):
            for passage in split(document):
                stored = passage.model_dump_json().encode()
                key = int.from_bytes(hashlib.sha256(stored).digest()[:8], signed=True)
                file.passage_ids.append(passage.id)
                file.keys.append(key)
                if key not in self._indexed:
                    self._postings.add(key, passage, stored)
            self._documents_read += 1
            if self._progress:
                self._progress(self._documents_read)
        return file

    def _commit(self, files: Manifest) -> None:
        stale = self._indexed.difference(*(file.keys for file in files.values()))
        # With no manifest, the run after a killed one reads every file, and keeps the passages that still match.
        self._path.unlink(missing_ok=True)
        self._postings.commit()
        if stale:
            self._postings.remove(stale)
            self._postings.commit()
        manifest.save(self._path, files)
