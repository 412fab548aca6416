"""Reads input files with no JVM. Each record comes out as a row, or as a rejection with its cause."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any, TypeVar

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.readers.formats import SUFFIXES
from mdsum_udfs.readers.source import DAMAGE, BadRecordError, Entry, Source, check_not_transient, column_key

Parsed = TypeVar("Parsed")

NO_RECORDS = "the file has no records"
# Each format's module and function, imported only when a file needs it.
_READERS = {
    "jsonl": ("json_files", "read_json"),
    "json": ("json_files", "read_json"),
    "csv": ("csv_files", "read_csv"),
    "workbook": ("workbooks", "read_workbook"),
    "parquet": ("parquet_files", "read_parquet"),
    "arrow": ("arrow_files", "read_arrow"),
    "feed": ("feeds", "read_feed"),
    "multinews": ("multinews", "read_multinews"),
    "warc": ("warc", "read_warc"),
    "html": ("pages", "read_html"),
    "text": ("text_files", "read_text"),
}
_NOT_READ = {
    "references": "references with no .src file of the same name beside them",
    "unknown": f"not a known format ({', '.join(suffixes[0] for suffixes in SUFFIXES.values())} or .src)",
}
_RAW_CHARACTERS = 10_000


@dataclass(frozen=True)
class Row:
    number: int
    columns: Mapping[str, Any]


@dataclass(frozen=True)
class Rejected:
    number: int | None  # None where the cause is the file's, and not one record's
    reason: str
    raw: str = ""

    @classmethod
    def of(cls, number: int | None, reason: object, raw: Any) -> "Rejected":
        try:
            text = raw if isinstance(raw, str) else json.dumps(raw, ensure_ascii=False, default=_shown)
        except RecursionError:
            text = ""
        return cls(number, _printable(str(reason)), _printable(text[:_RAW_CHARACTERS]))


def read_rows(source: Source) -> Iterator[Row | Rejected]:
    """The rows of a source, under their own column names. Where a file breaks off, the rows before are kept."""
    last = 0
    try:
        for entry in _reader(source)(source):
            last = entry.number
            try:
                yield Row(entry.number, entry.parse(entry.raw))
            except BadRecordError as error:
                yield Rejected.of(entry.number, error, entry.raw)
    except DAMAGE as error:
        yield from damage_in(source, error, is_midway=last > 0)
    else:
        if not last and source.stripes == 1 and source.format != "parquet":
            yield Rejected(None, NO_RECORDS)


def damage_in(source: Source, error: Exception, *, is_midway: bool) -> Iterator[Rejected]:
    check_not_transient(error)
    if source.size == 0 and source.format != "unknown":
        yield Rejected(None, NO_RECORDS)
    elif source.stripe == 0 or is_midway:  # a file that does not open fails in every stripe alike
        yield Rejected.of(None, f"{'the rest of the file is lost: ' if is_midway else ''}{error}", "")


def read_table(
    source: Source, parse: Callable[[int, dict[str, Any]], Parsed], *, may_be_empty: bool = False
) -> Iterator[Parsed]:
    """`parse` each row's number and its cells by `column_key`, where one lost row would falsify the result."""
    for row in read_rows(source):
        try:
            if isinstance(row, Row):
                yield parse(row.number, {column_key(name): cell for name, cell in row.columns.items()})
            elif not (may_be_empty and row.reason == NO_RECORDS):
                raise BadRecordError(row.reason)
        except BadRecordError as error:
            raise UsageError(f"{source.location}{f', row {row.number}' if row.number else ''}: {error}") from None


def _reader(source: Source) -> Callable[[Source], Iterator[Entry]]:
    if source.format not in _READERS:
        raise BadRecordError(_NOT_READ.get(source.format, "an archive is not read here: unpack it"))
    module, function = _READERS[source.format]
    return getattr(import_module(f"{__name__}.{module}"), function)


def _shown(value: Any) -> str:
    return value[:_RAW_CHARACTERS].decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def _printable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
