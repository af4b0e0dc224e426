"""Seeded properties of the parsers, on text pieced together from the things that they look for."""

import contextlib
import gzip
import random
from functools import partial

import pytest

from kbp.corpus.dates import date_in_dateline, date_in_id, parse_date
from kbp.corpus.markdown import mask_markdown
from kbp.corpus.markup import mask_markup
from kbp.corpus.passages import split
from kbp.errors import KbpError

PIECES = [
    *"<>\"'=/&;*_`#|[]()!\\-,:{} \t\n\n\r\0\ufeff\u2029\u0130\u0663\u00b2\U0001f600",
    *[
        "\r\n",
        "Orla Venn",
        "e\u0308",
        "&amp;",
        "&nbsp;",
        "<pre>",
        "<!--",
        "-->",
        "<![CDATA[",
        "]]>",
        "<script>",
        "</script>",
        "<P>",
        "<b>",
    ],
    *['<DOC id="a">', "<DOC>", "</DOC>", "<DOCID>", "<DATETIME>", "<DATELINE>", "<POSTER>", "<POSTDATE>", "<meta "],
    *["<post>", '<post author="Zed" ', "<post author=", "datetime=", "</post>", "<quote>", "</quote>", "<quote/>"],
    *["2013-02-14", "2013", "99", "May ", "T", "---\n", "date: ", "```", "- ", "1. ", "# ", "|a|b|\n|-|-|\n", "[a](b)"],
    *['{"id": "a", "text": "', '"}\n', "\\ud83d", '", "date": "', "id,text,date\n"],
]


def jumbles(seed, count):
    rng = random.Random(seed)
    return ["".join(rng.choices(PIECES, k=rng.randrange(40))) for _ in range(count)]


@pytest.mark.parametrize("mask", [mask_markup, partial(mask_markup, page=True), mask_markdown])
def test_masking_never_moves_an_offset(mask):
    for raw in jumbles(1, 3000):
        masked = mask(raw)
        assert all(new == old or new in " \u2029" for new, old in zip(masked.text, raw, strict=True)), raw
        edges = [edge for post in masked.posts for edge in (post.start, post.end)]
        assert edges == sorted(edges), raw
        for author in filter(None, (post.author for post in masked.posts)):
            assert raw[author.start : author.end] == masked.text[author.start : author.end] == author.text, raw


def test_markup_keeps_its_line_ends():
    for raw in jumbles(2, 2000):
        text = mask_markup(raw).text
        assert all(new == old for new, old in zip(text, raw, strict=True) if old in "\r\n"), raw


def test_dates_are_found_or_not_but_never_raise():
    for text in jumbles(3, 3000):
        assert all(day is None or day.year > 0 for day in (parse_date(text), date_in_id(text), date_in_dateline(text)))


@pytest.mark.parametrize("name", ["a.txt", "a.xml", "a.html", "a.md", "a.jsonl", "a.csv", "a.xml.gz"])
def test_any_file_gives_documents_or_a_clear_error(read, name):
    rng, documents = random.Random(4), []
    opening = {"a.jsonl": '{"id": "b", "text": "Hi"}\n', "a.csv": "id,text,date\n"}.get(name, "")
    for raw in jumbles(5, 300):
        content = (opening + raw).encode()
        content = bytearray(gzip.compress(content, mtime=0) if name.endswith(".gz") else content)
        if content and rng.random() < 0.2:
            content[rng.randrange(len(content))] = rng.randrange(256)
        with contextlib.suppress(KbpError):
            documents += read(name, bytes(content))
    assert documents
    assert all(passage.model_dump_json() for document in documents for passage in split(document))
