"""Times as pages give them: in their metadata, in a line of text, or in their address."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime

from dateutil import parser

# Outside these years a date is a placeholder, such as 0001-01-01, or is in another calendar.
_YEARS = range(1800, 2100)
_LONGEST_TIME = 60
# The starts of the months' names, in the commonest languages of the web that spell them out.
_MONTHS = (
    "jan jän ene genn ocak stycz январ січ", "feb fév fev şubat lut феврал лют",
    "mar mär maart март берез", "apr avr abr nisan kwie апрел квіт", "may mai mei maj magg мая трав",
    "jun juin giu haziran czerw июн черв",
    "jul juil lug temmuz lipca июл лип", "aug août ago ağustos sierp август серп",
    "sep set eylül wrze сентябр верес", "oct okt ott out ekim paździer октябр жовт",
    "nov kasım listopada ноябр листопад", "dec dez déc dic des aralık grud декабр груд",
)  # fmt: skip
_MONTH_OF = {start: month for month, starts in enumerate(_MONTHS, 1) for start in starts.split()}
_MONTH = rf"(?P<name>{'|'.join(_MONTH_OF)})[^\W\d]{{0,7}}\.?"
_DAY, _YEAR = r"(?P<day>[0-3]?[0-9])", r"(?P<year>(?:19|20)[0-9]{2})"
_WRITTEN = [
    re.compile(rf"(?<![0-9]){pattern}(?![0-9])", re.IGNORECASE)
    for pattern in (
        rf"{_YEAR} ?[-/.年년] ?(?P<month>[01]?[0-9]) ?[-/.月월] ?{_DAY}",
        rf"\b{_MONTH} {_DAY}(?:st|nd|rd|th)?,? {_YEAR}",
        rf"{_DAY}(?:st|nd|rd|th|er|\.)? (?:de |of )?{_MONTH},? (?:de )?{_YEAR}",
        rf"{_DAY}\. ?(?P<month>[01]?[0-9])\. ?{_YEAR}",
        # With slashes, only a day above 12 shows which is which.
        rf"(?P<day>1[3-9]|[23][0-9])[/-](?P<month>[01]?[0-9])[/-]{_YEAR}",
        rf"(?P<month>[01]?[0-9])[/-](?P<day>1[3-9]|[23][0-9])[/-]{_YEAR}",
    )
]
_HAS_YEAR = re.compile(_YEAR)
_CLOCK = re.compile(r"(?<![0-9])[0-9]{1,2}:[0-9]{2}")
_IN_ADDRESS = re.compile(rf"[/_-]{_YEAR}([/-]?)(?P<month>[01][0-9])\2(?P<day>[0-3][0-9])(?![0-9])")


def stated_time(values: Iterable[str]) -> date | None:
    """The first value that is a time, or a later one that says the same more exactly."""
    best: date | None = None
    for moment in filter(None, map(_stated, values)):
        if best is None or _is_more_exact(moment, best):
            best = moment
        if isinstance(best, datetime) and best.utcoffset():
            break
    return best


def written_day(line: str) -> date | None:
    if not _HAS_YEAR.search(line):
        return None
    matches = (match for pattern in _WRITTEN if (match := pattern.search(line)))
    return _day(min(matches, key=re.Match.start, default=None))


def day_in_address(url: str) -> date | None:
    return _day(_IN_ADDRESS.search(url))


def iso(moment: date | None) -> str | None:
    if isinstance(moment, datetime):
        return moment.isoformat(timespec="seconds").replace("+00:00", "Z")
    return moment.isoformat() if moment else None


def _is_more_exact(moment: date, than: date) -> bool:
    """A time of day on that day, or the same time with the publisher's own offset from UTC."""
    if not isinstance(moment, datetime):
        return False
    if not isinstance(than, datetime):
        return moment.date() == than
    if than.tzinfo is None:
        return moment.tzinfo is not None and abs((moment.replace(tzinfo=None) - than).total_seconds()) < 15 * 3600
    return moment == than


def _stated(value: str) -> date | None:
    value = value.strip()[:_LONGEST_TIME]
    try:
        if re.fullmatch(r"1[0-9]{9}(?:[0-9]{3})?", value):
            return datetime.fromtimestamp(int(value[:10]), UTC)
        moment = datetime.fromisoformat(value)
    except ValueError:
        return _spelled(value)
    if moment.year not in _YEARS or moment.date() == date(1970, 1, 1):
        return None
    return moment if len(value) > len("2024-03-13") else moment.date()


def _spelled(value: str) -> date | None:
    day = written_day(value)
    if day is None or not (clock := _CLOCK.search(value)):
        return day
    # dateutil takes "GMT+8" as POSIX does, for eight hours behind.
    time = re.sub(r"(?:GMT|UTC)(?=[+-])| \(.*|,? [0-9]{4}$", "", value[clock.start() :])
    try:
        moment = parser.parse(time, default=datetime(day.year, day.month, day.day), tzinfos=_zone)
        moment.utcoffset()
    except (ValueError, OverflowError):
        return day
    return moment if moment.date() == day else day


def _zone(name: str | None, offset: int | None) -> int | None:
    """A zone's name, such as CST, can mean several offsets, so only a stated one counts."""
    return offset


def _day(match: re.Match[str] | None) -> date | None:
    if match is None:
        return None
    parts = match.groupdict()
    month = int(parts["month"]) if "month" in parts else _MONTH_OF.get(parts["name"].lower(), 0)
    try:
        return date(int(parts["year"]), month, int(parts["day"]))
    except ValueError:
        return None
