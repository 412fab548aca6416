"""What the page can ask of a run."""

import threading
from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from typing import Annotated, Any, Literal, get_args

import msgspec

from mdsum_spark.explorer.index import StoryIndex
from mdsum_spark.report.reasons import explain
from mdsum_spark.runs.folder import RunFolder
from mdsum_udfs.core.cluster import Cluster, Document
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.methods import METHODS
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.methods.sentence_types import SENTENCE_TYPES, classify
from mdsum_udfs.methods.summarizer import models_needed, summarize_clusters
from mdsum_udfs.ordering import needs_pair_model
from mdsum_udfs.settings import Settings
from mdsum_udfs.settings.paragraphs import STEERED_METHODS, SentenceType
from mdsum_udfs.settings.summary import MethodName
from mdsum_udfs.text.words import count_words

Unit = Literal["words", "sentences", "characters"]
_UNITS: tuple[Unit, ...] = get_args(Unit)

# Sentence types need the whole story prepared, which would make a larger one slow to open.
_MOST_TYPED_CHARACTERS = 300_000


class SummaryRequest(msgspec.Struct, forbid_unknown_fields=True):
    """All that a request may choose. Files and models are always the run's own."""

    id: str
    method: MethodName
    query: str = ""
    summary_type: SentenceType | None = None
    limit: Annotated[int, msgspec.Meta(ge=1, le=1_000_000)] | None = None
    unit: Unit = "words"


class Explorer:
    def __init__(self, run: RunFolder) -> None:
        self.run = run
        self.index = StoryIndex(run)
        known = {field.name for field in fields(Settings)}
        # A run may come from anyone, so the names of its maker's own code are shown and never used.
        stored = {name: value for name, value in run.record["settings"].items() if name in known - {"rule"}}
        self._own_method = None if stored.get("method") in METHODS else stored.pop("method", None)
        self._settings = Settings.of(**stored)
        # A model serves one caller at a time.
        self._summarizing = threading.Lock()

    def overview(self) -> dict[str, Any]:
        settings = self._settings
        unit = next((unit for unit in _UNITS if getattr(settings, unit)), "words")
        return {
            "name": self.run.folder.name,
            "methods": METHODS,
            "own_method": self._own_method,
            "steered_methods": STEERED_METHODS,
            "summary_types": SENTENCE_TYPES,
            "choices": {
                "method": settings.method,
                "summary_type": settings.summary_type,
                "limit": getattr(settings, unit),
                "unit": unit,
            },
        }

    def story(self, cluster_id: str) -> dict[str, Any]:
        headline = self.index.headline(cluster_id)
        rows = self.index.rows(cluster_id)
        cluster = _cluster(cluster_id, rows)
        removed = sorted(rows["removed"], key=lambda row: row["position"])
        removed += [row | {"reason": "cut", "note": row.get("reason")} for row in rows["cut"]]
        stored = rows["summary"][0] if rows["summary"] else {"status": "this run made no summaries", "sentences": []}
        return {
            "id": cluster_id,
            "headline": headline,
            "query": cluster.query or self._settings.query,
            "references": cluster.references,
            "documents": cluster.documents,
            "removed": [row | {"why": explain(row["reason"])} for row in removed],
            "summary": self._shown(stored, cluster),
        }

    def summarize(self, request: SummaryRequest) -> dict[str, Any]:
        cluster = _cluster(request.id, self.index.rows(request.id))
        if not cluster.documents:
            raise UsageError(f"this run has no articles for the story {request.id!r}")
        with self._summarizing:
            asked = replace(cluster, query=request.query.strip() or None)
            [summary] = summarize_clusters([asked], self._settings_for(request))
        return self._shown(asdict(summary), cluster)

    def warm_up(self) -> None:
        """Run each method that needs no model once, so that the first request does not pay for imports and tables."""
        stories = (story for story in self.index.search("", 0)["stories"] if story["kept"])
        if smallest := min(stories, key=lambda story: story["kept"], default=None):
            for method in METHODS:
                request = SummaryRequest(smallest["id"], method)
                if not models_needed(self._settings_for(request)):
                    self.summarize(request)

    def _settings_for(self, request: SummaryRequest) -> Settings:
        limits: dict[str, Any] = dict.fromkeys(_UNITS) | {request.unit: request.limit}
        settings = replace(
            self._settings, method=request.method, summary_type=request.summary_type, query=None, **limits
        )
        # Ordering by a model takes seconds, which is too long to wait after every change.
        return replace(settings, order=None, order_model=None) if needs_pair_model(settings) else settings

    def _shown(self, summary: Mapping[str, Any], cluster: Cluster) -> dict[str, Any]:
        places = {document.doc_id: place for place, document in reversed(list(enumerate(cluster.documents)))}
        text = summary.get("summary") or ""
        # The summary's own lines have a capital where a conjunction was removed. New text has no place.
        sentences = [
            {"text": line, "place": places.get(sentence["doc_id"]), "start": sentence["start"], "end": sentence["end"]}
            for line, sentence in zip(text.split("\n"), summary["sentences"], strict=False)
        ]
        types = self._types(sentences, cluster) if sentences else {}
        return {
            "status": summary["status"],
            "note": summary.get("note"),
            "words": count_words(text),
            "left_out": [
                _left_out(row, cluster.documents[places[row["doc_id"]]]) for row in summary.get("left_out") or ()
            ],
            "sentences": [
                sentence | {"type": types.get((sentence["place"], sentence["end"]))} for sentence in sentences
            ],
        }

    def _types(self, sentences: list[dict[str, Any]], cluster: Cluster) -> dict[tuple[int, int], SentenceType]:
        """The type of each of a summary's sentences, by its document and its end."""
        if sum(len(document.text) for document in cluster.documents) > _MOST_TYPED_CHARACTERS:
            return {}
        prepared = prepare(cluster, self._settings)
        cited = {(sentence["place"], sentence["end"]) for sentence in sentences}
        ends = {(sentence.document, sentence.end): index for index, sentence in enumerate(prepared.sentences)}
        indices = {end: index for end, index in ends.items() if end in cited}
        return dict(zip(indices, classify(prepared, indices.values()), strict=True))


def _left_out(row: Mapping[str, Any], document: Document) -> dict[str, Any]:
    """In the shape of a removal."""
    return {
        "doc_id": row["doc_id"],
        "reason": row["reason"],
        "text": row["text"] or document.text,
        "note": row["in_favour_of"] and f"in favour of {row['in_favour_of']}",
        "why": f"{explain(row['reason'])} It was kept in the corpus, and left out of the summary.",
    }


def _cluster(cluster_id: str, rows: Mapping[str, list[dict[str, Any]]]) -> Cluster:
    return Cluster.from_row(rows["story"][0]) if rows["story"] else Cluster(cluster_id, ())
