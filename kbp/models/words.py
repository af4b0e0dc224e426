"""What the shipped models know of a word: a static vector, and hashes of its spelling."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from kbp.resources import MODELS

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]

VECTOR_SIZE = 128
SPELLINGS = 5  # Hashes for each word: itself, its shape, its first three letters, its last two and its last four.
BUCKETS = 20_000
_SCALE = 24  # Vectors have about unit variance, and are stored as bytes.
_LONG_RUN = re.compile(r"(.)\1{4,}")


def vector_key(word: str) -> str:
    return word.lower()


class Words:
    def __init__(self, path: Path) -> None:
        stored = load_file(path)
        self._vectors = stored["vectors"]  # Row 0, all zeros, is for unknown words.
        self._rows = {word: row for row, word in enumerate(stored["words"].tobytes().decode().split("\n"))}
        self._features = lru_cache(maxsize=200_000)(self._describe)

    @staticmethod
    def save(path: Path, words: Sequence[str], vectors: Floats) -> None:
        table = np.vstack([np.zeros(VECTOR_SIZE), vectors * _SCALE]).round().clip(-127, 127).astype(np.int8)
        save_file({"vectors": table, "words": np.frombuffer("\n".join(["", *words]).encode(), np.uint8)}, path)

    def _describe(self, word: str) -> bytes:
        lower = vector_key(word)
        shape = "".join("X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word[:12])
        parts = [lower, _LONG_RUN.sub(r"\1\1\1\1", shape), lower[:3], lower[-2:], lower[-4:]]
        hashes = [crc32(part.encode(errors="replace"), kind) % BUCKETS for kind, part in enumerate(parts)]
        return np.array([self._rows.get(lower, 0), *hashes], np.int64).tobytes()

    def encode(self, words: Sequence[str]) -> Ints:
        """(words, 1 + SPELLINGS): each word's row of the vectors, then its hashes."""
        return np.frombuffer(b"".join(map(self._features, words)), np.int64).reshape(-1, 1 + SPELLINGS)

    def vectors(self, rows: Ints) -> Floats:
        vectors: Floats = np.multiply(self._vectors[rows], 1 / _SCALE, dtype=np.float32)
        return vectors


@cache
def shipped_words() -> Words:
    return Words(MODELS / "words.safetensors")
