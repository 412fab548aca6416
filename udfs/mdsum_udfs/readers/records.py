"""From a row with whatever columns its maker chose, to a cluster or an article."""

import contextlib
import html
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from mdsum_udfs.core.cluster import document_id
from mdsum_udfs.core.extra import Shape, pack, unpack
from mdsum_udfs.core.languages import language_code, named_language
from mdsum_udfs.readers import multinews
from mdsum_udfs.readers.columns import Cells, Columns
from mdsum_udfs.readers.dates import Dated, as_date, names_no_date
from mdsum_udfs.readers.markup import plain_text
from mdsum_udfs.readers.source import BadRecordError
from mdsum_udfs.readers.values import as_label, as_list, as_text, as_texts, is_filled, whole_characters
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.language_guess import identify_language

MAX_DOCUMENT_CHARACTERS = 10_000_000
# A cluster's own columns go to each of its articles. Past this many characters in all, only to the first.
_MOST_COPIED_CHARACTERS = 10_000_000
# News APIs cut a text short, and say by how much.
_CUT_MARK = re.compile(r"\s?\[\+?\d+ chars\]$")
_ENTITY = re.compile(r"&#?\w+;")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_NO_LANGUAGE = {"und", "unknown", "none", "null", "n/a", "na", "nan", "-"}


class RecordReader:
    """Gives rows of `kind` (cluster or article) and the columns of a clusters table; an article is one document.

    A value that cannot be read leaves its field empty, stays among the other columns, and is listed under `unread`.
    `is_ascii` is about the texts as the file has them, before any entity is decoded.
    """

    def __init__(self, settings: Settings, *, has_markup: bool = True) -> None:
        self.columns = Columns(settings)
        self.on_row: Callable[[Cells], None] | None = None  # shown each row once its columns are taken
        self._has_markup = has_markup
        self._usual_language = settings.language and language_code(settings.language)
        self._unread: list[tuple[str, str]] = []
        self._is_ascii = True

    def read(self, row: Mapping[str, Any], own_id: str, split: str | None, day_first: bool | None) -> dict[str, Any]:
        """`own_id` and `split` stand in for those that the row lacks."""
        cells, self._unread, self._is_ascii = self.columns.cells(row), [], True
        shapes = getattr(row, "shapes", {})
        is_cluster = self._is_cluster(cells)
        cluster_id = self._first(cells, "cluster_id", as_label)
        record: dict[str, Any] = {
            "kind": "cluster" if is_cluster else "article",
            "summaries": [],
            "split": split or None,
        }
        record["language"] = self._language(cells)
        # An article with no cluster has nowhere to hold these, so there they stay among its other columns.
        if is_cluster or cluster_id:
            record["summaries"] = self._first(cells, "summaries", as_texts) or []
            record["query"] = "\n".join(self._first(cells, "query", as_texts) or ()) or None
            record["split"] = self._first(cells, "split", as_label) or record["split"]
        if is_cluster:
            cluster_id = cluster_id or self._first(cells, "id", as_label) or own_id
            documents = self._documents(cells, shapes, cluster_id, day_first)
            record["language"] = record["language"] or self._usual_language or main_language(documents)
            for document in documents:
                document["language"] = document["language"] or record["language"]
        else:
            documents = [self._document(cells, own_id, record["language"], day_first)]
            documents[0]["extra"] = self._extra(cells, shapes, {})
        notes = {"unread": self._unread, "is_ascii": self._is_ascii}
        return record | {"cluster_id": cluster_id, "documents": documents} | notes

    def dates(self, row: Mapping[str, Any]) -> Iterator[Any]:
        cells = self.columns.cells(row)
        documents = (item for item in as_list(cells.take("documents")) or () if isinstance(item, Mapping))
        for each in (cells, *map(self.columns.cells, documents)):
            yield from map(each.take, ("date", "updated"))

    def _is_cluster(self, cells: Cells) -> bool:
        if not cells.has("text"):
            if not cells.has("documents"):
                found = ", ".join(map(str, cells.row))[:200] or "none"
                raise BadRecordError(
                    f"no documents or text column (found: {found}); name one with --documents-column or --text-column"
                )
            return True
        if self.columns.is_named("documents") and cells.has("documents"):
            return not self.columns.is_named("text") or any(as_list(cell) for _, cell in cells.all("documents"))
        # Beside a text, `articles` is a count or a list of related links.
        filled = (path for path, cell in cells.all("documents") if is_filled(cell) and path[-1].lower() != "articles")
        return not self.columns.is_named("text") and any(filled)

    def _documents(
        self, cells: Cells, shapes: Mapping[str, Shape], cluster_id: str, day_first: bool | None
    ) -> list[dict[str, Any]]:
        path, cell = next(cells.filled("documents"), None) or next(cells.all("documents"))
        if not is_filled(cell) and not isinstance(cell, str):
            raise BadRecordError("documents is null")
        cells.taken[path] = "documents"
        items = as_list(cell)
        if items is None:
            items = list(multinews.split_documents(as_text(cell, "documents")))
        declared: Any = shapes.get(path[0])
        own_shapes = declared[0] if isinstance(declared, list) and isinstance(declared[0], dict) else {}
        shared = self._rest(cells)
        packed = _packed(shared, shapes)
        documents: dict[str, dict[str, Any]] = {}
        for position, item in enumerate(items):
            own_id = document_id(cluster_id, position)
            if position == 1 and len(packed or "") * len(items) > _MOST_COPIED_CHARACTERS:
                shared, packed = {}, None
            if isinstance(item, Mapping):
                inner = self.columns.cells(item)
                if not inner.has("text"):
                    raise BadRecordError(f"document {position} has no text field; name one with --text-column")
                document = self._document(inner, own_id, self._language(inner), day_first)
                document["extra"] = self._extra(inner, {**shapes, **own_shapes}, shared)
            else:
                text = self._text(item, self._has_markup)
                language = self._usual_language or identify_language([text])
                document = {"doc_id": own_id, "text": text, "language": language, "extra": packed}
            # A sentence names its source by this id, so it must be the only one in its cluster.
            while document["doc_id"] in documents:
                document["doc_id"] += f"#{position}"
            documents[document["doc_id"]] = document
        return list(documents.values())

    def _document(self, cells: Cells, own_id: str, language: str | None, day_first: bool | None) -> dict[str, Any]:
        # Text that mdsum wrote is plain already, and summaries count characters in it.
        is_own = _is_own(cells.row)
        has_markup = self._has_markup and not is_own
        document = {name: self._first(cells, name, as_label) for name in ("doc_id", "title", "url", "source")}
        document["doc_id"] = document["doc_id"] or own_id
        cell = cells.take("text")
        if cell is None and not is_own and not self.columns.is_named("text"):
            cell = self._first(cells, "teaser", as_text)
        document["text"] = text = self._text(cell, has_markup)
        if has_markup and (title := document["title"]):
            document["title"] = _ENTITY.sub(lambda entity: html.unescape(entity[0]), plain_text(title))
        dated, updated = (
            self._first(cells, name, lambda value, _: as_date(value, day_first), is_blank=names_no_date)
            for name in ("date", "updated")
        )
        document["date"], document["local_day"] = dated or updated or (None, None)
        document["updated"] = updated and updated.date
        if is_own:
            cells.taken[("local_day",)] = "local_day"
            if _DAY.fullmatch(day := str(cells.row["local_day"])):
                document["local_day"] = day
        for path, outlets in cells.filled("outlets"):
            if re.fullmatch(r"[0-9]{1,9}", str(outlets)):
                document["outlets"], cells.taken[path] = int(outlets), "outlets"
        headed = f"{document['title']}\n{text}" if document["title"] else text
        return document | {"language": language or self._usual_language or identify_language([headed])}

    def _text(self, cell: Any, has_markup: bool) -> str:
        if isinstance(cell, list):
            raise BadRecordError("a document must be text; a list of a story's articles needs --documents-column")
        text = as_text(cell, "a document")
        self._is_ascii &= text.isascii()
        if len(text) > MAX_DOCUMENT_CHARACTERS:
            raise BadRecordError(f"a document is longer than the limit of {MAX_DOCUMENT_CHARACTERS:,} characters")
        if not has_markup:
            return text
        return plain_text(_CUT_MARK.sub("", text) if text.endswith(" chars]") else text)

    def _language(self, cells: Cells) -> str | None:
        return self._first(
            cells,
            "language",
            lambda value, name: named_language(as_label(value, name)),
            is_blank=lambda value: str(value).lower() in _NO_LANGUAGE,
        )

    def _first(
        self,
        cells: Cells,
        field: str,
        convert: Callable[[Any, str], Any],
        *,
        is_blank: Callable[[Any], bool] | None = None,
    ) -> Any:
        """The first of the field's columns that can be read."""
        failed = []
        for path, value in cells.filled(field):
            if is_blank and is_blank(value):
                cells.taken[path] = None
                continue
            try:
                result = convert(value, field)
            except BadRecordError:
                result = None
            if result is None:
                failed.append(value)
            elif isinstance(result, Dated) and result.date is None:
                self._unread.append(("time zone", _shown(value)))
                return result
            else:
                cells.taken[path] = field
                return result
        if failed:
            self._unread.append((field, _shown(failed[0])))
        return None

    def _extra(self, cells: Cells, shapes: Mapping[str, Shape], shared: Mapping[str, Any]) -> str | None:
        columns: dict[str, Any] = {}
        types: dict[str, Shape] = {}
        if _is_own(cells.row) and "extra" in cells.row:
            with contextlib.suppress(ValueError):  # edited by hand, it is a column like any other
                columns, types = unpack(cells.row["extra"] if is_filled(cells.row["extra"]) else None)
                cells.taken[("extra",)] = "extra"
        return _packed({**shared, **columns, **self._rest(cells)}, {**shapes, **types})

    def _rest(self, cells: Cells) -> dict[str, Any]:
        if self.on_row:
            self.on_row(cells)
        return cells.rest()


def main_language(documents: Iterable[Mapping[str, Any]]) -> str | None:
    """The language of more than half of the articles whose language is known."""
    counts = Counter(filter(None, (document["language"] for document in documents)))
    return next((code for code, count in counts.items() if 2 * count > counts.total()), None)


def _is_own(row: Mapping[str, Any]) -> bool:
    return "local_day" in row and "outlets" in row


def _packed(columns: Mapping[str, Any], shapes: Mapping[str, Shape]) -> str | None:
    try:
        return pack(columns, shapes)
    except UnicodeEncodeError:
        return pack(_mended(columns), shapes)


def _mended(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {whole_characters(name): _mended(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_mended, value))
    return whole_characters(value) if isinstance(value, str) else value


def _shown(value: Any) -> str:
    return whole_characters(str(value)[:80])
