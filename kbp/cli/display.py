"""Showing documents' text in a terminal, where it must stay text."""

import re

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from kbp.statements import Evidence

# Control characters start the terminal's escape sequences, and the others reorder what it shows.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    return _UNSAFE.sub("\ufffd", re.sub(r"\s+", " ", text))


class Screen:
    """Standard output, on which lines wrap only if it is a terminal."""

    def __init__(self) -> None:
        self._console = Console(highlight=False)

    def line(self, depth: int, *parts: str | tuple[str, str]) -> None:
        """Each part is text, or text and a style."""
        pairs = [(part, "") if isinstance(part, str) else part for part in parts]
        text = Text("  ").join(Text(plain(words), style) for words, style in pairs if words)
        self._print(depth, text)

    def evidence(self, depth: int, evidence: Evidence) -> None:
        """The sentence, with its [subject] and {filler} in colour, or in those brackets where there is no colour."""
        coloured = self._console.color_system and not self._console.no_color
        text, done = Text.assemble((f"{plain(evidence.doc_id)}: ", "dim")), 0
        marks = [(evidence.subject, "bold cyan", "[{}]"), (evidence.filler, "bold green", "{{{}}}")]
        for span, style, brackets in sorted(marks):
            start, end = (offset - evidence.start for offset in span)
            if done <= start and end <= len(evidence.sentence):
                words = plain(evidence.sentence[start:end])
                text.append(plain(evidence.sentence[done:start]))
                text.append(words if coloured else brackets.format(words), style)
                done = end
        self._print(depth, text.append(plain(evidence.sentence[done:])))

    def _print(self, depth: int, text: Text) -> None:
        if self._console.is_terminal:
            self._console.print(Padding.indent(text, 2 * depth))
        else:
            self._console.print(Text("  " * depth) + text, soft_wrap=True)
