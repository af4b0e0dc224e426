"""Dates, numbers and web addresses, by rule.

Each token becomes one letter for its class, so that a regular expression can match runs of tokens. Besides the letters
of `_CLASSES` and `_SHAPES`, M is a month, W a weekday, N a plural noun and "." any other word.
"""

import calendar
import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import lru_cache

from kbp.pipeline.annotate.tokens import URL
from kbp.records import Type

_MONTH_NAMES = "January February March April May June July August September October November December".split()
_MONTHS = {form: i for i, name in enumerate(_MONTH_NAMES, 1) for form in (name, name[:3], name[:3] + ".")}
_MONTHS |= {"Sept": 9, "Sept.": 9} | {name.upper(): i for i, name in enumerate(_MONTH_NAMES, 1)}
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_UNITS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_COUNTS = {"a": 1} | {word: i for i, word in enumerate(_UNITS.split(), 1)}
_COUNTS |= {word: 10 * i for i, word in enumerate(_TENS.split(), 2)}
_CLASSES = {
    "w": _UNITS,
    "t": _TENS,
    "k": "hundred thousand million billion dozen",
    "l": "last this next",
    "z": "year",
    "u": "years month months week weeks day days decade decades",
    "s": "spring summer autumn fall winter",
    "y": "yesterday today",
    "p": "in since until from by early late mid",
    "g": "ago",
    "a": "a",
    "e": "the",
    "o": "of",
    "&": "and",
    ",": ",",
    "-": "-",
}
_WORD_CLASSES = {word: letter for letter, words in _CLASSES.items() for word in words.split()}
_SHAPES = re.compile(
    r"(?P<Y>1\d{3}|20\d\d)|(?P<d>0?[1-9]|[12]\d|3[01])|(?P<r>(?:[1-9]|[12]\d|3[01])(?:st|nd|rd|th))|(?P<h>[1-9]\d\d)"
    rf"|(?P<F>\d\d?[/.]\d\d?[/.]\d{{4}}|\d{{4}}[/.]\d\d?[/.]\d\d?)|(?P<n>\d[\d,.]*)|(?P<U>{URL.pattern})"
)
_VALUES = re.compile(
    r"""(?P<DATE>
        (?:W,?)? (?:[dr]o?M | M(?:d|e?r)) (?:,?Y | (?:h|(?<!M),h)(?![No]) | o?lz)?  # Monday, 5 March 1990
        | M (?:[,o]?Y | o?lz) | (?<=p)M  # March of last year; in March
        | Y-d-d | F | Y
        | (?<!e)l[zus] | l[MW] | [Wy]  # "The next day" and "the last year" do not count from today.
        | (?:t-w|[dhwta])[zu]g
    )
    | (?P<NUMBER> (?:t-w|[dhnwt]|a(?=k)) k* (?:(?<=k)&(?:t-w|[wt])(?!k))? )
    | (?P<URL>U)""",
    re.VERBOSE,
)


@lru_cache(maxsize=200_000)
def _letter(word: str) -> str:
    if word in _MONTHS or word in _WEEKDAYS:
        return "M" if word in _MONTHS else "W"
    shape = _SHAPES.fullmatch(word)
    return _WORD_CLASSES.get(word.lower()) or (shape and shape.lastgroup) or "."


def find_values(words: list[str], tags: list[str]) -> Iterator[tuple[int, int, Type]]:
    plurals = {i for i, tag in enumerate(tags) if tag == "NNS"}
    letters = "".join("N" if letter == "." and i in plurals else letter for i, letter in enumerate(map(_letter, words)))
    for match in _VALUES.finditer(letters):
        first, last = match.span()
        counts = match[0] == "Y" and last in plurals and not letters.endswith("p", 0, first)  # "2000 workers"
        yield first, last, Type.NUMBER if counts else Type(str(match.lastgroup))


def normalise_date(words: list[str], today: date | None, *, future: bool = False) -> str | None:
    """The date as YYYY-MM-DD, with X for what is unknown. A relative date needs `today`, and is otherwise None."""
    letters = "".join(map(_letter, words))
    parts = dict(zip(letters, words, strict=True))
    if letters == "Y-d-d":
        return _format(int(words[0]), int(words[2]), int(words[4]))
    if letters == "F":
        numbers = list(map(int, re.findall(r"\d+", words[0])))
        if words[0][:4].isdigit():
            return _format(*numbers)
        one, other, year = numbers
        ambiguous = one != other and max(one, other) <= 12
        return _format(year) if ambiguous else _format(year, min(one, other), max(one, other))
    month = _MONTHS.get(parts.get("M", ""))
    day = int((parts.get("d") or parts.get("r", "0th")[:-2]) if month else 0) or None
    if "Y" in parts or (month and "h" in parts):
        return _format(int(parts.get("Y") or parts["h"]), month, day)
    if today is None:
        return _format(None, month, day) if month else None
    shift = {"last": -1, "this": 0, "next": 1}.get(parts.get("l", "").lower())
    if month:
        if shift is None or (shift and "z" not in parts):
            ahead = (month, day or 0) > (today.month, today.day) or (shift == -1 and month == today.month)
            shift = int(not ahead and month != today.month) if future or shift == 1 else -ahead
        return _format(today.year + shift, month, day)
    if "W" in parts:
        back = (today.weekday() - _WEEKDAYS.index(parts["W"])) % 7
        back = -(-back % 7) if future or shift == 1 else back or 7 * (shift == -1)
        return _shifted(today, -back, "day")
    if "y" in parts:
        return _shifted(today, -(words[0].lower() == "yesterday"), "day")
    if "s" in parts:
        return _format(today.year - (shift == -1 and today.month < 10) + (shift == 1))
    if shift is None:
        shift = -sum(int(word) if word.isdigit() else _COUNTS.get(word.lower(), 0) for word in words)
    return _shifted(today, shift, parts.get("u", "year").lower().removesuffix("s"))


def _shifted(today: date, count: int, unit: str) -> str | None:
    if unit in ("day", "week"):
        day = today + timedelta(days=count * (7 if unit == "week" else 1))
        return _format(day.year, day.month, day.day if unit == "day" else None)
    if unit == "month":
        year, month = divmod(today.year * 12 + today.month - 1 + count, 12)
        return _format(year, month + 1)
    return _format(today.year + count * (10 if unit == "decade" else 1))


def _format(year: int | None, month: int | None = None, day: int | None = None) -> str | None:
    if (year is not None and year < 1) or (month or 1) > 12:
        return None
    if month and day and day > calendar.monthrange(year or 2000, month)[1]:  # An unknown year may be a leap year.
        return None
    return "-".join(f"{part:0{width}}" if part else "X" * width for part, width in ((year, 4), (month, 2), (day, 2)))
