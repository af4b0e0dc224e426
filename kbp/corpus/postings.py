"""The tantivy index: passages stored under keys, and ranked by BM25."""

import html
import re
import shutil
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import cast

import tantivy
from tantivy import Filter, Occur, Query

from kbp.names import SHARED_NAMES
from kbp.records import Passage

_SCHEMA = (
    tantivy.SchemaBuilder()
    .add_integer_field("key", indexed=True, fast=True)
    .add_text_field("words", tokenizer_name="words")
    .add_bytes_field("passage", stored=True)
    .build()
)
_ANALYZER = (
    tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    .filter(Filter.ascii_fold())
    .filter(Filter.lowercase())
    .build()
)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_REFERENCE = re.compile(r"&#?\w{1,32};")
_DOT_IN_NAME = re.compile(r"\.(?<=\w\.)(?=[a-z]|\w\b)")  # As in U.S. and Example.com, but not "it.The".
_HEAP_BYTES = 64_000_000
_THREADS = 2


class Postings:
    """A snapshot of the index, which stays as it is when another process commits.

    tantivy counts deleted passages in BM25's statistics until their segment is gone, so `remove` leaves none behind.
    """

    def __init__(self, folder: Path) -> None:
        try:
            self._index = _open(folder)
        except ValueError:  # Damaged, and only a cache.
            shutil.rmtree(folder)
            self._index = _open(folder)
        self._searcher = self._index.searcher()
        self._writer: tantivy.IndexWriter | None = None

    def __len__(self) -> int:
        return self._searcher.num_docs

    def keys(self) -> set[int]:
        return set(self._addresses())

    def add(self, key: int, passage: Passage, stored: bytes) -> None:
        entry = tantivy.Document()
        entry.add_integer("key", key)
        entry.add_text("words", _fold(passage.text))
        entry.add_bytes("passage", stored)
        self._write().add_document(entry)

    def remove(self, keys: set[int]) -> None:
        """Empty each segment that holds one of the keys, and add its other passages again. Commit first."""
        addresses = self._addresses()
        segments = {addresses[key].segment_ord for key in keys}
        emptied = {key: address for key, address in addresses.items() if address.segment_ord in segments}
        self._write().delete_documents_by_query(Query.term_set_query(_SCHEMA, "key", list(emptied)))
        for key, address in emptied.items():
            if key not in keys:
                stored = self._stored(address)
                self.add(key, Passage.model_validate_json(stored), stored)

    def commit(self) -> None:
        self._write().commit()
        self.close()
        self._index.reload()
        self._searcher = self._index.searcher()

    def close(self) -> None:
        """Stop writing, and drop whatever is not committed."""
        writer, self._writer = self._writer, None
        if writer:
            writer.wait_merging_threads()

    def passage(self, key: int) -> Passage:
        [(_, address)] = self._searcher.search(Query.term_query(_SCHEMA, "key", key), 1, count=False).hits
        return Passage.model_validate_json(self._stored(address))

    def search(
        self, phrases: Iterable[str], boost: Iterable[str], beside: Iterable[str] | None, limit: int
    ) -> tuple[list[tuple[int, float]], int]:
        """The keys and scores of the best passages, with all that tie with the last, and the number that match."""
        names = sorted({words for phrase in phrases if (words := _words(phrase))})
        if not names:
            return [], 0
        query = _any_of(names)
        if extra := sorted({(word,) for text in boost for word in _words(text)}):
            query = Query.boolean_query([(Occur.Must, query), (Occur.Should, _any_of(extra))])
        if beside is not None:
            others = [(Occur.Should, _any_of([words])) for words in set(map(_words, beside)) if words]
            if len(others) < SHARED_NAMES:
                return [], 0
            several = Query.const_score_query(Query.boolean_query(others, SHARED_NAMES), 0)
            query = Query.boolean_query([(Occur.Must, query), (Occur.Must, several)])
        limit = max(1, min(limit, len(self)))
        wanted = limit + 8
        while True:
            result = self._searcher.search(query, wanted)
            hits = result.hits
            if len(hits) < wanted or hits[-1][0] < hits[limit - 1][0]:
                break
            wanted *= 8
        keys = self._keys_at([address for _, address in hits])
        return [(key, score) for key, (score, _) in zip(keys, hits, strict=True)], result.count  # type: ignore[attr-defined]

    def _write(self) -> tantivy.IndexWriter:
        self._writer = self._writer or self._index.writer(_HEAP_BYTES, _THREADS)
        return self._writer

    def _addresses(self) -> dict[int, tantivy.DocAddress]:
        addresses = [address for _, address in self._searcher.search(Query.all_query(), len(self) + 1).hits]
        return dict(zip(self._keys_at(addresses), addresses, strict=True))

    def _keys_at(self, addresses: list[tantivy.DocAddress]) -> list[int]:
        return cast("list[int]", self._searcher.fast_field_values("key", addresses))

    def _stored(self, address: tantivy.DocAddress) -> bytes:
        return bytes(self._searcher.doc(address)["passage"][0])


def _open(folder: Path) -> tantivy.Index:
    folder.mkdir(exist_ok=True)
    index = tantivy.Index(_SCHEMA, str(folder))
    index.config_reader("manual")
    index.register_tokenizer("words", _ANALYZER)
    return index


def _any_of(phrases: Sequence[tuple[str, ...]]) -> Query:
    """A tree of pairs: tantivy adds up a longer list in an order, and so with a rounding, that depends on segments."""
    if len(phrases) > 1:
        half = len(phrases) // 2
        return Query.boolean_query([(Occur.Should, _any_of(phrases[:half])), (Occur.Should, _any_of(phrases[half:]))])
    if len(words := phrases[0]) > 1:
        return Query.phrase_query(_SCHEMA, "words", list(words))
    return Query.term_query(_SCHEMA, "words", words[0], index_option="freq")


def _words(text: str) -> tuple[str, ...]:
    return tuple(_ANALYZER.analyze(_fold(text)))


def _fold(text: str) -> str:
    """Decode references, read & and dots as names do, and drop the marks at which tantivy would break a word."""
    text = _REFERENCE.sub(lambda reference: html.unescape(reference[0]), text)
    text = _DOT_IN_NAME.sub("", text).replace("&", " and ")
    return text if text.isascii() else _NOT_ASCII.sub(lambda run: "".join(map(_fold_character, run[0])), text)


@lru_cache(maxsize=1 << 16)
def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if category[0] in "SPZ" or category == "Cs" or character in "\u02bc\u200b":  # Else the trade mark sign would be TM.
        return " "
    parts = unicodedata.normalize("NFKD", character).casefold()
    return "".join(part for part in parts if unicodedata.category(part) not in ("Mn", "Me", "Cf"))
