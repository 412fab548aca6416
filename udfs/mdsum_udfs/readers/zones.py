"""The time zones that news dates name."""

import re
from datetime import UTC, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

# CST and BST have rivals in China and Bangladesh, but mail and feeds, and the British press, settle their meaning.
# Those that nothing settles, such as IST, AST and GST, are left out.
_HOURS = {
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8,
    "HST": -10, "HDT": -9, "ADT": -3, "NST": -3.5, "NDT": -2.5, "BRT": -3, "ART": -3, "COT": -5,
    "BST": 1, "WEST": 1, "CEST": 2, "MESZ": 2, "EEST": 3, "MSK": 3, "TRT": 3, "IDT": 3,
    "WAT": 1, "CAT": 2, "SAST": 2, "EAT": 3, "PKT": 5, "NPT": 5.75, "ICT": 7, "WIB": 7, "WITA": 8,
    "SGT": 8, "HKT": 8, "MYT": 8, "PHT": 8, "JST": 9, "KST": 9,
    "AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
    "UTC": 0, "GMT": 0, "UT": 0, "Z": 0, "WET": 0, "CET": 1, "MEZ": 1, "EET": 2,
}  # fmt: skip
# These follow their region's summer time.
_REGIONS = {
    "ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver", "PT": "America/Los_Angeles",
    "AKT": "America/Anchorage", "HT": "Pacific/Honolulu", "AET": "Australia/Sydney", "NZT": "Pacific/Auckland",
}  # fmt: skip
_SPELLED_OUT = re.compile(r"(?:eastern|central|mountain|pacific)(?: (standard|daylight))?(?: time)?", re.IGNORECASE)
_OFFSET = r"(?:(?:GMT|UTC?) ?|(?<=[\d\sMm]))(?P<sign>[-+−])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?(?!\d)"
_NAME = r"[A-Z][a-z]+(?:/[\w-]+)+|(?:[A-Z][a-z]+ ){1,4}[Tt]ime|(?i:eastern|central|mountain|pacific)|[A-Za-z]{1,5}"
# A zone stands right after the time of day, which keeps it apart from the hyphens and words of a date.
_AFTER_TIME = re.compile(
    r"(?P<time>(?<![-+−\d])\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?(?i:[ap]\.?m\b\.?))?|\d ?(?i:[ap]\.?m\b\.?))"
    rf"(?: ?[(\[]?(?:{_OFFSET}|(?P<name>{_NAME})\b)[)\]]?(?: ?\([^()]*\)| ?\[[^\[\]]*\])?)?"
)
_DATE_WORDS = re.compile(r"(?i)jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun|on$|hrs|uhr")


def split_zone(text: str) -> tuple[str, tzinfo | None]:
    """The date without its zone, and the zone: UTC if it names none, and None if it names one that is not known."""
    match = _AFTER_TIME.search(text)
    if match is None or not (match["sign"] or match["name"]) or _DATE_WORDS.match(match["name"] or ""):
        return text, UTC
    rest = f"{text[: match.end('time')]} {text[match.end() :]}"
    if match["name"]:
        return rest, _named(match["name"])
    offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
    return rest, timezone(offset if match["sign"] == "+" else -offset)


def _named(name: str) -> tzinfo | None:
    if spelled := _SPELLED_OUT.fullmatch(name):
        name = name[0] + (spelled[1] or "")[:1] + "T"
    elif " " in name:
        name = "".join(word[0] for word in name.split()) if name.startswith(("Central Eu", "Greenwich", "Brit")) else ""
    if name.upper() in _HOURS:
        return timezone(timedelta(hours=_HOURS[name.upper()]))
    try:
        return ZoneInfo(name if "/" in name else _REGIONS[name.upper()])
    except (ZoneInfoNotFoundError, KeyError, ValueError, OSError):
        return None
