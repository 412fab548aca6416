"""Excel workbooks, streamed a row at a time. Each sheet with a header that names the text is read."""

import itertools
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from mdsum_udfs.readers.headers import ROWS_ABOVE_HEADER, column_names, find_header
from mdsum_udfs.readers.source import BadRecordError, Entry, Source, check_expansion, open_binary
from mdsum_udfs.readers.xml_limits import check_xml

# All the texts of a workbook are held in one worker's memory.
MAX_WORKBOOK_BYTES = 2_000_000_000
# Excel has no more, and openpyxl would count its way to any row number that a file states.
_ROWS_OF_A_SHEET = 1 << 20


def read_workbook(source: Source) -> Iterator[Entry]:
    with open_binary(source.location) as file:
        try:
            _check_parts(zipfile.ZipFile(file), source)
            with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
                workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            characters = 0
            for number, row in enumerate(_rows(workbook, source), 1):
                # A text is stored once, however many cells hold it.
                characters += sum(len(cell) for cell in row.values() if isinstance(cell, str))
                check_expansion(characters, source.size)
                yield Entry(number, row, dict)
        except BadRecordError:
            raise
        except (LookupError, RuntimeError, SyntaxError, TypeError, ValueError) as error:
            raise BadRecordError(f"not a readable workbook: {error}") from None


def _check_parts(archive: zipfile.ZipFile, source: Source) -> None:
    expanded = sum(part.file_size for part in archive.infolist())
    check_expansion(expanded, source.size)
    if expanded > MAX_WORKBOOK_BYTES:
        raise BadRecordError(f"larger than the limit of {MAX_WORKBOOK_BYTES:,} once decompressed")
    for part in archive.infolist():
        if part.filename.endswith((".xml", ".rels")):
            check_xml(archive.open(part))


def _rows(workbook: Any, source: Source) -> Iterator[dict[str, Any]]:
    tables = []
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # some programs state a size that leaves rows out
        stored = itertools.islice(sheet.iter_rows(values_only=True), _ROWS_OF_A_SHEET)
        rows = (row for row in stored if row.count(None) + row.count("") < len(row))
        top = list(itertools.islice(rows, ROWS_ABOVE_HEADER))
        texts = ([cell if isinstance(cell, str) else "" if cell is None else str(cell) for cell in row] for row in top)
        if found := find_header(enumerate(texts), source):
            position, header = found
            tables.append((column_names(header, source), top[position], itertools.chain(top[position + 1 :], rows)))
    if not tables:
        raise BadRecordError("no sheet has a header row that names a known column")
    # A sheet of notes or totals is passed over, unless its rejection is all that can be said.
    for names, header_row, body in [each for each in tables if source.is_record(dict.fromkeys(each[0], ""))] or tables:
        for row in body:
            if row != header_row:
                # Excel writes a carriage return as _x000D_.
                cells = (unescape(cell) if isinstance(cell, str) else cell for cell in row)
                yield dict(zip(names, itertools.chain(cells, itertools.repeat(None)), strict=False))
