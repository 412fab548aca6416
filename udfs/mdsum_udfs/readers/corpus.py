"""Reads sources as clusters and articles, and checks them before a long job starts."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.readers import Rejected, Row, read_rows
from mdsum_udfs.readers.records import RecordReader
from mdsum_udfs.readers.source import BadRecordError, Source, column_key
from mdsum_udfs.readers.values import AmbiguousDateError, shows_day_first
from mdsum_udfs.settings import Settings, flag

_ROWS_TO_CHECK = 200
_FILES_TO_CHECK = 50


def read_records(source: Source, settings: Settings) -> Iterator[dict[str, Any]]:
    """Each record with its `file` and `row`. Its `kind` is cluster, article or rejected."""
    reader = RecordReader(settings)
    source = _for_reader(source, reader, settings)

    @functools.cache
    def day_first_in_file() -> bool | None:
        rows = (row for row in read_rows(replace(source, stripe=0, stripes=1)) if isinstance(row, Row))
        shown = (shows_day_first(date) for row in rows for date in reader.dates(row.columns))
        return next((day_first for day_first in shown if day_first is not None), None)

    def read(row: Row) -> dict[str, Any] | Rejected:
        arguments = (row.columns, f"{source.name}:{row.number}", source.name)
        try:
            try:
                return reader.read(*arguments, settings.day_first)
            except AmbiguousDateError:
                return reader.read(*arguments, day_first_in_file())
        except BadRecordError as error:
            return Rejected.of(row.number, error, row.columns)

    for row in read_rows(source):
        record = read(row) if isinstance(row, Row) else row
        if isinstance(record, Rejected):
            record = {"kind": "rejected", "reason": record.reason, "raw": record.raw}
        yield record | {"file": source.name, "row": row.number}


def check_sources(sources: Sequence[Source], settings: Settings) -> None:
    """Look at the first records, so that a wrong file or column fails now and not after Spark has started."""
    reader = RecordReader(settings)
    # An archive may start with any number of records that hold no article.
    tables = [source for source in sources if source.format not in ("warc", "html")][:_FILES_TO_CHECK]
    missing = dict(reader.named)
    found: dict[str, None] = {}
    for source in tables:
        for row in itertools.islice(read_rows(_for_reader(source, reader, settings)), _ROWS_TO_CHECK if missing else 0):
            if isinstance(row, Row):
                found |= dict.fromkeys(_column_names(dict(row.columns)))
        keys = set(map(column_key, found))
        missing = {option: name for option, name in missing.items() if column_key(name) not in keys}
    for option, name in missing.items() if found else ():
        raise UsageError(f"{flag(option)}: there is no column {name!r}; the input has {', '.join(found)[:300]}")

    causes = []
    for source in tables:
        for record in itertools.islice(read_records(source, settings), _ROWS_TO_CHECK):
            if record["kind"] != "rejected":
                return
            causes.append(f"{record['file']}: {record['reason']}")
    if causes and len(tables) == len(sources):
        raise UsageError(causes[0])


def _for_reader(source: Source, reader: RecordReader, settings: Settings) -> Source:
    return replace(source, encoding=settings.encoding, columns=reader.columns)


def _column_names(value: Any) -> Iterator[str]:
    """A row's columns, and the fields of the records inside it."""
    if isinstance(value, dict):
        yield from map(str, value)
        value = [item for cell in value.values() if isinstance(cell, list) for item in cell]
        for item in value:
            yield from _column_names(item)
