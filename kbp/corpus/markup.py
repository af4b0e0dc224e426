"""Masking LDC markup and HTML.

Parsers such as lxml repair and decode what they read and give no offsets, so a small scanner finds the tags.
"""

import datetime
import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from kbp.corpus.dates import find_date, parse_date
from kbp.corpus.mask import PARAGRAPH, blank
from kbp.records import Post, Span

# The bounded repeat keeps the scan linear on text full of tags that never close.
_MARKUP = re.compile(
    r"""(?P<comment><!--) | <!\[CDATA\[ | \]\]> | <[!?][A-Za-z\[][^<>]*+>
      | <(?P<closing>/?)(?P<name>[A-Za-z][\w:.-]*+)
        (?P<attributes>(?:[\s/](?:[^<>=]++ | =\s*+"[^"]*+"(?=[\s/>]) | =\s*+'[^']*+'(?=[\s/>]) | =){0,200}+)?)>""",
    re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""(?<![\w:-])([\w:-]++)\s*+=\s*+(?:"([^"]*)"|'([^']*)'|([^\s"'>]+))""")
_POSTER = re.compile(r'\s*+(?:"|&quot;)?(.*?)(?:"|&quot;|&lt;|<|\(|[\r\n]|$)')
_INLINE = re.compile(r"a|abbr|b|bd[io]|big|cite|code|data|del|dfn|em|font|i|img|ins|kbd|mark|nobr|q|s|samp|small|span"
                     r"|strike|strong|sub|sup|time|tt|u|var|wbr")  # fmt: skip
_GOES_ON = re.compile(r"\s*+[a-z]")
_REFERENCE = re.compile(r"&#?\w{2,8};")
_OPAQUE = {"<!--": "-->", "script": r"</script\s*>", "style": r"</style\s*>"}  # With what ends each.
_IDS = {"docid", "docno"}
_DATES = {"datetime", "date_time"}
_METADATA = {*_IDS, *_DATES, "doctype", "postdate", "keyword", "slug"}
_PUBLISHED = {"article:published_time", "date", "datepublished", "dc.date", "dc.date.issued", "pubdate"}


class Masked(NamedTuple):
    text: str
    name: str | None
    date: datetime.date | None
    posts: list[Post]


class _Tag(NamedTuple):
    start: int
    end: int
    name: str  # Empty for a comment or a declaration.
    closing: bool


def mask_markup(raw: str, *, page: bool = False) -> Masked:
    """The text of one document, and the id, date and posts that its markup states.

    On an HTML `page`, as in a browser, a line end outside `<pre>` is only a space.
    """
    return _Scanner(raw, page).scan()


def _find_tags(raw: str) -> Iterator[_Tag]:
    """Tags in order. A comment, script or style is one tag with no name, unless it never ends and so is likely text."""
    position, endings = 0, dict(_OPAQUE)
    while match := _MARKUP.search(raw, position):
        name, attributes, position = (match["name"] or "").lower(), match["attributes"] or "", match.end()
        if "=" not in attributes and len(attributes.split()) > 2:  # Prose, as in "x<y and so is y>x".
            continue
        if (opening := match["comment"] or name) in endings and not match["closing"] and not attributes.endswith("/"):
            if ending := re.compile(endings[opening], re.IGNORECASE).search(raw, position):
                name, position = "", ending.end()
            else:
                del endings[opening]
        yield _Tag(match.start(), position, name, bool(match["closing"]))


def _mask_spaces(text: str) -> str:
    """Blank the references, such as `&nbsp;`, that stand for white space."""
    return _REFERENCE.sub(lambda match: blank(match[0]) if html.unescape(match[0]).isspace() else match[0], text)


class _Scanner:
    def __init__(self, raw: str, page: bool) -> None:
        self.raw, self.page = raw, page
        self.flowing = page  # Whether line ends are spaces.
        self.parts: list[str] = []
        self.name: str | None = None
        self.date: datetime.date | None = None
        self.posts: list[Post] = []
        self.post: Post | None = None  # The post that is open.
        self.quotes = 0  # How many quotes are open.

    def scan(self) -> Masked:
        previous = _Tag(0, 0, "", False)
        for tag in _find_tags(self.raw):
            self._take_text(previous, tag.start)
            self._take_tag(tag)
            previous = tag
        self._take_text(previous, len(self.raw))
        self._end_post(len(self.raw))
        return Masked("".join(self.parts), self.name, self.date, self.posts)

    def _take_text(self, after: _Tag, end: int) -> None:
        text = self.raw[after.end : end]
        element = "" if after.closing or self.quotes else after.name
        if self.quotes or element in _METADATA:
            self._keep(blank(text))
        else:
            self._keep(text if element == "poster" else _mask_spaces(text))  # An author's span holds the raw text.
        if element in _IDS:
            self.name = self.name or text.strip()
        elif element in _DATES:
            self.date = self.date or parse_date(text)
        elif element == "dateline":
            self.date = self.date or find_date(text)
        elif element == "postdate" and self.post:
            self.post = self.post.model_copy(update={"date": parse_date(text)})
        elif element == "poster" and self.post and (poster := _POSTER.match(self.raw, after.end, end)):
            self.post = self.post.model_copy(update={"author": self._span(*poster.span(1))})

    def _take_tag(self, tag: _Tag) -> None:
        markup = self.raw[tag.start : tag.end]
        inline = _INLINE.fullmatch(tag.name) or (tag.name == "br" and _GOES_ON.match(self.raw, tag.end))
        masked = blank(markup, block=bool(tag.name) and not inline)
        if tag.name == "post":
            self.quotes = 0  # A quote that is never closed ends with its post.
            self._end_post(tag.end if tag.closing else tag.start)
            if not tag.closing:
                masked = self._start_post(tag, masked)
        elif tag.name == "quote":
            # The older web markup holds the quoted text in an attribute, and has no closing tag.
            if not markup.endswith("/>") and "previouspost" not in self._attributes(tag):
                self.quotes = max(0, self.quotes + (-1 if tag.closing else 1))
        elif tag.name in ("doc", "meta", "time"):
            self._take_metadata(tag)
        elif tag.name == "pre":
            self.flowing = self.page and tag.closing
        self._keep(masked)

    def _keep(self, masked: str) -> None:
        self.parts.append(masked.replace("\r", " ").replace("\n", " ") if self.flowing else masked)

    def _take_metadata(self, tag: _Tag) -> None:
        values = {name: span.text for name, span in self._attributes(tag).items()}
        if tag.name == "doc":
            self.name = self.name or values.get("id")
            self.date = self.date or parse_date(values.get("date", ""))
        elif any(values.get(key, "").lower() in _PUBLISHED for key in ("name", "property", "itemprop")):
            self.date = self.date or parse_date(values.get("content") or values.get("datetime", ""))

    def _start_post(self, tag: _Tag, masked: str) -> str:
        """Open a post, and return its masked tag with the author's name left in as a paragraph."""
        attributes = self._attributes(tag)
        author, stamp = attributes.get("author"), attributes.get("datetime")
        self.post = Post(start=tag.start, end=tag.end, author=author, date=parse_date(stamp.text) if stamp else None)
        if not author:
            return masked
        rest = masked[author.end - tag.start :]
        return masked[: author.start - tag.start] + author.text + rest.replace(" ", PARAGRAPH, 1)

    def _end_post(self, end: int) -> None:
        if self.post:
            self.posts.append(self.post.model_copy(update={"end": end}))
        self.post = None

    def _attributes(self, tag: _Tag) -> dict[str, Span]:
        """The attributes that have a value."""
        matches = _ATTRIBUTE.finditer(self.raw, tag.start, tag.end)
        return {match[1].lower(): span for match in matches if (span := self._span(*match.span(match.lastindex or 0)))}

    def _span(self, start: int, end: int) -> Span | None:
        """This range without the white space around it, unless that leaves nothing."""
        text = self.raw[start:end].lstrip()
        start, text = end - len(text), text.rstrip()
        return Span(start=start, end=start + len(text), text=text) if text else None
