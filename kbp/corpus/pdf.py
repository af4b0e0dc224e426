"""The text layer of a PDF."""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

import pypdfium2

from kbp.corpus.entries import MAX_CHARACTERS, TOO_LONG
from kbp.corpus.streams import refuse_bomb
from kbp.errors import InputError

_BROKEN_WORD = re.compile("[\ufffe\x02](.?)")  # PDFium's mark for a hyphen at the end of a line.
_STREAM = re.compile(rb">>\s*+stream\r?\n?")
_IMAGE = re.compile(rb"/Subtype\s*+/Image")
_STEP = 1 << 12  # Bytes inflated at once, which can give a thousand times as many.


def extract_text(path: Path, data: bytes) -> str:
    """The pages' text, with a line end between pages since a sentence can run on."""
    for inflated in accumulate(_inflated_sizes(data)):
        refuse_bomb(path, len(data), inflated)
    pages: list[str] = []
    size = 0
    try:
        with pypdfium2.PdfDocument(data) as pdf:
            for page in pdf:
                pages.append(page.get_textpage().get_text_range())
                page.close()
                size += len(pages[-1])
                if size > MAX_CHARACTERS:
                    raise InputError(path, TOO_LONG)
    except pypdfium2.PdfiumError as error:
        raise InputError(path, f"not a readable PDF: {error}") from error
    text = "\n".join(pages).replace("\r\n", "\n")
    if not text.strip():
        raise InputError(path, "the PDF has no text layer; run OCR on it first")
    return _BROKEN_WORD.sub(lambda match: match[1] if match[1].islower() else f"-{match[1]}", text)


def _inflated_sizes(data: bytes) -> Iterator[int]:
    """What the deflated streams come to, piece by piece. PDFium would inflate each whole, though no image."""
    position = 0
    while opening := _STREAM.search(data, position):
        is_image = _IMAGE.search(data, max(position, data.rfind(b" obj", position, opening.end())), opening.end())
        position = end if (end := data.find(b"endstream", opening.end())) > 0 else len(data)
        inflater = zlib.decompressobj()
        with suppress(zlib.error):  # The stream is not deflated.
            for start in () if is_image else range(opening.end(), position, _STEP):
                yield len(inflater.decompress(data[start : start + _STEP]))
                if inflater.eof:
                    break
