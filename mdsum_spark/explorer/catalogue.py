"""The stories of the front page as columns, in the order of rank. A story's number is its place in that order."""

import itertools
from collections import Counter
from datetime import date
from functools import cached_property
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mdsum_spark.explorer.parts import Row
from mdsum_spark.report.days import Bar, bars_of
from mdsum_spark.runs.folder import RunFolder
from mdsum_udfs.core.errors import UsageError

Numbers = NDArray[np.int64]
Mask = NDArray[np.bool_]

_TEXTS = ("cluster_id", "headline", "language", "change", "status", "last_date", "first_day", "last_day")
# `days` and `sources` have an item for each article that is news. `entries` counts the story's parts in the index.
SCHEMA = pa.schema(
    dict.fromkeys(_TEXTS, pa.string())
    | dict.fromkeys(("rank", "articles", "outlets", "removed", "entries"), pa.int32())
    | dict.fromkeys(("days", "sources"), pa.list_(pa.string()))
)
_MOST_OFFERED_OUTLETS = 500
# Of a run with no `stories/`, until it has an index.
_MOST_GLIMPSED, _HEADLINE_CHARACTERS = 1000, 200


class Choice(msgspec.Struct):
    """Which stories the front page lists, and how."""

    search: Annotated[str, msgspec.Meta(max_length=1000)] = ""
    sort: Literal["", "rank", "size", "newest", "oldest"] = ""
    since: date | None = None
    until: date | None = None
    outlet: str = ""
    language: str = ""
    status: str = ""  # a story's `change`, or its summary's `status`
    page: Annotated[int, msgspec.Meta(ge=1, le=1 << 31)] = 1


def ranked_stories(run: RunFolder) -> pa.Table:
    stories = pa.Table.from_batches(run.batches("stories"), run.schema("stories"))
    return stories.take(np.argsort(stories["rank"].to_numpy(), kind="stable"))


def first_catalogue(run: RunFolder) -> "Catalogue":
    """What can be listed at once, before there is an index: `stories/`, or some stories of a format-1 run."""
    if not run.has("stories"):
        rows = itertools.islice(run.rows(run.stories) if run.stories else (), _MOST_GLIMPSED)
        return Catalogue(pa.Table.from_pylist(list(map(_glimpse, rows)), SCHEMA))
    stories = ranked_stories(run)
    columns = {name: stories[name] for name in stories.column_names}
    columns |= {f"{end}_day": pc.utf8_slice_codeunits(stories[f"{end}_date"], 0, 10) for end in ("first", "last")}
    whole = [columns.get(field.name, pa.nulls(len(stories), field.type)) for field in SCHEMA]
    return Catalogue(pa.table(whole, SCHEMA.names))


def _glimpse(row: Row) -> Row:
    names = (document["title"] or document["text"][:_HEADLINE_CHARACTERS] for document in row["documents"])
    return {"cluster_id": row["cluster_id"], "headline": next(names, ""), "articles": len(row["documents"])}


class Catalogue:
    def __init__(self, table: pa.Table) -> None:
        self.table = table
        self._orders: dict[str, Numbers] = {}

    def __len__(self) -> int:
        return len(self.table)

    def row(self, number: int) -> Row:
        return self.table.slice(number, 1).drop_columns(["days", "sources"]).to_pylist()[0]

    def find(self, cluster_id: str) -> Row | None:
        number = pc.index(self.table["cluster_id"], cluster_id).as_py()
        return self.row(number) if number >= 0 else None

    @cached_property
    def offers(self) -> dict[str, Any]:
        """What each filter can be set to, with the number of stories. Outlets stand by their number of articles."""
        names, codes = self._outlets
        commonest = np.argsort(-np.bincount(codes, minlength=len(names)), kind="stable")[:_MOST_OFFERED_OUTLETS]
        counts = {name: _counts(self.table[name]) for name in ("language", "change", "status")}
        return counts | {
            "outlet": [name for name in names.take(commonest).to_pylist() if name],
            "has_days": any(self._days[0]),
        }

    @cached_property
    def first_entries(self) -> Numbers:
        entries = self.table["entries"].to_numpy().astype(np.int64)
        return np.cumsum(entries) - entries

    def narrow(self, stories: Mask, choice: Choice) -> tuple[Mask, list[Bar]]:
        """Those of `stories` that pass the filters, and the chart of their articles, which the dates do not narrow."""
        if choice.since and choice.until and choice.since > choice.until:
            raise UsageError(f"the first day, {choice.since}, is after the last")
        if choice.language:
            stories = stories & _equal(self.table["language"], choice.language)
        if choice.status:
            stories = stories & (
                _equal(self.table["change"], choice.status) | _equal(self.table["status"], choice.status)
            )
        days, day_codes = self._days
        articles = stories[self._owners]
        if choice.outlet:
            names, codes = self._outlets
            articles &= _equal(pc.utf8_lower(names), pc.utf8_lower(choice.outlet.strip()).as_py())[codes]
        counts = np.bincount(day_codes[articles], minlength=len(days)).tolist()
        by_day = {day: count for day, count in zip(days, counts, strict=True) if day and count}
        if choice.since or choice.until:
            since, until = str(choice.since or date.min), str(choice.until or date.max)
            articles &= np.array([since <= (day or "") <= until for day in days], np.bool_)[day_codes]
        if choice.outlet or choice.since or choice.until:
            stories = np.bincount(self._owners[articles], minlength=len(self)) > 0
        return stories, bars_of(by_day, choice.since, choice.until)

    def order(self, sort: str) -> Numbers:
        """Ties stay in the order of rank, and undated stories come last."""
        keys = {
            "size": [("articles", "descending")],
            "newest": [("last_day", "descending"), ("last_date", "descending")],
            "oldest": [("first_day", "ascending")],
        }
        if sort not in keys:
            return np.arange(len(self))
        if sort not in self._orders:
            # Sorting each text's rank among the distinct ones is much quicker than sorting the texts.
            ranks = [_ranks(self.table[name], direction) for name, direction in reversed(keys[sort])]
            self._orders[sort] = np.lexsort(ranks)
        return self._orders[sort]

    @cached_property
    def _owners(self) -> Numbers:
        """Each article's story."""
        return np.repeat(np.arange(len(self)), pc.list_value_length(self.table["days"]).fill_null(0).to_numpy())

    @cached_property
    def _days(self) -> tuple[list[str | None], Numbers]:
        days, codes = _encoded(pc.list_flatten(self.table["days"]))
        return days.to_pylist(), codes

    @cached_property
    def _outlets(self) -> tuple[pa.Array, Numbers]:
        return _encoded(pc.list_flatten(self.table["sources"]))


def _encoded(column: pa.ChunkedArray) -> tuple[pa.Array, Numbers]:
    """The distinct values, null among them, and each item's place in those."""
    encoded = pc.dictionary_encode(column.combine_chunks(), null_encoding="encode")
    return encoded.dictionary, encoded.indices.to_numpy()


def _ranks(column: pa.ChunkedArray, direction: str) -> Numbers:
    values, codes = _encoded(column)
    return pc.rank(values, direction).to_numpy()[codes]


def _equal(column: pa.ChunkedArray, value: str) -> Mask:
    return pc.equal(column, value).fill_null(False).to_numpy(zero_copy_only=False)


def _counts(column: pa.ChunkedArray) -> dict[str, int]:
    counts = Counter({each["values"]: each["counts"] for each in pc.value_counts(column.drop_null()).to_pylist()})
    return dict(counts.most_common())
