"""Reads sources as clusters and articles."""

import functools
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from mdsum_udfs.core.languages import language_code
from mdsum_udfs.readers import Rejected, Row, read_rows
from mdsum_udfs.readers.archives import files_in
from mdsum_udfs.readers.dates import AmbiguousDateError, shows_day_first
from mdsum_udfs.readers.formats import WEB_PAGES
from mdsum_udfs.readers.records import RecordReader, main_language
from mdsum_udfs.readers.source import BadRecordError, Source
from mdsum_udfs.readers.tally import Tally
from mdsum_udfs.readers.tasks import CUT_AT_LINES
from mdsum_udfs.settings import Settings

# Stands on both sides of an id that was made from a row's number within its stripe, until the row is renumbered.
PROVISIONAL = "\0"


def read_records(source: Source, settings: Settings) -> Iterator[dict[str, Any]]:
    """Each record with its `file` and `row`. Its `kind` is cluster, article, rejected or other_language."""
    return CorpusReader(settings).records(source)


class CorpusReader:
    """Reads any number of sources, and keeps one `tally` of them."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.tally = settings, Tally()
        self.of_tables, self._of_pages = RecordReader(settings), RecordReader(settings, has_markup=False)

    def records(self, source: Source) -> Iterator[dict[str, Any]]:
        for file in files_in(self.prepared(source)):
            if isinstance(file, Source):
                found = self.tally.counted(self._of_file(file), file)
            else:
                found = self.tally.counted([_rejection(file, source)], replace(source, stripes=1))
            for record in found:
                yield from self._in_kept_languages(record)

    def records_of_row(self, row: Mapping[str, Any], own_id: str, number: int) -> Iterator[dict[str, Any]]:
        """For a row that comes from no file. One that cannot be read raises."""
        record = self.of_tables.read(row, own_id, None, self.settings.day_first)
        self.tally.note_unread(record, "the DataFrame")
        return self._in_kept_languages(record | {"file": "", "row": number})

    def prepared(self, source: Source) -> Source:
        columns = self.of_tables.columns
        return replace(source, encoding=self.settings.encoding, columns=columns.known, record_test=columns.is_record)

    def _of_file(self, source: Source) -> Iterator[dict[str, Any]]:
        reader = self._of_pages if source.format in (*WEB_PAGES, "feed") else self.of_tables
        start, end = (f"{PROVISIONAL}{source.stripe}:", PROVISIONAL) if is_renumbered(source) else ("", "")

        @functools.cache
        def day_first_in_file() -> bool | None:
            rows = (row for row in read_rows(replace(source, stripe=0, stripes=1)) if isinstance(row, Row))
            shown = (shows_day_first(date) for row in rows for date in reader.dates(row.columns))
            return next((day_first for day_first in shown if day_first is not None), None)

        def read(row: Row) -> dict[str, Any]:
            own_id = f"{start}{source.name}:{row.number}{end}"
            try:
                try:
                    record = reader.read(row.columns, own_id, source.split, self.settings.day_first)
                except AmbiguousDateError:
                    record = reader.read(row.columns, own_id, source.split, day_first_in_file())
            except BadRecordError as error:
                return _rejection(Rejected.of(row.number, error, row.columns), source)
            return record | {"file": source.name, "row": row.number}

        for row in read_rows(source):
            yield read(row) if isinstance(row, Row) else _rejection(row, source)

    def _in_kept_languages(self, record: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """The record, with its articles in other languages split off. An article whose language is not known stays."""
        if not self.settings.keep_languages or record["kind"] == "rejected":
            yield record
            return
        wanted = {None, *map(language_code, self.settings.keep_languages)}
        kept = [document for document in record["documents"] if document["language"] in wanted]
        others = [document for document in record["documents"] if document["language"] not in wanted]
        if kept or not others:
            language = record["language"] if record["language"] in wanted - {None} else main_language(kept)
            yield record | {"documents": kept, "language": language} if others else record
        for document in others:
            self.tally.add("other language", document["language"])
            yield record | {"kind": "other_language", "documents": [document], "language": document["language"]}


def is_renumbered(source: Source) -> bool:
    """Whether the stripe's rows are numbered from its own start, and not from the file's."""
    return source.stripe > 0 and source.format in CUT_AT_LINES


def _rejection(rejected: Rejected, source: Source) -> dict[str, Any]:
    place = {"file": source.name, "row": rejected.number}
    return {"kind": "rejected", "reason": rejected.reason, "raw": rejected.raw} | place
