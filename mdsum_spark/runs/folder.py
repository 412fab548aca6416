"""Reads a finished run, in any of its formats, with no JVM."""

import base64
import itertools
import json
import os
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location
from mdsum_udfs.readers import Row, read_rows
from mdsum_udfs.readers.run_folders import RECORD_FILE, SCHEMA_FILES, run_record, stories_table
from mdsum_udfs.readers.source import Source, column_key

FORMAT_VERSION = 2
REPORT_FILE = "report.html"
_ROWS_A_BATCH = 1024


def is_run_folder(folder: Location) -> bool:
    return run_record(folder) is not None


def encode_schema(schema: pa.Schema) -> bytes:
    """The column types that JSON Lines and CSV do not hold themselves."""
    return json.dumps({"columns": schema.names, "arrow": base64.b64encode(schema.serialize()).decode()}).encode()


class RunFolder:
    def __init__(self, folder: Location | str | os.PathLike[str]) -> None:
        self.folder = folder if isinstance(folder, Location) else Location.of(folder)
        if (record := run_record(self.folder)) is None:
            raise UsageError(f"{self.folder} holds no finished run: it has no {RECORD_FILE} from mdsum")
        self.record = record
        if self.record["format_version"] > FORMAT_VERSION:
            raise UsageError(
                f"{self.folder} has format {self.record['format_version']}: upgrade mdsum-spark to open it"
            )

    @property
    def metrics(self) -> dict[str, Any] | None:
        has_metrics = "metrics.json" in self.record["files"]
        return json.loads((self.folder / "metrics.json").read_bytes()) if has_metrics else None

    @property
    def stories(self) -> str | None:
        """The table of the clusters as they left the run, and as summaries cite them."""
        return stories_table(self.record)

    def has(self, table: str) -> bool:
        return table in self.record["tables"]

    def files(self, table: str) -> list[Location]:
        if not self.has(table):
            raise UsageError(f"{self.folder} has no {table} table")
        return (self.folder / table).data_files()

    def schema(self, table: str) -> pa.Schema:
        if self.record["format"] == "parquet":
            with self.files(table)[0].open() as file:
                return pq.read_schema(file).remove_metadata()
        stored = json.loads((self.folder / table / SCHEMA_FILES[self.record["format_version"]]).read_bytes())
        return pa.ipc.read_schema(pa.py_buffer(base64.b64decode(stored["arrow"])))

    def batches(self, table: str, columns: Sequence[str] | None = None) -> Iterator[pa.RecordBatch]:
        for file in self.files(table):
            if self.record["format"] == "parquet":
                with file.open() as stream:
                    yield from pq.ParquetFile(stream).iter_batches(_ROWS_A_BATCH, columns=columns)
            else:
                for batch in self._text_batches(file, self.schema(table)):
                    yield batch.select(columns) if columns else batch

    def rows(self, table: str, columns: Sequence[str] | None = None) -> Iterator[dict[str, Any]]:
        return (row for batch in self.batches(table, columns) for row in batch.to_pylist())

    def _text_batches(self, file: Location, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
        source = Source(file, file.name, self.record["format"], 0, columns=frozenset(map(column_key, schema.names)))
        rows = (dict(row.columns) for row in read_rows(source) if isinstance(row, Row))
        if source.format == "csv":
            rows = ({field.name: _from_cell(row[field.name], field) for field in schema} for row in rows)
        while batch := list(itertools.islice(rows, _ROWS_A_BATCH)):
            yield pa.RecordBatch.from_pylist(batch, schema)


def _from_cell(cell: str, field: pa.Field) -> Any:
    """CSV cannot tell an empty text from a missing one. Only the columns that are never missing stay empty."""
    if pa.types.is_string(field.type) or pa.types.is_large_string(field.type):
        return cell if cell or field.name in ("summary", "text", "raw") else None
    return json.loads(cell) if cell else None
