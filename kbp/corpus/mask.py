"""Blanking out parts of a text while every offset stays where it is."""

import re

PARAGRAPH = "\u2029"
_LINE = re.compile(r"[^\r\n]+")


def blank(text: str, *, block: bool = False) -> str:
    """White space of the same length and with the same line ends, which ends a paragraph if `block` is set."""
    spaces = _LINE.sub(lambda line: " " * len(line[0]), text)
    return spaces.replace(" ", PARAGRAPH, 1) if block else spaces
