"""The text layer of a PDF."""

import re
from pathlib import Path

import pypdfium2

from kbp.corpus.entries import MAX_CHARACTERS, TOO_LONG
from kbp.errors import InputError

_BROKEN_WORD = re.compile("[\ufffe\x02](.?)")  # PDFium's mark for a hyphen at the end of a line.


def extract_text(path: Path, data: bytes) -> str:
    """The pages' text, with a line end between pages since a sentence can run on."""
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
