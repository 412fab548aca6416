"""What the page can ask of a run. Summarizing takes seconds to import, so nothing here imports it at the start."""

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import asdict, fields, replace
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec

from mdsum_spark.explorer.cache import default_cache
from mdsum_spark.explorer.catalogue import Choice
from mdsum_spark.explorer.differences import differences
from mdsum_spark.explorer.library import Library
from mdsum_spark.explorer.matching import Search
from mdsum_spark.explorer.parts import cluster_of
from mdsum_spark.explorer.story import removals, shown_summary
from mdsum_spark.report import render_report
from mdsum_spark.report.direction import direction_of
from mdsum_spark.runs.folder import RunFolder
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.settings import Settings
from mdsum_udfs.settings.paragraphs import STEERED_METHODS, SentenceType
from mdsum_udfs.settings.summary import METHODS, MethodName

Unit = Literal["words", "sentences", "characters"]
_UNITS: tuple[Unit, ...] = get_args(Unit)

# Work in the background would slow the first page, so it waits for that, but no longer than this.
_HEAD_START_SECONDS = 1
_WARM_UP = Cluster.from_texts(["The bridge closed on Monday after a pier cracked. Repairs will take six weeks."])


class SummaryRequest(msgspec.Struct, forbid_unknown_fields=True):
    """All that a request may choose. Files and models are always the run's own."""

    id: str
    method: MethodName
    query: str = ""
    summary_type: SentenceType | None = None
    limit: Annotated[int, msgspec.Meta(ge=1, le=1_000_000)] | None = None
    unit: Unit = "words"


class Explorer:
    def __init__(self, run: RunFolder, cache: Path | None = None) -> None:
        self.run = run
        self.library = Library(run, cache or default_cache())
        known = {field.name for field in fields(Settings)}
        # A run may come from anyone, so the names of its maker's own code are shown and never used.
        stored = {name: value for name, value in run.record["settings"].items() if name in known - {"rule"}}
        self._own_method = None if stored.get("method") in METHODS else stored.pop("method", None)
        self._settings = Settings.of(**stored)
        # A model serves one caller at a time, and two threads must not import the same packages at once.
        self._working = threading.RLock()
        self._may_start, self._is_closing = threading.Event(), False

    @contextlib.contextmanager
    def preparing(self) -> Iterator[None]:
        """Build the index and warm the methods up in the background."""
        thread = threading.Thread(target=self._prepare)
        thread.start()
        try:
            yield
        finally:
            self._is_closing = True
            self.library.stop_indexing()
            self._may_start.set()
            thread.join()
            self.library.close()

    def overview(self) -> dict[str, Any]:
        settings = self._settings
        unit = next((unit for unit in _UNITS if getattr(settings, unit)), "words")
        return {
            "name": self.run.folder.name,
            "is_continued": "stories" in self.run.record["counts"],
            "methods": METHODS,
            "own_method": self._own_method,
            "steered_methods": STEERED_METHODS,
            "summary_types": get_args(SentenceType),
            "choices": {
                "method": settings.method,
                "summary_type": settings.summary_type,
                "limit": getattr(settings, unit),
                "unit": unit,
            },
        }

    def stories(self, choice: Choice) -> dict[str, Any]:
        found = self.library.list_stories(choice)
        self._may_start.set()
        return found

    def story(self, cluster_id: str, search: str = "") -> dict[str, Any]:
        parts, wanted = self.library.parts(cluster_id), Search(search)
        cluster = cluster_of(cluster_id, parts)
        facts = self.library.catalogue.find(cluster_id) or {"headline": cluster_id, "language": cluster.language}
        if self.library.progress and (days := sorted(filter(None, (each.day for each in cluster.documents)))):
            facts |= {"first_day": days[0], "last_day": days[-1]}  # `stories/` has only those of UTC
        language = facts["language"]
        return facts | {
            "cluster_id": cluster_id,
            "direction": direction_of(facts["headline"] or "", language),
            "query": cluster.query or self._settings.query,
            "references": [{"text": text, "direction": direction_of(text, language)} for text in cluster.references],
            "documents": cluster.documents,
            "directions": [direction_of(document.text, language) for document in cluster.documents],
            "matches": [wanted.spans(document.text) if wanted else [] for document in cluster.documents],
            "removals": [row | {"matches": wanted.spans(row["text"])} for row in removals(parts, language)],
            "summary": shown_summary(next(iter(parts["summary"]), {}), cluster),
        }

    def report(self) -> str:
        """Made anew, since the run's own file could hold anything."""
        with self._working:
            return render_report(self.run)

    def copy_of(self, cluster_id: str, position: int) -> dict[str, Any]:
        """The article that stayed in place of a removed one, and where the two differ."""
        parts = self.library.parts(cluster_id)
        for removed in (row for row in parts["removed"] if row["position"] == position):
            for other in (*parts["article"], *parts["removed"]):
                if other["doc_id"] == removed["duplicate_of"] and other is not removed:
                    ours, theirs = differences(removed["text"], other["text"])
                    return {"other": other, "is_kept": "reason" not in other, "ours": ours, "theirs": theirs}
        return {"other": None}

    def remarks(self, cluster_id: str) -> dict[str, Any]:
        """On the run's own summary."""
        parts = self.library.parts(cluster_id)
        cluster = cluster_of(cluster_id, parts)
        sentences = shown_summary(next(iter(parts["summary"]), {}), cluster)["sentences"]
        with self._working:
            from mdsum_spark.explorer.remarks import remarks_on

            return remarks_on(sentences, cluster, self._settings)

    def summarize(self, request: SummaryRequest) -> dict[str, Any]:
        cluster = cluster_of(request.id, self.library.parts(request.id))
        if not cluster.documents:
            raise UsageError(f"this run has no articles for the story {request.id!r}")
        return self._summarize(cluster, request)

    def _summarize(self, cluster: Cluster, request: SummaryRequest) -> dict[str, Any]:
        with self._working:
            from mdsum_spark.explorer.remarks import remarks_on
            from mdsum_udfs.methods.summarizer import summarize_clusters

            query = request.query.strip() if request.method in STEERED_METHODS else ""
            asked, settings = replace(cluster, query=query or None), self._settings_for(request)
            [summary] = summarize_clusters([asked], settings)
            shown = shown_summary(asdict(summary), cluster)
            return shown | remarks_on(shown["sentences"], asked, settings)

    def _settings_for(self, request: SummaryRequest) -> Settings:
        from mdsum_udfs.ordering import needs_pair_model

        limits: dict[str, Any] = dict.fromkeys(_UNITS) | {request.unit: request.limit}
        settings = replace(
            self._settings, method=request.method, summary_type=request.summary_type, query=None, **limits
        )
        # Ordering by a model takes seconds, which is too long to wait after every change.
        return replace(settings, order=None, order_model=None) if needs_pair_model(settings) else settings

    def _prepare(self) -> None:
        self._may_start.wait(_HEAD_START_SECONDS)
        with self._working:
            import_module("mdsum_spark.explorer.indexing")
        self.library.build_index()
        # Each method that needs no model runs once, so that a request does not pay for its imports and tables.
        for method in METHODS:
            with self._working, contextlib.suppress(UsageError, OSError):  # a request would report it
                from mdsum_udfs.methods.summarizer import models_needed

                request = SummaryRequest(_WARM_UP.cluster_id, method)
                if not self._is_closing and not models_needed(self._settings_for(request)):
                    self._summarize(_WARM_UP, request)
