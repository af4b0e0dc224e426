"""The date of a document, where it is stated in full and can be read in only one way."""

import datetime
import re

from dateutil import parser

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_FULL_YEAR = re.compile(r"(?<![\d+])\d{4}(?!\d)|^(?:19|20)\d{6}(?:\d{6})?(?!\d)")
# Outside these years, eight digits in an id are more likely a serial number.
_IN_ID = re.compile(r"(?<!\d)(?:(19[89]\d|20[0-3]\d)(\d\d)(\d\d)(?![^\W_])|(\d{4})-(\d\d)-(\d\d)(?!\d))")
_HASH = re.compile(r"[0-9a-f]{16,}")
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_WRITTEN = rf"(?i:{_MONTH}\s+{_DAY},?\s+\d{{4}}|{_DAY}\s+{_MONTH},?\s+\d{{4}}|\d{{4}}-\d\d-\d\d)"
_DATELINE = re.compile(
    rf"""(?:(?:Date|Published):?\ +)? (?:\w+day,?\ +)? (?P<alone>{_WRITTEN}) $
       | [A-Z]{{3}}[\w .,'-]{{0,40}}?,\ + (?P<after_place>{_WRITTEN}) \ * (?:$|[-(/\u2013\u2014])""",
    re.VERBOSE,
)
_FIRST_LINES = re.compile(r"\s*+([^\r\n\u2029]{0,100})[^\r\n\u2029]*+" * 3)


def parse_date(value: str) -> datetime.date | None:
    """The day that a field such as `2013-02-14T09:30` or `14 Feb 2013` names. None for `01/02/2013` or `May 2013`."""
    value = value.strip()
    if match := _YEAR_FIRST.match(value):
        return _date(match)
    if len(value) > 100 or not _FULL_YEAR.search(value):
        return None
    # Whatever the value leaves open makes the two readings differ.
    try:
        one = parser.parse(value, default=datetime.datetime(2000, 1, 1), ignoretz=True)
        other = parser.parse(
            value, default=datetime.datetime(2004, 3, 3), ignoretz=True, dayfirst=not value[:4].isdigit()
        )
    except (ValueError, ArithmeticError):
        return None
    return one.date() if one.date() == other.date() else None


def find_date(dateline: str) -> datetime.date | None:
    """The first full date in text that is marked up as a dateline."""
    match = re.search(rf"\b{_WRITTEN}\b", dateline[:200])
    return parse_date(match[0]) if match else None


def date_in_id(name: str) -> datetime.date | None:
    match = _IN_ID.search(name)
    return _date(match) if match and not _HASH.fullmatch(name) else None


def date_in_dateline(text: str) -> datetime.date | None:
    """The date in one of the first three lines, if that line is a date alone or opens as `OSLO, May 3, 2013 (AP)`."""
    lines = _FIRST_LINES.match(text)
    for line in lines.groups() if lines else ():
        if match := _DATELINE.match(line.rstrip()):
            return parse_date(match["alone"] or match["after_place"])
    return None


def _date(match: re.Match[str]) -> datetime.date | None:
    try:
        return datetime.date(*(int(part) for part in match.groups() if part))
    except ValueError:
        return None
