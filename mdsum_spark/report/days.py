"""Articles a day, as the bars of a chart. A long span has a bar for each week, month or year."""

from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

import numpy as np

# Still wide enough to tell apart on a phone.
MOST_BARS = 62
# NumPy's weeks start on Thursdays.
_UNITS = (
    ("day", "D", 0),
    ("week", "W", 3),
    ("month", "M", 0),
    ("year", "Y", 0),
    ("decade", "10Y", 0),
    ("200 years", "200Y", 0),
)
_LIMITS = np.datetime64(date.min), np.datetime64(date.max)


class Bar(NamedTuple):
    first: str
    last: str
    unit: str
    articles: int


def bars_of(by_day: Mapping[str, int], since: date | None = None, until: date | None = None) -> list[Bar]:
    """Where the days are too many for a bar each, the chart closes in on those from `since` to `until`."""
    if not by_day:
        return []
    days, counts = np.array(list(by_day), "datetime64[D]"), np.array(list(by_day.values()))
    first, last = days.min(), days.max()
    if last.astype(int) - first.astype(int) >= MOST_BARS:
        low, high = (
            np.clip(np.datetime64(day or usual), first, last) for day, usual in ((since, first), (until, last))
        )
        margin = max(MOST_BARS // 2 - (high.astype(int) - low.astype(int)), 0) // 2
        first, last = max(low - margin, first), min(high + margin, last)
    for unit, code, shift in _UNITS:
        start, end = ((day + shift).astype(f"datetime64[{code}]") for day in (first, last))
        if end.astype(int) - start.astype(int) < MOST_BARS:
            edges = np.arange(start, end + 2).astype("datetime64[D]") - shift
            totals = np.bincount(np.searchsorted(edges, days, "right"), counts, len(edges) + 1)[1:-1]
            spans = zip(edges[:-1].clip(*_LIMITS), (edges[1:] - 1).clip(*_LIMITS), totals, strict=True)
            return [Bar(str(begins), str(ends), unit, int(total)) for begins, ends, total in spans]
    return []
