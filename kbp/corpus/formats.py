"""Choosing the reader for a file."""

import io
import re
import zlib
from pathlib import Path

from kbp.corpus import ldc, streams, tables
from kbp.corpus.entries import NOT_A_DOCUMENT, Entries, Entry, Skip, make_document
from kbp.corpus.markup import mask_markup
from kbp.errors import InputError

_PLAIN = {".txt", ".text", ""}
_PAGES = {".html", ".htm", ".xhtml"}
_MARKUP = {*_PAGES, ".xml", ".sgm", ".sgml"}
_QUERIES = re.compile(r"<(?:query_set|kbpslotfill|query)[\s>]")
_OUR_REPORT = '<meta name="generator" content="kbp">'
_HTML = re.compile(r"<(?:!doctype html|html)[\s>]", re.IGNORECASE)
_MAX_PDF_BYTES = 500_000_000


def read_file(path: Path, encoding: str) -> Entries:
    """A file's documents and its bad records. Raises Skip, or InputError if the rest of the file cannot be read."""
    try:
        with path.open("rb") as file:
            yield from _read(path, streams.unpack(path, file), encoding)
    except UnicodeError as error:
        raise streams.encoding_error(path, encoding) from error
    except (EOFError, zlib.error) as error:
        raise InputError(path, f"damaged gzip data: {error}") from error
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error


def _read(path: Path, file: io.BufferedReader, encoding: str) -> Entries:
    if not file.peek():
        raise Skip("empty")
    name = Path(path.stem) if path.suffix.lower() == ".gz" else path
    # What follows the dot in a name such as NYT_ENG_20130513.0090 is part of the id.
    stem, suffix = (name.stem, name.suffix.lower()) if re.fullmatch(r"\.[A-Za-z]\w*", name.suffix) else (name.name, "")
    if suffix == ".pdf" or file.peek().startswith(b"%PDF-"):
        from kbp.corpus.pdf import extract_text

        data = file.read(_MAX_PDF_BYTES + 1)
        if len(data) > _MAX_PDF_BYTES:
            raise InputError(path, f"the PDF is larger than the limit of {_MAX_PDF_BYTES:,} bytes")
        yield Entry(make_document(stem, extract_text(path, data)))
        return
    head, stream = streams.decode(path, file, encoding)
    tags = head if head.lstrip("\ufeff \t\r\n").startswith("<") or suffix in _MARKUP else ""
    page = suffix in _PAGES or bool(_HTML.search(ldc.OPENING.split(tags, 1)[0]))  # A page's text may hold any tag.
    if suffix in (".jsonl", ".ndjson") or (suffix == ".json" and re.match(r'\ufeff?\{.*"text"', head)):
        yield from tables.read_jsonl(path, stream)
    elif suffix in (".csv", ".tsv"):
        yield from tables.read_csv(path, stream)
    elif suffix in (".md", ".markdown"):
        from kbp.corpus.markdown import mask_markdown

        masked = mask_markdown(streams.read_whole(path, stream))
        yield Entry(make_document(stem, masked.text, masked.date))
    elif "<!ENTITY" in tags:
        raise InputError(path, "declares XML entities, which are refused; remove the declarations")
    elif not page and ldc.OPENING.search(tags):
        yield from ldc.read_ldc(path, stream, stem)
    elif (not page and _QUERIES.search(tags)) or _OUR_REPORT in tags:
        raise Skip(NOT_A_DOCUMENT)
    elif page or suffix in _MARKUP:
        masked = mask_markup(streams.read_whole(path, stream), page=page)
        yield Entry(make_document(stem, masked.text, masked.date, masked.posts))
    elif suffix in _PLAIN:
        yield Entry(make_document(stem, streams.read_whole(path, stream)))
    else:
        raise Skip("unknown format")
