"""Masking Markdown. markdown-it finds the blocks; it gives no offsets inside a line, so patterns mask the rest."""

import datetime
import re

from markdown_it import MarkdownIt

from kbp.corpus.dates import parse_date
from kbp.corpus.markup import Masked, mask_markup
from kbp.corpus.mask import PARAGRAPH, blank

_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")
_LINE = re.compile(r"[^\r\n]*+(?:\r\n|\r|\n)|[^\r\n]+")
_FRONT_MATTER = re.compile(r"\ufeff?---\s++(?=[\w-]+:).{0,10000}?[\r\n](?:---|\.\.\.) *(?=[\r\n]|\Z)", re.DOTALL)
_DATE = re.compile(r"""[\r\n]date:[ "']*([^"'\r\n]*)""", re.IGNORECASE)
_QUOTE_MARKS = re.compile(r"^[ \t>]*+")
_ITEM_MARK = re.compile(r"^\s*+(?:(?:[-+*]|\d+[.)])\s++)++(?:\[[ xX]\] )?")
_HEADING_MARKS = re.compile(r"^\s*+#+|(?<=\s)#++(?=\s*+$)|^\s*+[-=]++\s*+$")
_CELL_MARKS = re.compile(r"(?<!\\)\|")
_TARGET = r"\((?:[^()\r\n]++|\([^()\r\n]*+\))*+\)"
_LINK = re.compile(rf"(?<![!\\])(\[)[^\[\]]*+(\](?:{_TARGET}|\[[^\[\]]*+\]))|(<)(?:https?://|mailto:)[^\s<>]++(>)")
_INLINE_MARKS = re.compile(
    rf"""!\[[^\[\]]*+\]{_TARGET}            # An image
      | \[\^[^\[\]\s]++\]:?                 # A footnote
      | \\(?=[!-/:-@\[-`{{-~\r\n])          # An escape
      | `++ | ~~
      | (?<![\\*]) (?: (?<=\S)\*++ | \*++(?=\S) )
      | (?<![\\\w/])_++(?=\S) | (?<=[^\s\\_])_++(?![\w/])""",
    re.VERBOSE,
)


def mask_markdown(raw: str) -> Masked:
    date: datetime.date | None = None
    if front := _FRONT_MATTER.match(raw):
        stated = _DATE.search(front[0])
        date = parse_date(stated[1]) if stated else None
        raw = blank(front[0]) + raw[front.end() :]
    elif raw.startswith("\ufeff"):  # It would count as indentation.
        masked = mask_markdown(raw[1:])
        return masked._replace(text=" " + masked.text)
    text = _INLINE_MARKS.sub(lambda marks: blank(marks[0]), _mask_blocks(raw))
    return Masked(mask_markup(_LINK.sub(_keep_label, text)).text, None, date, [])


def _mask_blocks(raw: str) -> str:
    lines = _LINE.findall(raw)
    masked = [blank(line) for line in lines]  # Code, rules and link definitions stay blank.
    for token in _BLOCKS.parse(raw):
        if token.map and token.type in ("paragraph_open", "heading_open", "tr_open", "html_block", "code_block"):
            first, last = token.map
            masked[first:last] = [_mask(_QUOTE_MARKS, line, block=False) for line in lines[first:last]]
            masked[first] = _mask(_ITEM_MARK, masked[first])
            if token.type == "tr_open":
                masked[first] = _end_paragraph(_mask(_CELL_MARKS, masked[first]))
            elif token.type == "heading_open":
                masked[last - 1] = _mask(_HEADING_MARKS, masked[last - 1])
                if last < len(lines) and lines[last].strip():
                    masked[last - 1] = _end_paragraph(masked[last - 1])
    return "".join(masked)


def _end_paragraph(line: str) -> str:
    """Where no mark is left to stand for the end of a block, the line end has to."""
    return line if line.rstrip(" \r\n").endswith(PARAGRAPH) or line[-1] not in "\r\n" else line[:-1] + PARAGRAPH


def _mask(marks: re.Pattern[str], line: str, *, block: bool = True) -> str:
    return marks.sub(lambda match: blank(match[0], block=block), line)


def _keep_label(link: re.Match[str]) -> str:
    closing = link[2] or link[4]
    return " " + link[0][1 : -len(closing)] + blank(closing)
