"""Cells as they come, in any usual type or spelling, to the values that tables hold."""

import ast
import json
import math
import re
import tokenize
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Any

from dateutil import parser

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.readers.source import BadRecordError, check_decoded

_NO_DATE = {"", "-", "na", "n/a", "nan", "nat", "none", "null", "unknown"}
_NUMERIC_DATE = re.compile(r"\s*(\d{1,2})([-/.])(\d{1,2})\2(?:\d{4}|\d{2})(?!\d)")
_ZONE_HOURS = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "BST": 1}
_ZONE_HOURS |= {"CET": 1, "CEST": 2, "JST": 9, "ET": -5, "CT": -6, "PT": -8}
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


class AmbiguousDateError(UsageError):
    pass


def is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def as_text(value: Any, column: str) -> str:
    """A missing text is an empty one."""
    if is_missing(value):
        return ""
    if isinstance(value, bytes):
        value = value.decode(errors="surrogateescape")
    if not isinstance(value, str):
        raise BadRecordError(f"{column} must be text, not {type(value).__name__}")
    return check_decoded(value)


def as_label(value: Any, column: str) -> str | None:
    """An id or other short value. The number 7, 7.0 and "7" are one id."""
    if isinstance(value, int | float | Decimal) and not isinstance(value, bool) and not is_missing(value):
        return str(int(value) if math.isfinite(value) and value == int(value) else value)
    return as_text(value, column).strip() or None


def as_list(value: Any) -> list[Any] | None:
    """A list, or one that a spreadsheet cell holds as JSON or as pandas prints it. None for anything else."""
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, str) and re.match(r"""\s*\[\s*(["'{]|\]\s*$|null|None)""", value):
        try:
            return json.loads(value, strict=False)
        except ValueError:
            return _python_list(value)
    return None


def as_texts(value: Any, column: str) -> list[str]:
    items = as_list(value)
    texts = (as_text(item, column) for item in ([value] if items is None else items))
    return [text for text in texts if text.strip()]


def _python_list(cell: str) -> list[Any] | None:
    try:
        value = ast.literal_eval(cell.strip())
        tokens = tokenize.generate_tokens(iter(cell.strip().splitlines(keepends=True)).__next__)
        # NumPy prints an array without commas, and Python would join its texts into one.
        if all(isinstance(item, str) for item in value):
            return [ast.literal_eval(token.string) for token in tokens if token.type == tokenize.STRING]
    except (ValueError, SyntaxError, TypeError, tokenize.TokenError):
        return None
    return value if isinstance(value, list) else None


def shows_day_first(value: Any) -> bool | None:
    """What a date such as 25/03/2021 shows about the order of day and month, if anything."""
    match = _NUMERIC_DATE.match(value) if isinstance(value, str) else None
    if match is None:
        return None
    if int(match[3]) > 12:
        return False
    return True if int(match[1]) > 12 or match[2] == "." else None


def as_date(value: Any, day_first: bool | None) -> str | None:
    """ISO 8601 in UTC. A time with no zone is taken as UTC."""
    if is_missing(value) or (isinstance(value, str) and value.strip().lower() in _NO_DATE):
        return None
    try:
        moment = _moment(value, day_first)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment
    except AmbiguousDateError:
        raise
    except (ValueError, OverflowError, OSError, TypeError):
        raise BadRecordError(f"cannot read the date {str(value)[:80]!r}") from None
    return moment.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"


def _moment(value: Any, day_first: bool | None) -> datetime:
    if isinstance(value, datetime):
        return value
    if isinstance(value, date):
        return datetime.fromisoformat(str(value))
    text = re.sub(r"(\d+)年(\d+)月(\d+)日", r"\1-\2-\3 ", str(value)).strip()
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(days=float(text))
    if re.fullmatch(r"\d{9,10}(\.\d+)?|\d{13}(\.0)?", text):
        return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return _spelled_moment(text, day_first)


def _spelled_moment(text: str, day_first: bool | None) -> datetime:
    numeric = _NUMERIC_DATE.match(text)
    shown = shows_day_first(text)
    if numeric and shown is None and day_first is None and int(numeric[1]) != int(numeric[3]):
        raise AmbiguousDateError(f"the date {text!r} can be read two ways: give --day-first or --no-day-first")
    is_day_first = numeric is not None and bool(day_first if shown is None else shown)
    zones = {name: hours * 3600 for name, hours in _ZONE_HOURS.items()}
    # dateutil fills what is missing from `default`, so two defaults show whether the date is whole.
    first, second = (
        parser.parse(text, default=default, dayfirst=is_day_first, tzinfos=zones)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
    )
    if first != second:
        raise ValueError("the day, month or year is missing")
    return first
