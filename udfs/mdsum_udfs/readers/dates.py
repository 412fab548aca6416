"""Dates in any usual type or spelling, to a moment in UTC and the publisher's own calendar day."""

import functools
import re
from datetime import UTC, date, datetime, timedelta
from typing import Any, NamedTuple

from dateutil import parser

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.readers.zones import split_zone

_NO_DATE = {"", "-", "na", "n/a", "nan", "nat", "none", "null", "unknown"}
_NUMERIC_DATE = re.compile(r"(?<![\d:./-])(\d{1,2})([-/.])(\d{1,2})\2(?:\d{4}|\d{2})(?!\d)")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
# Programs write the years 1 and 9999 where they have no date.
_YEARS = range(1500, 2500)
_LONGEST = 120
# With no time of day, a zone says nothing.
_DAY_IN_A_ZONE = re.compile(
    r"([^:]*[ /.-]\d{4}|\d{4}-\d\d-\d\d)(?: [A-Z]{1,3}T| ?(?:GMT|UTC|Z)(?:[-+][\d:]+)?|[-+]\d\d:\d\d)"
)
_LABEL = re.compile(r"(?i)^(?:(?:first|last) )?(?:published|updated|posted)(?: on| at)?:? |[|·•]| [-–—] ")
# The months of German, French, Spanish, Italian, Portuguese and Dutch, as Nexis and Factiva export them.
_MONTHS = {
    "Jan": "jänner januari? janvier janeiro enero gennaio", "Feb": "februari? février fevereiro febrero febbraio",
    "Mar": "märz mars março marzo maart", "Apr": "april avril abril aprile", "May": "mai maio mayo maggio mei",
    "Jun": "juni juin junho junio giugno", "Jul": "juli juillet julho julio luglio", "Aug": "august(?:us)? août agosto",
    "Sep": "september septembre setembro septiembre settembre", "Oct": "oktober octobre outubro octubre ottobre",
    "Nov": "november novembre novembro noviembre", "Dec": "de[cz]ember décembre dezembro diciembre dicembre",
}  # fmt: skip
_FOREIGN_MONTH = re.compile(
    r"(?i)^(?:[^\W\d]|[-,. ])*(?P<day>\d\d?)(?:\.|er)? (?:de )?(?:"
    + "|".join(f"(?P<{month}>{names.replace(' ', '|')})" for month, names in _MONTHS.items())
    + r") (?:de )?(?P<year>\d{4})(?:,? [^\W\d]+\b)?"
)


class AmbiguousDateError(UsageError):
    pass


class Dated(NamedTuple):
    date: str | None  # None where the zone is not known, which leaves the day certain and the moment open
    local_day: str


def names_no_date(value: Any) -> bool:
    return isinstance(value, str) and value.strip().lower() in _NO_DATE


def shows_day_first(value: Any) -> bool | None:
    """What a date such as 25/03/2021 shows about the order of day and month, if anything."""
    match = _NUMERIC_DATE.search(value) if isinstance(value, str) else None
    if match is None:
        return None
    if int(match[3]) > 12:
        return False
    return True if int(match[1]) > 12 or match[2] == "." else None


def as_date(value: Any, day_first: bool | None) -> Dated | None:
    """None for what is no whole date. A time with no zone is taken as UTC."""
    try:
        moment, has_known_zone = _moment(value, day_first)
        in_utc = moment.astimezone(UTC) if moment.tzinfo else moment
    except AmbiguousDateError:
        raise
    except (ValueError, ArithmeticError, OSError):
        return None
    if moment.year not in _YEARS:
        return None
    return Dated(in_utc.isoformat()[:19] + "Z" if has_known_zone else None, moment.isoformat()[:10])


def _moment(value: Any, day_first: bool | None) -> tuple[datetime, bool]:
    if isinstance(value, datetime):
        return value, True
    if isinstance(value, date):
        return datetime.fromisoformat(str(value)), True
    text = f"{value:f}".rstrip("0").removesuffix(".") if isinstance(value, float) else " ".join(str(value).split())
    if len(text) > _LONGEST:
        raise ValueError("too long for a date")
    if number := re.fullmatch(r"(?:/Date\()?([0-9]+)(\.[0-9]+)?(?:(?:[-+]\d{4})?\)/)?", text):
        return _from_number(number[1], float(number[2] or 0)), True
    text = day[1] if (day := _DAY_IN_A_ZONE.fullmatch(text)) else text
    try:
        return datetime.fromisoformat(text), True
    except ValueError:
        return _spelled_moment(text, day_first)


def _from_number(digits: str, fraction: float) -> datetime:
    if len(digits) == 5:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round((int(digits) + fraction) * 86_400))
    if len(digits) in (8, 14) or (len(digits) == 12 and digits.startswith(("19", "20"))):
        return datetime.strptime(digits.ljust(14, "0"), "%Y%m%d%H%M%S")
    if len(digits) not in (9, 10, 12, 13, 15, 16, 18, 19):
        raise ValueError("no epoch in seconds, or in their thousandths, millionths or billionths")
    return datetime.fromtimestamp(int(digits) // 1000 ** ((len(digits) - 9) // 3), UTC)


@functools.lru_cache(4096)
def _spelled_moment(text: str, day_first: bool | None) -> tuple[datetime, bool]:
    numeric = _NUMERIC_DATE.search(text)
    shown = shows_day_first(text)
    if numeric and shown is None and day_first is None and int(numeric[1]) != int(numeric[3]):
        raise AmbiguousDateError(f"the date {text!r} can be read two ways: give --day-first or --no-day-first")
    is_day_first = numeric is not None and bool(day_first if shown is None else shown)
    rest, zone = split_zone(_in_english(_LABEL.sub(" ", text)))
    # dateutil fills what is missing from `default`, so two defaults show whether the date is whole.
    first, second = (
        parser.parse(rest, default=default, dayfirst=is_day_first, tzinfos=_zone_elsewhere)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
    )
    if first.date() != second.date():
        raise ValueError("the day, month or year is missing")
    return first.replace(tzinfo=zone), zone is not None


def _zone_elsewhere(name: str | None, offset: int | None) -> None:
    """dateutil reverses the sign of GMT+8, and takes a zone that it does not know for none."""
    if offset or (name and offset is None):
        raise ValueError("a zone that does not follow the time of day")


def _in_english(text: str) -> str:
    text = re.sub(r"(\d+) ?[年년] ?(\d+) ?[月월] ?(\d+) ?[日일]", r"\1-\2-\3 ", text)
    text = re.sub(r"(\d+)[時时](\d+)分", r"\1:\2", text).removesuffix(" Uhr")
    if match := _FOREIGN_MONTH.match(text):
        month = next(month for month in _MONTHS if match[month])
        return f"{match['day']} {month} {match['year']} {text[match.end() :]}"
    return text
