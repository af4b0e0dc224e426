"""What the readers of all formats share."""

import datetime
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kbp.corpus.dates import date_in_dateline, date_in_id
from kbp.errors import InputError
from kbp.records import Document, Post

MAX_CHARACTERS = 50_000_000
TOO_LONG = f"a document is longer than the limit of {MAX_CHARACTERS:,} characters; split it"
NOT_A_DOCUMENT = "not a document"

_UNFIT_FOR_IDS = re.compile(r"[:,\x00-\x1f\x85\u2028\u2029\ud800-\udfff]")


class Entry(NamedTuple):
    """A document and, if its file can hold several, the line on which it starts."""

    document: Document
    line: int | None = None


Entries = Iterator[Entry | InputError]


class Skip(Exception):
    """A file is something other than documents. The argument is the reason under which it is counted."""


def document_id(name: str) -> str:
    """The id of the document with this name: `_` stands for each character that a submission cannot hold."""
    return _UNFIT_FOR_IDS.sub("_", name.strip()) or "_"


def make_document(name: str, text: str, date: datetime.date | None = None, posts: Sequence[Post] = ()) -> Document:
    """A document with a legal id. Failing a stated date, it has that of its id, its first post or its dateline."""
    text = text.replace("\ufeff", " ").replace("\0", " ")
    date = date or date_in_id(name) or (posts[0].date if posts else date_in_dateline(text))
    return Document(id=document_id(name), text=text, date=date, posts=list(posts))
