"""A flat corpus: one row for each kept article, with the input's own columns."""

import csv
import itertools
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq
import xxhash

from mdsum_spark.runs.folder import RunFolder
from mdsum_udfs.core.extra import extra_arrays, extra_schema
from mdsum_udfs.readers.csv_files import FORMULA_START

_TEXT_FIELDS = "doc_id", "cluster_id", "text", "title", "date", "url", "source", "language", "local_day", "updated"
_OWN = pa.schema({**dict.fromkeys(_TEXT_FIELDS, pa.string()), "outlets": pa.int32(), "split": pa.string()})
_ROWS_A_BATCH = 4096
_BATCHES_A_FILE = 32


def write_articles(run: RunFolder, table: str, folder: Path, table_format: str) -> int:
    """Returns how many rows there are."""
    own = _OWN if any(row["split"] for row in run.rows(table, ["split"])) else _OWN.remove(len(_OWN) - 1)
    extras = extra_schema((article.get("extra") for article in _articles(run, table)), taken=own.names)
    schema = pa.schema([*own, *extras]).remove_metadata()
    articles, count = _first_copies(_articles(run, table)), 0

    def batches() -> Iterator[pa.RecordBatch]:
        nonlocal count
        while rows := list(itertools.islice(articles, _ROWS_A_BATCH)):
            count += len(rows)
            columns = pa.RecordBatch.from_pylist(rows, own).columns
            yield pa.record_batch(columns + extra_arrays([row.get("extra") for row in rows], extras), schema)

    write = {"parquet": _write_parquet, "jsonl": _write_jsonl, "csv": _write_csv}[table_format]
    files = itertools.groupby(enumerate(batches()), lambda numbered: numbered[0] // _BATCHES_A_FILE)
    for number, members in files:
        write((batch for _, batch in members), schema, folder / f"part-{number:05}.{table_format}")
    if not count:
        write([], schema, folder / f"part-00000.{table_format}")
    return count


def _articles(run: RunFolder, table: str) -> Iterator[dict[str, Any]]:
    for story in run.rows(table, ["cluster_id", "documents", "language", "split"]):
        for document in story["documents"]:
            language = document.get("language") or story["language"]
            yield document | {"cluster_id": story["cluster_id"], "language": language, "split": story["split"]}


def _first_copies(articles: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Refinement leaves a text in each story that cites it. The hashes are on disk, so that memory stays flat."""
    with closing(sqlite3.connect("")) as written:
        written.execute("CREATE TABLE texts (digest BLOB PRIMARY KEY) WITHOUT ROWID")
        for article in articles:
            digest = xxhash.xxh128_digest(" ".join((article["text"] or article["title"] or "").split()).encode())
            if written.execute("INSERT OR IGNORE INTO texts VALUES (?)", [digest]).rowcount:
                yield article


def _write_parquet(batches: Iterable[pa.RecordBatch], schema: pa.Schema, file: Path) -> None:
    with pq.ParquetWriter(file, schema) as writer:
        for batch in batches:
            writer.write_batch(batch)


def _write_jsonl(batches: Iterable[pa.RecordBatch], schema: pa.Schema, file: Path) -> None:
    encoder = msgspec.json.Encoder(enc_hook=str)
    with file.open("wb") as lines:
        for batch in batches:
            lines.write(encoder.encode_lines(batch.to_pylist()))


def _write_csv(batches: Iterable[pa.RecordBatch], schema: pa.Schema, file: Path) -> None:
    with file.open("w", encoding="utf-8", newline="") as lines:
        writer = csv.writer(lines)
        writer.writerow(map(_cell, schema.names))
        for batch in batches:
            writer.writerows(map(_cell, row.values()) for row in batch.to_pylist())


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return re.sub(FORMULA_START, "'", value)
    plain = msgspec.to_builtins(value, enc_hook=str)
    return msgspec.json.encode(plain).decode() if isinstance(plain, list | dict | bool) else plain
