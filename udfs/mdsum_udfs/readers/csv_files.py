"""CSV as people and programs save it: any usual separator and quoting, a title above the header, empty rows."""

import csv
import io
import itertools
import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from mdsum_udfs.readers.headers import ROWS_ABOVE_HEADER, column_names, find_header
from mdsum_udfs.readers.run_folders import SCHEMA_FILES
from mdsum_udfs.readers.source import (
    MAX_RECORD_CHARACTERS,
    BadRecordError,
    Entry,
    Source,
    check_decoded,
    lines_of,
    open_text,
    refused,
)

# In the CSV tables of a run, a quote stands before each cell that could start a formula.
# A cell that starts with a quote gets one too, so that the rule can be undone.
FORMULA_START = r"^(?=\s*[=+\-@]|['\t\r])"
_SEPARATORS = ",;\t|"
# Files with these separators are often written with no quoting at all.
_RARE_IN_TEXT = "\t|"
_BACKSLASHED = re.compile(r'\\(["\\])')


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
    is_guarded = any((source.location.parent / name).exists() for name in SCHEMA_FILES.values())
    with open_text(source.location, source.encoding, newline="") as file:
        lines = lines_of(file)
        top = list(itertools.islice(lines, ROWS_ABOVE_HEADER))
        if not any(map(str.strip, top)):
            return
        found = header_among(top, source)
        check_decoded("".join(top[: found[0][0] + 1 if found else 1]))
        if found is None:
            raise BadRecordError(f"no header row names a known column; the file starts with {top[0].strip()[:80]!r}")
        (line_number, separator), header = found
        names = column_names(header, source)

        def parse(cells: list[str]) -> Mapping[str, Any]:
            if not _fits(cells, len(names)):
                raise BadRecordError(f"{len(cells)} cells under a header of {len(names)}")
            values = (check_decoded(cell.removeprefix("'") if is_guarded else cell) for cell in cells)
            return dict(zip(names, values, strict=False))

        def is_data(cells: list[str]) -> bool:
            # Joined files repeat the header, with its byte-order mark.
            return any(map(str.strip, cells)) and [cells[0].lstrip("\ufeff").strip('"'), *cells[1:]] != header

        body = itertools.chain(top[line_number + 1 :], lines)
        rows = _Rows(body, separator, len(names), is_spaced=f"{separator} " in top[line_number])
        for number, row in enumerate((row for row in rows if isinstance(row, str) or is_data(row)), 1):
            yield refused(number, row, "broken quoting") if isinstance(row, str) else Entry(number, row, parse)


def header_among(lines: Sequence[str], source: Source) -> tuple[tuple[int, str], Sequence[str]] | None:
    """The header's line number and separator, and its cells."""
    rows = (
        ((number, separator), next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
        for number, line in enumerate(lines)
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True)
    )
    return find_header(rows, source)


def _fits(cells: list[str], width: int) -> bool:
    return len(cells) >= width and not any(map(str.strip, cells[width:]))


class _Rows:
    """The cells of each row, or the text of one whose quoting is broken. Such a row does not swallow the next."""

    def __init__(self, lines: Iterator[str], separator: str, width: int, *, is_spaced: bool) -> None:
        self._lines, self._separator, self._width, self._is_spaced = lines, separator, width, is_spaced
        self._ahead: deque[str] = deque()  # lines that were looked at, and belong to no row yet
        self._has_backslashes = False

    def __iter__(self) -> Iterator[list[str] | str]:
        while self._ahead or self._read_ahead():
            row, length = self._next_row()
            lines = [self._ahead.popleft() for _ in range(length)]
            yield "".join(lines) if row is None else row

    def _next_row(self) -> tuple[list[str] | None, int]:
        """The cells, and how many lines they take."""
        cells, length = self._parsed(self._has_backslashes)
        is_whole = cells is not None and _fits(cells, self._width)
        if is_whole and length == 1:
            return cells, length
        lines = list(itertools.islice(self._ahead, length))
        if not is_whole and any('\\"' in line for line in lines):
            # Spark writes a quote as \" where the standard doubles it.
            other, other_length = self._parsed(not self._has_backslashes)
            if other is not None and _fits(other, self._width):
                self._has_backslashes = not self._has_backslashes
                return other, other_length
        if self._separator in _RARE_IN_TEXT:
            # Two stray quotes may enclose whole rows, and parse as one cell.
            rows = (line for line in lines if line.strip()) if is_whole else lines[:1]
            if (self._width > 1 or not is_whole) and all(_fits(self._unquoted(line), self._width) for line in rows):
                return self._unquoted(lines[0]), 1
        if cells is not None:
            return cells, length
        return None, next((index for index in range(1, length) if self._starts_row(lines[index])), length)

    def _parsed(self, has_backslashes: bool) -> tuple[list[str] | None, int]:
        lines: Iterable[str] = self._upcoming()
        if has_backslashes:
            lines = (_BACKSLASHED.sub(lambda match: '""' if match[1] == '"' else "\\", line) for line in lines)
        reader = csv.reader(lines, delimiter=self._separator, skipinitialspace=self._is_spaced, strict=True)
        try:
            return next(reader), reader.line_num
        except csv.Error:
            return None, reader.line_num

    def _unquoted(self, line: str) -> list[str]:
        return line.rstrip("\r\n").split(self._separator)

    def _starts_row(self, line: str) -> bool:
        """In prose, a space follows each comma."""
        cells = next(csv.reader([line], delimiter=self._separator, skipinitialspace=self._is_spaced), [])
        return _fits(cells, self._width) and not (len(cells) > 1 and cells[1].startswith(" "))

    def _upcoming(self) -> Iterator[str]:
        yield from self._ahead
        while self._read_ahead():
            yield self._ahead[-1]

    def _read_ahead(self) -> bool:
        line = next(self._lines, None)
        if line is not None:
            self._ahead.append(line)
        return line is not None
