"""A story and its documents, as every algorithm receives them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True, slots=True)
class Document:
    doc_id: str
    text: str
    title: str | None = None
    date: str | None = None  # ISO 8601 in UTC, so that dates sort as text
    url: str | None = None
    source: str | None = None
    outlets: int | None = None  # how many outlets carried the article, where grouping counted them
    language: str | None = None  # an ISO 639 code: the input's own, or a confident guess
    local_day: str | None = None  # YYYY-MM-DD on the publisher's calendar, which may be a day off `date`
    extra: str | None = None  # the input's other columns, as `core.extra` packs them
    updated: str | None = None  # when this version was written or captured, in the form of `date`

    @property
    def day(self) -> str | None:
        return self.local_day or (self.date and self.date[:10])


@dataclass(frozen=True, slots=True)
class Cluster:
    cluster_id: str
    documents: tuple[Document, ...]
    references: tuple[str, ...] = ()
    query: str | None = None  # several questions stand one a line
    language: str | None = None

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> Self:
        """Read a row of a clusters table. Only `cluster_id` and `documents` are required."""
        references = row.get("summaries")
        return cls(
            row["cluster_id"],
            tuple(Document(**document) for document in row["documents"]),
            () if references is None else tuple(references),
            row.get("query"),
            row.get("language"),
        )

    @classmethod
    def from_texts(cls, texts: list[str], cluster_id: str = "cluster", **fields: Any) -> Self:
        documents = (Document(document_id(cluster_id, position), text) for position, text in enumerate(texts))
        return cls(cluster_id, tuple(documents), **fields)


def document_id(cluster_id: str, position: int) -> str:
    """The id of a document that came without one."""
    return f"{cluster_id}/{position}"
