"""Dates, numbers and web addresses, by rule.

Each token becomes one letter for its class, so that a regular expression can match runs of tokens.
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
_MONTHS |= {"Sept": 9, "Sept.": 9}
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_SMALL_NUMBERS = "a one two three four five six seven eight nine ten eleven twelve".split()
_CLASSES = {
    "w": " ".join(_SMALL_NUMBERS[1:]) + " thirteen fourteen fifteen sixteen seventeen eighteen nineteen",
    "t": "twenty thirty forty fifty sixty seventy eighty ninety",
    "k": "hundred thousand million billion dozen",
    "l": "last this next",
    "u": "year years month months week weeks day days decade decades",
    "s": "spring summer autumn fall winter",
    "y": "yesterday today",
    "p": "in since until from by early late mid",
    "g": "ago",
    "a": "a",
    "o": "of",
    ",": ",",
    "-": "-",
}
_WORD_CLASSES = {word: letter for letter, words in _CLASSES.items() for word in words.split()}
_SHAPES = re.compile(
    r"(?P<Y>1\d{3}|20\d\d)|(?P<d>0?[1-9]|[12]\d|3[01])|(?P<r>(?:[1-9]|[12]\d|3[01])(?:st|nd|rd|th))|(?P<h>[1-9]\d\d)"
    rf"|(?P<F>\d\d?[/.]\d\d?[/.]\d{{4}})|(?P<n>\d[\d,.]*)|(?P<U>{URL.pattern})"
)
_VALUES = re.compile(
    r"(?P<DATE>(?:W,?)?(?:[dr]o?M(?:,?Y|h)?|M[dr](?:,?[Yh])?)|M[,o]?Y|Mo?lu|Y-d-d|F|Y|l[MWus]|(?<=p)M|[Wy]|[dhwa]ug)"
    r"|(?P<NUMBER>(?:t-w|[dhnwt]|a(?=k))k*)|(?P<URL>U)"
)


@lru_cache(maxsize=200_000)
def _letter(word: str) -> str:
    if word in _MONTHS or word in _WEEKDAYS:
        return "M" if word in _MONTHS else "W"
    shape = _SHAPES.fullmatch(word)
    return _WORD_CLASSES.get(word.lower()) or (shape and shape.lastgroup) or "."


def find_values(words: list[str], tags: list[str]) -> Iterator[tuple[int, int, Type]]:
    letters = "".join(map(_letter, words))
    for match in _VALUES.finditer(letters):
        first, last = match.span()
        counts = match[0] == "Y" and tags[last : last + 1] == ["NNS"] and letters[first - 1] != "p"  # "2000 workers"
        yield first, last, Type.NUMBER if counts else Type(str(match.lastgroup))


def normalise_date(words: list[str], today: date | None, *, future: bool = False) -> str | None:
    """The date as YYYY-MM-DD, with X for what is unknown. A relative date needs `today`, and is otherwise None."""
    letters = "".join(map(_letter, words))
    parts = dict(zip(letters, words, strict=True))
    if letters == "Y-d-d":
        return _format(int(words[0]), int(words[2]), int(words[4]))
    if letters == "F":
        one, other, year = map(int, re.findall(r"\d+", words[0]))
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
        if shift is None or (shift and "u" not in parts):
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
        count = words[0].lower()
        if not count.isdigit() and count not in _SMALL_NUMBERS:
            return None
        shift = -(int(count) if count.isdigit() else max(1, _SMALL_NUMBERS.index(count)))
    return _shifted(today, shift, parts["u"].lower().removesuffix("s"))


def _shifted(today: date, count: int, unit: str) -> str | None:
    if unit in ("day", "week"):
        day = today + timedelta(days=count * (7 if unit == "week" else 1))
        return _format(day.year, day.month, day.day if unit == "day" else None)
    if unit == "month":
        year, month = divmod(today.year * 12 + today.month - 1 + count, 12)
        return _format(year, month + 1)
    return _format(today.year + count * (10 if unit == "decade" else 1))


def _format(year: int | None, month: int | None = None, day: int | None = None) -> str | None:
    if (year is not None and year < 1) or (month and (month > 12 or (day or 1) > calendar.monthrange(2000, month)[1])):
        return None
    return "-".join(f"{part:0{width}}" if part else "X" * width for part, width in ((year, 4), (month, 2), (day, 2)))
