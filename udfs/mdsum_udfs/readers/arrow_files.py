"""Arrow files and streams, as Feather and Hugging Face's `save_to_disk` write them."""

import functools
from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa

from mdsum_udfs.core.extra import Shape, shape_of_type
from mdsum_udfs.readers.source import BadRecordError, Entry, Source, open_binary

ROWS_AT_ONCE = 256
_FILE_MARK = b"ARROW1"


class TypedRow(dict[str, Any]):
    """A row whose file declares the types of its columns."""

    shapes: dict[str, Shape]


def read_arrow(source: Source) -> Iterator[Entry]:
    with open_binary(source.location) as file:
        if file.peek(8).startswith(_FILE_MARK):  # type: ignore[attr-defined]
            reader = pa.ipc.open_file(file)
            batches = map(reader.get_batch, range(reader.num_record_batches))
        else:
            batches = pa.ipc.open_stream(file)
        try:
            for number, row in enumerate(typed_rows(map(_checked, batches)), 1):
                yield Entry(number, row, _as_it_is)
        except MemoryError:
            raise BadRecordError("a batch of rows states a size that does not fit in memory") from None


def _checked(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Arrow trusts the offsets in a file, and a damaged one would crash the process."""
    batch.validate(full=True)
    return batch


def _as_it_is(row: TypedRow) -> TypedRow:
    return row


def typed_rows(batches: Iterable[pa.RecordBatch]) -> Iterator[TypedRow]:
    for batch in batches:
        names, shapes = batch.schema.names, _shapes(batch.schema.remove_metadata())
        for start in range(0, len(batch), ROWS_AT_ONCE):
            for cells in zip(*map(_values, batch.slice(start, ROWS_AT_ONCE).columns), strict=True):
                row = TypedRow(zip(names, cells, strict=True))
                row.shapes = shapes
                yield row


@functools.lru_cache(16)
def _shapes(schema: pa.Schema) -> dict[str, Shape]:
    return {field.name: shape_of_type(field.type) for field in schema}


def _values(column: pa.Array) -> list[Any]:
    """Python has no year 40,000 and no text with invalid bytes, and one such cell must not cost the others."""
    try:
        return column.to_pylist()
    except (ValueError, OverflowError):
        return list(map(_value, column))


def _value(cell: pa.Scalar) -> Any:
    try:
        return cell.as_py()
    except UnicodeDecodeError:
        return cell.as_buffer().to_pybytes() if hasattr(cell, "as_buffer") else None
    except (ValueError, OverflowError):
        return None
