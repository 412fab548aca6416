"""Looks at the first records, so that a wrong file or column fails at once and not after Spark has started."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.readers import Row, read_rows
from mdsum_udfs.readers.archives import files_in
from mdsum_udfs.readers.columns import Cells, Path, leaves, paths_named
from mdsum_udfs.readers.corpus import CorpusReader
from mdsum_udfs.readers.formats import ARCHIVES, WEB_PAGES
from mdsum_udfs.readers.source import Source, column_key
from mdsum_udfs.readers.values import as_list
from mdsum_udfs.settings import Settings, flag

_ROWS_TO_CHECK = 200
_FILES_TO_CHECK = 50
_ROWS_TO_DESCRIBE = 20
_FILES_TO_DESCRIBE = 6
_NAMES_SHOWN = 20
_SHOWN_AS = {"id": "cluster_id", "teaser": "text"}


def check_sources(sources: Sequence[Source], settings: Settings) -> list[str]:
    """Raise if a named column is missing, or nothing can be read. Else say which column is taken for what."""
    # A web archive may start with any number of records that hold no article.
    files = [source for source in sources if source.format not in WEB_PAGES][:_FILES_TO_CHECK]
    _check_named_columns(files, CorpusReader(settings))
    firsts = {(source.given_as, source.format): source for source in reversed(sources)}
    tables = [source for source in reversed(firsts.values()) if source.format not in WEB_PAGES]
    uses = {source.name: _use_of_columns(source, settings) for source in tables[:_FILES_TO_DESCRIBE]}
    lines = {use: f"{name}: {use}" for name, use in reversed(uses.items()) if use}
    if not lines and len(files) == len(sources):
        _check_readable(files, CorpusReader(settings))
    return list(reversed(lines.values()))


def _check_named_columns(sources: Sequence[Source], reader: CorpusReader) -> None:
    missing = dict(reader.of_tables.columns.named)
    found: dict[Path, None] = {}
    for source in sources if missing else ():
        files = (file for file in files_in(reader.prepared(source)) if isinstance(file, Source))
        rows = (row for file in files if file.format not in WEB_PAGES for row in read_rows(file))
        for row in itertools.islice(rows, _ROWS_TO_CHECK):
            if isinstance(row, Row):
                found |= dict.fromkeys(_paths_in(row.columns))
        missing = {option: name for option, name in missing.items() if not paths_named(column_key(name), tuple(found))}
        if not missing:
            return
    for option, name in missing.items() if found else ():
        names = ", ".join(".".join(path) for path in found)
        raise UsageError(f"{flag(option)}: there is no column {name!r}; the input has {names[:300]}")


def _paths_in(row: Mapping[str, Any]) -> Iterator[Path]:
    """A row's columns, and the fields of the records in its lists."""
    for path, value in leaves(row):
        yield path
        for item in as_list(value) or ():
            if isinstance(item, Mapping):
                yield from _paths_in(item)


def _check_readable(sources: Sequence[Source], reader: CorpusReader) -> None:
    causes = []
    for source in sources:
        for count, record in enumerate(itertools.islice(reader.records(source), _ROWS_TO_CHECK), 1):
            if record["kind"] != "rejected" or (count == _ROWS_TO_CHECK and source.format in ARCHIVES):
                return
            causes.append(f"{record['file']}: {record['reason']}")
    if causes:
        raise UsageError(causes[0])


def _use_of_columns(source: Source, settings: Settings) -> str:
    reader = CorpusReader(settings)
    taken: dict[str, dict[str, None]] = {}
    others: dict[str, None] = {}

    def note(cells: Cells) -> None:
        for path, field in cells.taken.items():
            if field and field not in ("extra", "local_day", "outlets"):
                taken.setdefault(_SHOWN_AS.get(field, field), {})[".".join(path)] = None
        others.update(dict.fromkeys(cells.rest()))

    reader.of_tables.on_row = note
    records = list(itertools.islice(reader.records(source), _ROWS_TO_DESCRIBE))
    # A file of one record is judged with its neighbours, and a longer one when all of it has been read.
    if 1 < len(records) < _ROWS_TO_DESCRIBE:
        reader.tally.check_encodings()
    # A file that is one article has no columns to speak of.
    if all(record["kind"] == "rejected" or _is_whole_file(record) for record in records):
        return ""
    used = ", ".join(f"{field} from {' or '.join(map(repr, names))}" for field, names in taken.items())
    shown = ", ".join(map(repr, itertools.islice(others, _NAMES_SHOWN)))
    more = f" and {len(others) - _NAMES_SHOWN:,} more" if len(others) > _NAMES_SHOWN else ""
    return used + (f"; unused, and kept in `extra`: {shown}{more}" if others else "")


def _is_whole_file(record: Mapping[str, Any]) -> bool:
    return record["kind"] == "article" and record["documents"][0]["doc_id"] == record["file"]
