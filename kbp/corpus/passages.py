"""Cutting long documents into passages."""

import math
import re
from bisect import bisect_left, bisect_right
from itertools import pairwise

from kbp.corpus.mask import PARAGRAPH
from kbp.records import Document, Passage

MAX_LENGTH = 8000

_GAP = re.compile(r"\s\s+")
_BOUNDARIES = (
    re.compile(PARAGRAPH),
    re.compile(r"[.!?][\"'\u201d\u2019)\]]*\n"),  # Some texts have a paragraph on each line.
    re.compile(r"(?:[a-z]{4}|[\d)\]])[.!?][\"'\u201d\u2019)\]]*\s(?![a-z])"),  # Surely not "Dr." or "U.S."
    re.compile(r"[.!?][\"'\u201d\u2019)\]]*\s"),
    re.compile(r"\s"),
)


def split(document: Document) -> list[Passage]:
    """Passages that tile the document, each of at most MAX_LENGTH characters if a gap counts as one."""
    text, posts = document.text, document.posts
    cuts = _find_cuts(text) if len(text) > MAX_LENGTH else []
    return [
        Passage(
            doc_id=document.id,
            start=start,
            text=text[start:end],
            date=document.date,
            posts=posts[
                bisect_right(posts, start, key=lambda p: p.end) : bisect_left(posts, end, key=lambda p: p.start)
            ],
        )
        for start, end in pairwise([0, *cuts, len(text)])
    ]


def _find_cuts(text: str) -> list[int]:
    squeezed, anchors = _squeeze(text)
    cuts, start = [], 0
    while (rest := len(squeezed) - start) > MAX_LENGTH:
        even = rest // math.ceil(rest / MAX_LENGTH)
        start = _best_cut(squeezed, start + even // 2, start + even, start + MAX_LENGTH)
        position, offset = anchors[bisect_right(anchors, start, key=lambda anchor: anchor[0]) - 1]
        cuts.append(offset + start - position)
    return cuts


def _best_cut(text: str, low: int, ideal: int, high: int) -> int:
    high = min(high, ideal + (ideal - low))
    for boundary in _BOUNDARIES:
        if ends := [match.end() for match in boundary.finditer(text, low, high)]:
            return min(ends, key=lambda end: abs(end - ideal))
    return ideal


def _squeeze(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The text with each gap as one character, and pairs of matching positions in that and in the text.

    Measured so, a document is cut in the same places whatever its line ends, byte-order mark or amount of markup.
    """
    offset = len(text) - len(text.lstrip())
    parts, anchors, position = [], [(0, offset)], 0
    for gap in _GAP.finditer(text, offset):
        lines = gap[0].count("\n") or gap[0].count("\r")
        parts += [text[offset : gap.start()], PARAGRAPH if lines > 1 or PARAGRAPH in gap[0] else "\n" if lines else " "]
        position += gap.start() - offset + 1
        offset = gap.end()
        anchors.append((position, offset))
    return "".join([*parts, text[offset:]]).rstrip().replace("\r", "\n"), anchors
