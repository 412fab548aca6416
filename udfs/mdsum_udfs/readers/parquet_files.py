"""Parquet, a row group to a stripe."""

from collections.abc import Iterator
from urllib.parse import unquote

import pyarrow.parquet as pq

from mdsum_udfs.readers.arrow_files import ROWS_AT_ONCE, TypedRow, typed_rows
from mdsum_udfs.readers.source import DAMAGE, Entry, Source, check_not_transient, refused


def read_parquet(source: Source) -> Iterator[Entry]:
    # Spark's `partitionBy` keeps a column in the folder's name, and not in the file.
    from_path = {
        key: None if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value)
        for key, value in (part.split("=", 1) for part in source.folder.split("/") if "=" in part)
    }

    def with_path(row: TypedRow) -> TypedRow:
        row |= {key: value for key, value in from_path.items() if key not in row}
        return row

    with source.location.open() as file:
        table = pq.ParquetFile(file, coerce_int96_timestamp_unit="us")
        first = 1
        for group in range(table.num_row_groups):
            end = first + table.metadata.row_group(group).num_rows
            if source.owns(group):
                rows = typed_rows(table.iter_batches(ROWS_AT_ONCE, row_groups=[group], use_threads=False))
                number = first - 1
                try:
                    for number, row in enumerate(rows, first):
                        yield Entry(number, row, with_path)
                except DAMAGE as error:
                    check_not_transient(error)
                    yield refused(number + 1, "", f"rows {number + 1} to {end - 1} are lost: {error}")
            first = end
