"""Finds the header among the first rows of a CSV file or a sheet."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from mdsum_udfs.readers.source import BadRecordError, Source, column_key

Place = TypeVar("Place")

ROWS_ABOVE_HEADER = 50


def find_header(rows: Iterable[tuple[Place, Sequence[str]]], source: Source) -> tuple[Place, Sequence[str]] | None:
    """The row that names the text and the most known columns. A lone known word may be a title."""
    best, found = (False, 0), None
    for place, cells in rows:
        known = source.count_known(cells)
        score = (known > 0 and source.is_record(dict.fromkeys(cells, "")), known)
        if score > best:
            best, found = score, (place, cells)
        if best > (True, 1):
            break
    return found


def column_names(header: Sequence[str], source: Source) -> list[str]:
    """A name of its own for each column, up to the last that has one."""
    names: dict[str, str] = {}
    last = max(position for position, cell in enumerate(header, 1) if cell.strip())
    for position, cell in enumerate(header[:last], 1):
        name = cell.strip() or f"column_{position}"
        if name.lower() in names and column_key(name) in source.columns:
            raise BadRecordError(f"two columns are both named {name}")
        while name.lower() in names:
            name += f"_{position}"
        names[name.lower()] = name
    return list(names.values())
