"""Opening a file of the corpus as bytes or as text, within limits."""

import codecs
import gzip
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from kbp.corpus.entries import MAX_CHARACTERS, TOO_LONG, Skip
from kbp.errors import InputError, KbpError

_MAX_EXPANSION = 200  # Prose expands about 3 times, and gzip's own limit is about 1,000.
_FREE_EXPANSION = 16_000_000
_UNMARKED_UTF16 = re.compile(rb"(?:[^\0]\0)+|(?:\0[^\0])+")


class _Gunzip(io.RawIOBase):
    """A gzip file that refuses to expand like a decompression bomb."""

    def __init__(self, path: Path, packed: BinaryIO) -> None:
        self._path, self._packed, self._unpacked = path, packed, gzip.GzipFile(fileobj=packed)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._unpacked.readinto1(buffer)
        refuse_bomb(self._path, self._packed.tell(), self._unpacked.tell())
        return size


def refuse_bomb(path: Path, packed: int, unpacked: int) -> None:
    if unpacked > _FREE_EXPANSION + _MAX_EXPANSION * packed:
        raise InputError(path, f"expands over {_MAX_EXPANSION} times, like a decompression bomb")


def unpack(path: Path, file: io.BufferedReader) -> io.BufferedReader:
    return io.BufferedReader(_Gunzip(path, file), 1 << 16) if file.peek().startswith(b"\x1f\x8b") else file


def check_encoding(encoding: str) -> str:
    """The codec's usual name. A byte-order mark counts in offsets, so it is not left to `utf-8-sig` to drop it."""
    try:
        "".encode(encoding)
        return codecs.lookup(encoding).name.removesuffix("-sig")
    except LookupError as error:
        raise KbpError(f"unknown --encoding {encoding!r}; try utf-8, utf-16, cp1252 or latin-1") from error


def decode(path: Path, file: io.BufferedReader, encoding: str) -> tuple[str, TextIO]:
    """A file's first lines, and a stream of all its text in which `undecodable` finds the bytes that did not decode."""
    start = file.peek()[:4096]
    head = start.decode(encoding, "replace")
    marked = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if _is_binary(head) or (marked and not encoding.startswith(("utf-16", "utf-32"))):
        if marked or _UNMARKED_UTF16.fullmatch(start[:64]):
            raise InputError(path, f"not {encoding} text; if it is UTF-16, pass --encoding utf-16 (or utf-16-le, -be)")
        raise Skip("binary")
    if start.startswith(codecs.BOM_UTF8) and encoding != "utf-8":
        raise InputError(path, f"marked as UTF-8, but --encoding is {encoding}")
    return head, io.TextIOWrapper(file, encoding, errors="surrogateescape", newline="")


def _is_binary(head: str) -> bool:
    """Text can have a stray NUL, as database exports leave."""
    return "\0" in head and (head.count("\0") > len(head) / 10 or bool(re.search("[\x01-\x08\ufffd]", head)))


def encoding_error(path: Path, encoding: str, line: int | None = None) -> InputError:
    return InputError(path, f"not {encoding} text; name its encoding with --encoding, such as cp1252 or utf-16", line)


def undecodable(path: Path, text: str, encoding: str, line: int = 1) -> InputError | None:
    """The error to report if this text, which starts on this line, holds bytes that did not decode."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        return encoding_error(path, encoding, line + text.count("\n", 0, error.start))
    return None


def read_whole(path: Path, stream: TextIO) -> str:
    text = stream.read(MAX_CHARACTERS + 1)
    if len(text) > MAX_CHARACTERS:
        raise InputError(path, TOO_LONG)
    if failure := undecodable(path, text, stream.encoding):
        raise failure
    return text


def read_lines(path: Path, stream: TextIO) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: stream.readline(MAX_CHARACTERS + 1), ""), 1):
        if len(line) > MAX_CHARACTERS:
            raise InputError(path, TOO_LONG, number)
        yield line.removeprefix("\ufeff")
