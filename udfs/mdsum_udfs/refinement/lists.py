"""The user's own lists: scraping errors, and an edited boilerplate table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location
from mdsum_udfs.readers import read_table
from mdsum_udfs.readers.files import find_sources
from mdsum_udfs.readers.source import BadRecordError, check_decoded, open_text
from mdsum_udfs.refinement.boilerplate import Entry
from mdsum_udfs.settings import Settings

TABLE_FILE = "boilerplate.csv"


class Lists(NamedTuple):
    scraping_errors: list[str]
    table: list[Entry]


def read_lists(settings: Settings) -> Lists:
    return Lists(
        _read_errors(settings.scraping_errors, settings.encoding) if settings.scraping_errors else [],
        _read_boilerplate(settings.boilerplate) if settings.boilerplate else [],
    )


def _read_errors(path: str, encoding: str) -> list[str]:
    location = Location.of(path)
    if not location.exists() or location.is_folder():
        raise UsageError(f"--scraping-errors: no such file: {path}")
    try:
        with open_text(location, encoding, newline=None) as file:
            return [check_decoded(line).strip() for line in file if line.strip()]
    except BadRecordError as error:
        raise UsageError(f"--scraping-errors {path}: {error}") from None


def _read_boilerplate(path: str) -> list[Entry]:
    """`path` is the table, or the run folder that holds it."""
    in_run_folder = Location.of(path) / TABLE_FILE
    sources = find_sources([str(in_run_folder) if in_run_folder.exists() else path])
    tables = (replace(source, columns=frozenset(Entry._fields)) for source in sources)
    return [entry for table in tables for entry in read_table(table, _entry, may_be_empty=True)]


def _entry(_: int, row: Mapping[str, Any]) -> Entry:
    cells = {key: str(value or "").strip() for key, value in row.items()}
    if not cells.get("text"):
        raise BadRecordError("no text")
    action: Any = cells.get("action", "").lower() or "deny"
    if action not in ("auto", "deny", "allow"):
        raise BadRecordError(f"the action is {action!r}; choose from auto, deny, allow")
    count = cells.get("documents", "")
    # A quote stands before a text that a spreadsheet would take for a formula.
    return Entry(
        action,
        cells.get("kind", "").lower(),
        cells["text"].removeprefix("'"),
        int(count) if count.isdecimal() else None,
    )
