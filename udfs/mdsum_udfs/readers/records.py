"""From a row with whatever columns its maker chose, to a cluster or an article."""

import functools
import re
from collections.abc import Iterator, Mapping
from typing import Any

from mdsum_udfs.core.cluster import document_id
from mdsum_udfs.readers import multinews
from mdsum_udfs.readers.source import BadRecordError, column_key
from mdsum_udfs.readers.values import as_date, as_label, as_list, as_text, as_texts, is_missing
from mdsum_udfs.settings import Settings

MAX_DOCUMENT_CHARACTERS = 10_000_000

# For each field, the option that names its column, and the names that it is otherwise known by, likeliest first.
_COLUMNS = {
    "cluster_id": ("id_column", ("cluster_id", "story_id", "cluster")),
    "documents": ("documents_column", ("documents", "document")),
    "summaries": ("summary_column", ("summaries", "summary", "references", "reference")),
    "text": ("text_column", ("text", "maintext", "body", "content", "article")),
    "doc_id": ("doc_id_column", ("doc_id", "document_id", "article_id", "id")),
    "title": ("title_column", ("title", "headline")),
    "date": ("date_column", ("date", "date_publish", "published", "published_at", "publish_date")),
    "url": ("url_column", ("url",)),
    "source": ("source_column", ("source", "source_domain", "outlet")),
    "outlets": (None, ("outlets",)),
    "query": (None, ("query", "questions", "question")),
    "language": (None, ("language", "lang")),
    "split": (None, ("split",)),
}
_SPLIT_IN_NAME = re.compile(r"(?<![a-z])(train|val(?:id(?:ation)?)?|dev|test)(?![a-z])")
_key = functools.lru_cache(1024)(column_key)


class RecordReader:
    """Gives rows of `kind` (cluster or article) and the columns of a clusters table; an article is one document."""

    def __init__(self, settings: Settings) -> None:
        self.named = {option: name for option, _ in _COLUMNS.values() if option and (name := getattr(settings, option))}
        taken = set(map(column_key, self.named.values()))
        # A reader of pages or archives makes up its own columns, so the usual names still count after a named one.
        self._keys = {
            field: [key for key in map(column_key, names) if key not in taken] for field, (_, names) in _COLUMNS.items()
        }
        for field, (option, _) in _COLUMNS.items():
            if option in self.named:
                self._keys[field].insert(0, column_key(self.named[option]))
        self.columns = frozenset(key for keys in self._keys.values() for key in keys)

    def read(self, row: Mapping[str, Any], own_id: str, file: str, day_first: bool | None) -> dict[str, Any]:
        """`own_id` stands in for an id that the row lacks."""
        cells = _by_key(row)
        cluster_id = as_label(self._cell(cells, "cluster_id"), "the cluster id")
        if self._has(cells, "documents") and not ("text_column" in self.named and self._has(cells, "text")):
            kind = "cluster"
            cluster_id = cluster_id or as_label(cells.get("id"), "id") or own_id
            documents = self._documents(self._cell(cells, "documents"), cluster_id, day_first)
        elif self._has(cells, "text"):
            kind, documents = "article", [self._document(cells, own_id, day_first)]
        else:
            found = ", ".join(map(str, row))[:200] or "none"
            raise BadRecordError(
                f"no documents or text column (found: {found}); name one with --documents-column or --text-column"
            )
        split = _SPLIT_IN_NAME.findall(file.lower())
        return {
            "kind": kind,
            "cluster_id": cluster_id,
            "documents": documents,
            "summaries": as_texts(self._cell(cells, "summaries"), "a summary"),
            "query": "\n".join(as_texts(self._cell(cells, "query"), "query")) or None,
            "language": as_label(self._cell(cells, "language"), "language"),
            "split": as_label(self._cell(cells, "split"), "split") or (split[-1] if split else None),
        }

    def dates(self, row: Mapping[str, Any]) -> Iterator[Any]:
        cells = _by_key(row)
        yield self._cell(cells, "date")
        for document in as_list(self._cell(cells, "documents")) or ():
            if isinstance(document, Mapping):
                yield self._cell(_by_key(document), "date")

    def _documents(self, cell: Any, cluster_id: str, day_first: bool | None) -> list[dict[str, Any]]:
        if is_missing(cell):
            raise BadRecordError("documents is null")
        items = as_list(cell)
        documents: dict[str, dict[str, Any]] = {}
        for position, item in enumerate(
            multinews.split_documents(as_text(cell, "documents")) if items is None else items
        ):
            cells = _by_key(item) if isinstance(item, Mapping) else {"text": item}
            if not self._has(cells, "text"):
                raise BadRecordError(f"document {position} has no text field; name one with --text-column")
            document = self._document(cells, document_id(cluster_id, position), day_first)
            # A sentence names its source by this id, so it must be the only one in its cluster.
            while document["doc_id"] in documents:
                document["doc_id"] += f"#{position}"
            documents[document["doc_id"]] = document
        return list(documents.values())

    def _document(self, cells: Mapping[str, Any], own_id: str, day_first: bool | None) -> dict[str, Any]:
        text = as_text(self._cell(cells, "text"), "a document")
        if len(text) > MAX_DOCUMENT_CHARACTERS:
            raise BadRecordError(f"a document is longer than the limit of {MAX_DOCUMENT_CHARACTERS:,} characters")
        document: dict[str, Any] = {"doc_id": own_id, "text": text}
        if len(cells) > 1:
            labels = {name: as_label(self._cell(cells, name), name) for name in ("doc_id", "title", "url", "source")}
            document |= {name: label for name, label in labels.items() if label}
            document["date"] = as_date(self._cell(cells, "date"), day_first)
            document["local_day"] = document["date"] and document["date"][:10]
            outlets = str(self._cell(cells, "outlets"))
            document["outlets"] = int(outlets) if re.fullmatch(r"[0-9]{1,9}", outlets) else None
        return document

    def _has(self, cells: Mapping[str, Any], field: str) -> bool:
        return any(key in cells for key in self._keys[field])

    def _cell(self, cells: Mapping[str, Any], field: str) -> Any:
        keys = self._keys[field]
        if _COLUMNS[field][0] in self.named and keys[0] in cells:
            keys = keys[:1]
        value = next((cells[key] for key in keys if not is_missing(cells.get(key))), None)
        # News APIs give an outlet as a record.
        return value.get("name") if field == "source" and isinstance(value, Mapping) else value


def _by_key(row: Mapping[str, Any]) -> dict[str, Any]:
    return {_key(name): value for name, value in row.items()}
