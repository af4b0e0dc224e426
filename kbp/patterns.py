"""The pattern language. docs/patterns.md describes it.

A sentence is written as its units, each followed by a space: `PERSON:ines_varga was born in CITY:pécs . `. A pattern
becomes three regular expressions over that string: for what lies before its two arguments, between them and after them.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path

import regex

from kbp.errors import InputError, suggestion
from kbp.records import Type

LONGEST_PATTERN = 10_000  # Characters, with its macros written out.
DEEPEST_NESTING = 20
SLOWEST_MATCH = 1.0  # Seconds of processor time. An ordinary match takes microseconds.

_ARGUMENTS = ("SUBJ", "FILL")
_SYNTAX = {"{": "(?:", "!{": "(?!", "}": ")", "}?": ")?", "}*": "){0,30}", "|": "|"}
_DEPTHS = {"{": 1, "!{": 1, "}": -1, "}?": -1, "}*": -1}
_SKIPPED = r"(?:(?!(?:not|never|\S+n't|denied|denies|nor) )\S+ )"
_SEVERAL_TOKENS = re.compile(r"[a-z](?:-[a-z]|'s$|[,;:)]$)|^\([a-z]")
_LONGEST_CONTEXT = 200  # Characters before the first argument in which a pattern's start is sought.


@dataclass(frozen=True)
class Pattern:
    relation: str
    confidence: float
    source: str
    subject_first: bool
    dependency: bool  # It matches the path between the arguments in the parse, not the words between them.
    expressions: tuple[str, str, str]  # Before, between and after.
    origin: tuple[Path, int]  # Its file and line.

    @cached_property
    def _compiled(self) -> list[regex.Pattern]:
        """On first use, since one question needs few of the patterns."""
        return list(map(regex.compile, self.expressions))

    def matches(self, text: str, first: tuple[int, int], second: tuple[int, int]) -> bool:
        """`first` and `second` are the characters of the two arguments' units."""
        before, between, after = self._compiled
        try:
            return bool(
                between.fullmatch(text, first[1], second[0], timeout=SLOWEST_MATCH)
                and after.match(text, second[1], timeout=SLOWEST_MATCH)
                and before.search(text, max(0, first[0] - _LONGEST_CONTEXT), first[0], timeout=SLOWEST_MATCH)
            )
        except TimeoutError as error:
            raise self._too_slow() from error

    def matches_path(self, path: str) -> bool:
        try:
            return bool(self._compiled[1].fullmatch(path, timeout=SLOWEST_MATCH))
        except TimeoutError as error:
            raise self._too_slow() from error

    def _too_slow(self) -> InputError:
        cause = "the pattern can match a sentence in too many ways; use fewer gaps, and none inside `{ }*`"
        return InputError(self.origin[0], cause, self.origin[1])


def expand_macros(source: str, macros: Mapping[str, str]) -> str:
    def body(name: str) -> str:
        if name not in macros:
            raise ValueError(f"{name} is not defined above this line.{suggestion(name, macros)}")
        return f"{{ {macros[name]} }}"

    expanded = ""
    for i, part in enumerate(re.split(r"(\$[a-z_]+)", source)):
        expanded += body(part) if i % 2 else part
        if len(expanded) > LONGEST_PATTERN:
            raise ValueError(f"with its macros written out, the line is longer than {LONGEST_PATTERN:,} characters")
    return expanded


def compile_pattern(
    source: str, relation: str, confidence: float, macros: Mapping[str, str], *, swapped: bool, origin: tuple[Path, int]
) -> Pattern:
    """Raises ValueError, with the cause. `swapped` says that the pattern's SUBJ is the relation's filler."""
    elements = expand_macros(source, macros).split()
    if sorted(element for element in elements if element in _ARGUMENTS) != sorted(_ARGUMENTS):
        raise ValueError("a pattern needs SUBJ and FILL, once each, with spaces around them")
    first, second = sorted(map(elements.index, _ARGUMENTS))
    before, between, after = map(translate, (elements[:first], elements[first + 1 : second], elements[second + 1 :]))
    return Pattern(
        relation=relation,
        confidence=confidence,
        source=source,
        subject_first=(elements[first] == "SUBJ") != swapped,
        dependency=any(re.match(r"[<>]\w", element) for element in elements),
        expressions=(before and rf"(?<!\S)(?:{before})\Z", between, after),
        origin=origin,
    )


def translate(elements: Sequence[str]) -> str:
    """The regular expression of a run of elements. Raises ValueError, with the cause."""
    expression = "".join(map(_element, elements))
    depths = list(accumulate((_DEPTHS.get(element, 0) for element in elements), initial=0))
    if min(depths) < 0 or depths[-1]:
        raise ValueError("the braces do not balance, or SUBJ or FILL is inside them")
    if max(depths) > DEEPEST_NESTING:
        raise ValueError(f"the braces are nested more than {DEEPEST_NESTING} deep")
    return expression


def _element(element: str) -> str:
    if element in _SYNTAX:
        return _SYNTAX[element]
    if gap := re.fullmatch(r"\.\.([0-9]+)", element):
        if len(gap[1]) > 2:
            raise ValueError(f"the gap {element} is longer than ..99")
        return f"{_SKIPPED}{{0,{gap[1]}}}"
    optional = element.endswith("?") and len(element) > 1
    choices = element[: -1 if optional else None].split("|")
    if "" in choices or "{" in element or "}" in element:
        raise ValueError(f"cannot read {element}: put spaces around braces, and a word on each side of |")
    return f"(?:(?:{'|'.join(map(_word, choices))}) )" + "?" * optional


def _word(word: str) -> str:
    if word.isupper():
        if word not in Type.__members__:
            raise ValueError(f"{word} is not a type; write words in lower case.{suggestion(word, Type)}")
        return rf"{word}:\S+"
    if _SEVERAL_TOKENS.search(word.lower()):
        raise ValueError(f"{word} is several tokens; put spaces around hyphens and punctuation, and before 's")
    return r"(?:[A-Z_]+:)?" + r"\S*".join(map(re.escape, word.lower().split("*")))
