"""The pattern language. docs/patterns.md describes it.

A sentence is written as its units, each followed by a space: `PERSON:ines_varga was born in CITY:pécs . `. A pattern becomes three
regular expressions over that string: for what lies before its two arguments, between them and after them.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from kbp.errors import suggestion
from kbp.records import Type

_ARGUMENTS = ("SUBJ", "FILL")
_GAP = re.compile(r"\.\.(\d\d?)")
_SKIPPED = r"(?:(?!(?:not|never|\S+n't|denied|denies|nor) )\S+ )"
_LONGEST_CONTEXT = 200  # Characters before the first argument in which a pattern's start is sought.


@dataclass(frozen=True)
class Pattern:
    relation: str
    confidence: float
    source: str
    subject_first: bool
    dependency: bool  # It matches the path between the arguments in the parse, not the words between them.
    before: re.Pattern[str] | None
    between: re.Pattern[str]
    after: re.Pattern[str]

    def matches(self, text: str, first: tuple[int, int], second: tuple[int, int]) -> bool:
        """`first` and `second` are the characters of the two arguments' units."""
        return bool(
            self.between.fullmatch(text, first[1], second[0])
            and self.after.match(text, second[1])
            and (not self.before or self.before.search(text, max(0, first[0] - _LONGEST_CONTEXT), first[0]))
        )


def expand_macros(source: str, macros: Mapping[str, str]) -> str:
    def body(match: re.Match[str]) -> str:
        if match[0] not in macros:
            raise ValueError(f"{match[0]} is not defined above this line.{suggestion(match[0], macros)}")
        return f"{{ {macros[match[0]]} }}"

    return re.sub(r"\$[a-z_]+", body, source)


def compile_pattern(
    source: str, relation: str, confidence: float, macros: Mapping[str, str], *, swapped: bool
) -> Pattern:
    """Raises ValueError, with the cause. `swapped` says that the pattern's SUBJ is the relation's filler."""
    elements = expand_macros(source, macros).split()
    if sorted(element for element in elements if element in _ARGUMENTS) != sorted(_ARGUMENTS):
        raise ValueError("a pattern needs SUBJ and FILL, once each, with spaces around them")
    first, second = sorted(map(elements.index, _ARGUMENTS))
    before, between, after = (
        "".join(map(_regex, part)) for part in (elements[:first], elements[first + 1 : second], elements[second + 1 :])
    )
    try:
        return Pattern(
            relation=relation,
            confidence=confidence,
            source=source,
            subject_first=(elements[first] == "SUBJ") != swapped,
            dependency=any(re.match(r"[<>]\w", element) for element in elements),
            before=re.compile(rf"(?<!\S)(?:{before})\Z") if before else None,
            between=re.compile(between),
            after=re.compile(after),
        )
    except re.error as error:
        raise ValueError("its braces do not balance on each side of SUBJ and FILL") from error


def _regex(element: str) -> str:
    if syntax := {"{": "(?:", "}": ")", "}?": ")?", "}*": "){0,30}", "|": "|", "!{": "(?!"}.get(element):
        return syntax
    if gap := _GAP.fullmatch(element):
        return f"{_SKIPPED}{{0,{gap[1]}}}"
    optional = element.endswith("?") and len(element) > 1
    choices = "|".join(map(_word, element[: -1 if optional else None].split("|")))
    return f"(?:(?:{choices}) )" + "?" * optional


def _word(word: str) -> str:
    if word.isupper():
        if word not in Type.__members__:
            raise ValueError(f"{word} is not a type; write words in lower case.{suggestion(word, Type)}")
        return rf"{word}:\S+"
    return r"(?:[A-Z_]+:)?" + r"\S*".join(map(re.escape, word.lower().split("*")))
