"""Showing documents' text in a terminal, where it must stay text."""

import re

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from kbp.statements import Evidence, readable

# Control characters start the terminal's escape sequences, and the others reorder what it shows.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    return _UNSAFE.sub("\ufffd", re.sub(r"\s+", " ", readable(text)))


def short_date(filler: str) -> str:
    """1994 for 1994-XX-XX. Any other filler is as it was."""
    return re.sub(r"^(\d{4}(?:-\d\d)?)(?:-XX)+$", r"\1", filler)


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
        text, done = Text.assemble((f"{plain(evidence.doc_id)}: ", "dim")), 0
        marks = [(evidence.subject, "[{}]"), (evidence.filler, "{{{}}}")]
        for span, brackets in sorted(marks):
            start, end = (offset - evidence.start for offset in span)
            if done <= start and end <= len(evidence.sentence):
                text.append(plain(evidence.sentence[done:start]))
                text.append(self._marked(brackets.format(plain(evidence.sentence[start:end]))))
                done = end
        text.append(plain(evidence.sentence[done:]))
        self._print(depth, text.append(f"  (inferred: {plain(evidence.rule)})", "dim") if evidence.rule else text)

    def example(self, depth: int, sentence: str) -> None:
        """A sentence that has those brackets already."""
        pieces = re.split(r"(\[.*?\]|\{.*?\})", plain(sentence))
        self._print(depth, Text.assemble(*(self._marked(piece) if i % 2 else piece for i, piece in enumerate(pieces))))

    def gap(self) -> None:
        self._console.print()

    def _marked(self, bracketed: str) -> Text:
        coloured = self._console.color_system and not self._console.no_color
        return Text(bracketed[1:-1] if coloured else bracketed, "bold cyan" if bracketed[0] == "[" else "bold green")

    def _print(self, depth: int, text: Text) -> None:
        if self._console.is_terminal:
            self._console.print(Padding.indent(text, 2 * depth))
        else:
            self._console.print(Text("  " * depth) + text, soft_wrap=True)
