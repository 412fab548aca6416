"""CSV as people save it: any usual separator, a title above the header, empty rows."""

import csv
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from mdsum_udfs.readers.source import (
    MAX_RECORD_CHARACTERS,
    BadRecordError,
    Entry,
    Source,
    check_decoded,
    column_key,
    lines_of,
    open_text,
    refused,
)

# Beside the tables of a run. In CSV ones, a quote was put before each cell that could start a formula.
SCHEMA_FILE = "_mdsum_schema.json"
# A cell that starts with a quote gets one too, so that the rule can be undone.
FORMULA_START = r"^(?=\s*[=+\-@]|['\t\r])"
_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 50


def spreadsheet_of(rows: Iterable[Iterable[object]]) -> bytes:
    """A CSV file in which no text can be taken for a formula."""
    file = io.StringIO()
    csv.writer(file).writerows(
        [re.sub(FORMULA_START, "'", cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    # Without the byte order mark, Excel does not take the file for UTF-8.
    return file.getvalue().encode("utf-8-sig")


def read_csv(source: Source) -> Iterator[Entry]:
    csv.field_size_limit(MAX_RECORD_CHARACTERS)
    is_guarded = (source.location.parent / SCHEMA_FILE).exists()
    with open_text(source.location, source.encoding, newline="") as file:
        lines = lines_of(file)
        top = list(itertools.islice(lines, _LINES_ABOVE_HEADER))
        if not any(map(str.strip, top)):
            return
        line_number, separator, header = _find_header(top, source)

        def parse(cells: list[str]) -> Mapping[str, Any]:
            if len(cells) < len(header) or any(map(str.strip, cells[len(header) :])):
                raise BadRecordError(f"{len(cells)} cells under a header of {len(header)}")
            values = (cell.removeprefix("'") if is_guarded else cell for cell in cells)
            return dict(zip(header, values, strict=False))

        is_spaced = f"{separator} " in top[line_number]
        body = itertools.chain(top[line_number + 1 :], lines)
        rows = csv.reader(body, delimiter=separator, skipinitialspace=is_spaced, strict=True)
        for number in itertools.count(1):
            try:
                cells = next((row for row in rows if any(map(str.strip, row)) and row != header), None)
            except csv.Error as error:
                if source.owns(number):
                    yield refused(number, "", f"broken quoting at line {line_number + 1 + rows.line_num}: {error}")
                continue
            if cells is None:
                return
            if source.owns(number):
                yield Entry(number, cells, parse)


def _find_header(lines: list[str], source: Source) -> tuple[int, str, list[str]]:
    """Of the lines before the data, the one that names the most known columns."""
    best: tuple[int, int, str, list[str]] = (0, 0, "", [])
    for number, line in enumerate(lines):
        if best[0] > 1:
            break
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            known = sum(column_key(cell) in source.columns for cell in cells)
            # A lone known word may be a title, but a line of the data is no header either.
            if known > best[0]:
                best = (known, number, separator, cells)
    known, number, separator, header = best
    check_decoded("".join(lines[: number + 1]))
    if not known:
        raise BadRecordError(f"no header row names a known column; the file starts with {lines[0].strip()[:80]!r}")
    while not header[-1].strip():
        header.pop()
    keys = [key for key in map(column_key, header) if key in source.columns]
    if repeated := next((key for key in keys if keys.count(key) > 1), None):
        raise BadRecordError(f"two columns are both named {repeated}")
    return number, separator, header
