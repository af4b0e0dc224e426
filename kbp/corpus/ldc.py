"""Files of one or many `<DOC>` elements, as the LDC distributes them."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from kbp.corpus.entries import MAX_CHARACTERS, TOO_LONG, Entries, Entry, make_document
from kbp.corpus.markup import mask_markup
from kbp.corpus.streams import undecodable
from kbp.errors import InputError

OPENING = re.compile(r"<doc[\s>]", re.IGNORECASE)
_CLOSING = re.compile(r"</doc\s*>", re.IGNORECASE)
_CHUNK = 4_000_000


def read_ldc(path: Path, stream: TextIO, stem: str) -> Entries:
    """Each document runs from its opening tag to its closing tag, or failing that to the next document."""
    for index, (line, raw) in enumerate(_split(path, stream)):
        if closing := _CLOSING.search(raw):
            raw = raw[: closing.end()]
        if failure := undecodable(path, raw, stream.encoding, line):
            yield failure
            continue
        text, name, date, posts = mask_markup(raw)
        if name or index == 0:
            yield Entry(make_document(name or stem, text, date, posts), line)
        else:
            yield InputError(path, 'the document has no id; open it with <DOC id="...">', line)


def _split(path: Path, stream: TextIO) -> Iterator[tuple[int, str]]:
    """The text from each opening tag to the next, with its line."""
    line, pending = 1, ""
    while chunk := stream.read(_CHUNK):
        pending += chunk
        start = 0
        for opening in OPENING.finditer(pending, 1):
            if OPENING.match(pending, start):
                yield line, pending[start : opening.start()]
            line += pending.count("\n", start, opening.start())
            start = opening.start()
        pending = pending[start:]
        if len(pending) > MAX_CHARACTERS:
            raise InputError(path, TOO_LONG, line)
    yield line, pending
