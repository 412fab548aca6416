"""Reads predictions and references from tables, or from text files with a summary a line."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.readers import read_table
from mdsum_udfs.readers.corpus import read_records
from mdsum_udfs.readers.files import find_sources
from mdsum_udfs.readers.multinews import restore_lines
from mdsum_udfs.readers.source import BadRecordError, Source, column_key, lines_of, open_text
from mdsum_udfs.readers.values import as_label, as_text, as_texts, is_missing
from mdsum_udfs.settings import Settings

_TABLES = ("jsonl", "json", "csv", "parquet")
_ROWS_TO_CHECK = 200
_IDS = ("cluster_id", "id", "story_id")
_PREDICTIONS = ("prediction", "predictions", "hypothesis", "candidate")
_REFERENCES = ("summaries", "summary", "references", "reference", "target")
_LANGUAGES = ("language", "lang")
_RUN_COLUMNS = {"clusterid", "status", "summary", "sentences"}
_LINE = "line"  # the only column of a text file


@dataclass(frozen=True)
class Input:
    """One path, and the keys of its columns. A key is None where the input has no such column."""

    path: str
    sources: list[Source]
    id_key: str | None
    prediction_key: str | None
    reference_keys: tuple[str, ...]
    is_run: bool = False

    @property
    def is_lines(self) -> bool:
        return _is_lines(self.sources[0])

    def read(self, source: Source, settings: Settings) -> Iterator[dict[str, Any]]:
        for number, cells in _cells(source):
            try:
                yield {"row": number, **self._record(cells, number, source, settings)}
            except BadRecordError as error:
                raise UsageError(f"{source.name}, row {number}: {error}") from None

    def _record(self, cells: Mapping[str, Any], number: int, source: Source, settings: Settings) -> dict[str, Any]:
        if self.id_key:
            cluster_id = as_label(cells.get(self.id_key), "the id")
        else:
            cluster_id = str(number) if self.is_lines else None
        prediction = cells.get(self.prediction_key or "")
        sentences = prediction if isinstance(prediction, list) else [prediction]
        references = _first(cells, self.reference_keys)
        texts = as_texts([references] if self.is_lines else references, "a reference")
        language = as_label(_first(cells, _LANGUAGES), "language")
        line_break = settings.sentence_separator or "\n"
        return {
            # The id that the other commands derive.
            "cluster_id": cluster_id or f"{source.name}:{number}",
            "prediction": "\n".join(as_text(each, "the prediction") for each in sentences).replace(line_break, "\n"),
            "summaries": [text.replace(line_break, "\n") for text in texts],
            "language": language,
            "is_removed": self.is_run and cells.get("status") == "removed",
        }


@dataclass(frozen=True)
class RunInput:
    """The files that a run read, and its settings for reading them."""

    name: str
    sources: list[Source]
    settings: Settings

    def read(self, source: Source, settings: Settings) -> Iterator[dict[str, Any]]:
        """Where each story stands. A source that is an archive holds several files."""
        place = [each.location.uri for each in self.sources].index(source.location.uri)
        for record in read_records(source, settings):
            if record["kind"] in ("cluster", "article") and record["cluster_id"]:
                yield {"source": place} | {name: record[name] for name in ("cluster_id", "file", "row")}


def open_predictions(path: str, settings: Settings, *, has_references: bool) -> Input:
    """Where the references stand elsewhere, `summary` may be the name of the predictions."""
    sources, found = _look_at(path, settings, _TABLES)
    if _is_lines(sources[0]):
        return Input(path, sources, None, _LINE, ())
    if found >= _RUN_COLUMNS:
        return Input(path, sources, "clusterid", "summary", ("references",), is_run=True)
    is_summary_free = has_references or not found.isdisjoint(_REFERENCES[2:]) or settings.extracts or settings.answers
    prediction = _find(
        found, settings.prediction_column, (*_PREDICTIONS, "summary") if is_summary_free else _PREDICTIONS
    )
    if prediction is None:
        raise _no_column(path, found, settings.prediction_column or "prediction", "--prediction-column")
    references = () if has_references else _reference_keys(found, settings, besides=prediction)
    return Input(path, sources, _id_key(path, found, settings), prediction, references)


def open_references(path: str, settings: Settings) -> Input:
    sources, found = _look_at(path, settings, (*_TABLES, "multinews"))
    if _is_lines(sources[0]):
        return Input(path, sources, None, None, (_LINE,))
    keys = _reference_keys(found, settings)
    if not keys:
        raise _no_column(path, found, settings.summary_column or "summary", "--summary-column")
    return Input(path, sources, _id_key(path, found, settings), None, keys)


def _look_at(path: str, settings: Settings, tables: tuple[str, ...]) -> tuple[list[Source], set[str]]:
    """The files of a path, and the columns of their first rows."""
    named = filter(None, (settings.id_column, settings.prediction_column, settings.summary_column))
    columns = frozenset(map(column_key, (*named, *_IDS, *_PREDICTIONS, *_REFERENCES, *_LANGUAGES)))
    sources = [
        replace(
            each, encoding=settings.encoding, columns=columns, format=each.format if each.format in tables else _LINE
        )
        for each in find_sources([path])
    ]
    if len(sources) > 1 and (stray := next(filter(_is_lines, sources), None)):
        raise UsageError(f"{path} holds {stray.name}, which is no table; a file with a summary a line is named alone")
    rows = itertools.islice(itertools.chain.from_iterable(map(_cells, sources)), _ROWS_TO_CHECK)
    found = {key for _, cells in rows for key in cells}
    if not found:
        raise UsageError(f"{path} has no rows")
    return sources, found


def _cells(source: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    if _is_lines(source):
        with open_text(source.location, source.encoding) as file:
            for number, line in enumerate(lines_of(file), 1):
                yield number, {_LINE: restore_lines(line)}
    else:
        yield from read_table(source, lambda number, cells: (number, cells), may_be_empty=True)


def _is_lines(source: Source) -> bool:
    return source.format == _LINE


def _first(cells: Mapping[str, Any], keys: tuple[str, ...]) -> Any:
    return next((cells[key] for key in keys if not is_missing(cells.get(key))), None)


def _find(found: set[str], named: str | None, usual: tuple[str, ...]) -> str | None:
    return next((key for key in map(column_key, [named] if named else usual) if key in found), None)


def _id_key(path: str, found: set[str], settings: Settings) -> str | None:
    key = _find(found, settings.id_column, _IDS) or _find(found, None, _IDS[:1])
    if settings.id_column and key is None:
        raise _no_column(path, found, settings.id_column, "--id-column")
    return key


def _reference_keys(found: set[str], settings: Settings, besides: str | None = None) -> tuple[str, ...]:
    names = [settings.summary_column] if settings.summary_column else _REFERENCES
    return tuple(key for key in map(column_key, names) if key in found and key != besides)


def _no_column(path: str, found: set[str], name: str, flag: str) -> UsageError:
    return UsageError(f"{path} has no column {name!r}, only {', '.join(sorted(found))[:200]}; name it with {flag}")
