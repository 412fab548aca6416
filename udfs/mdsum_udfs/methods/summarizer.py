"""Prepares, selects and orders: the whole per-cluster path, the same in process and on Spark."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from mdsum_udfs.core.batching import Asking, finished, run_together
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.core.errors import LimitError, UsageError
from mdsum_udfs.core.user_code import is_user_code
from mdsum_udfs.methods import method_of, needs_encoder
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.methods.selection import Budget, Selection
from mdsum_udfs.methods.user_method import Written, write_summaries
from mdsum_udfs.models import embedder, pair_scorer
from mdsum_udfs.models.manifest import Kind
from mdsum_udfs.ordering import needs_pair_model, orderer_of
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.candidate import Candidate
from mdsum_udfs.text.prepared import LeftOut, PreparedCluster, Sentence

Status = Literal["ok", "empty", "removed", "refused", "failed"]
# Clusters that share model batches are all in memory at once.
_CHARACTERS_TOGETHER = 2_000_000


@dataclass(frozen=True, slots=True)
class SummarySentence:
    text: str
    doc_id: str | None  # these four are None for a sentence that a user's method wrote itself
    start: int | None
    end: int | None
    score: float | None
    date: str | None = None  # the day of its article, on the publisher's calendar


@dataclass(frozen=True, slots=True)
class Conflict:
    """Two sources give different figures, and neither is known to be the later. The summary never has `other`."""

    told: SummarySentence
    other: SummarySentence


@dataclass(frozen=True, slots=True)
class Summary:
    cluster_id: str
    status: Status
    summary: str = ""  # a sentence a line
    sentences: tuple[SummarySentence, ...] = ()
    note: str | None = None  # why there is no summary, or that the method worked on a short list
    left_out: tuple[LeftOut, ...] = ()
    conflicts: tuple[Conflict, ...] = ()

    def __str__(self) -> str:
        return self.summary


def models_needed(settings: Settings) -> list[Kind]:
    if is_user_code(settings.method):
        return []
    needs: dict[Kind, bool] = {"encoder": needs_encoder(settings), "order_model": needs_pair_model(settings)}
    return [kind for kind, is_needed in needs.items() if is_needed]


def summarize_clusters(clusters: Sequence[Cluster], settings: Settings) -> list[Summary]:
    """One summary for each cluster. A cluster that makes a method fail gets a status, and the others go on."""
    if is_user_code(settings.method):
        return list(map(_as_summary, clusters, write_summaries(clusters, settings)))
    summaries = []
    for chunk in chunks(clusters):
        selected: list[Summary | tuple[PreparedCluster, Selection]] = run_together(
            [_guarded(cluster, _select(cluster, settings)) for cluster in chunk], embedder(settings)
        )
        ordering = [
            outcome if isinstance(outcome, Summary) else _guarded(cluster, _order(*outcome, settings))
            for cluster, outcome in zip(chunk, selected, strict=True)
        ]
        summaries += run_together(ordering, pair_scorer(settings))
    return summaries


def chunks(clusters: Sequence[Cluster]) -> Iterator[Sequence[Cluster]]:
    start = size = 0
    for end, cluster in enumerate(clusters, 1):
        size += sum(len(document.text) for document in cluster.documents)
        if size >= _CHARACTERS_TOGETHER or end == len(clusters):
            yield clusters[start:end]
            start, size = end, 0


def _as_summary(cluster: Cluster, written: Written) -> Summary:
    days = {document.doc_id: document.day for document in cluster.documents}
    sentences = tuple(
        SummarySentence(*sentence, None, days.get(sentence.doc_id or "")) for sentence in written.sentences
    )
    text = "\n".join(sentence.text for sentence in sentences)
    return Summary(cluster.cluster_id, written.status, text, sentences, written.note)


def _guarded(cluster: Cluster, task: Asking[Any, Any]) -> Asking[Any, Any]:
    try:
        return (yield from task)
    except LimitError as error:
        return Summary(cluster.cluster_id, "refused", note=str(error))
    except (UsageError, OSError, ImportError):
        raise  # not this cluster's fault: every other would fail too
    except Exception as error:
        return Summary(cluster.cluster_id, "failed", note=f"{type(error).__name__}: {error}")


def _select(cluster: Cluster, settings: Settings) -> Asking[str, tuple[PreparedCluster, Selection] | Summary]:
    prepared = prepare(cluster, settings)
    if not prepared.sentences:
        return Summary(cluster.cluster_id, "empty", note="no document has a sentence to pick")
    budget = Budget(settings.words, settings.sentences, settings.characters)
    selection = yield from finished(method_of(settings).select(prepared, budget, settings))
    if not selection.scores:
        return Summary(cluster.cluster_id, "empty", note=selection.note or "no sentence fits the length limit")
    return prepared, selection


def _order(cluster: PreparedCluster, selection: Selection, settings: Settings) -> Asking[tuple[str, str], Summary]:
    order = yield from finished(orderer_of(settings).order(cluster, selection.scores, settings))
    sentences = tuple(_sourced(cluster, index, selection) for index in order)
    lines = (
        sentence.text[:1].upper() + sentence.text[1:] if index in selection.trimmed else sentence.text
        for index, sentence in zip(order, sentences, strict=True)
    )
    off_topic = ", ".join(each.doc_id for each in cluster.left_out if each.reason == "off_topic")
    note = "; ".join(filter(None, (selection.note, off_topic and f"left out as off topic: {off_topic}")))
    conflicts = tuple(Conflict(*(_cited(cluster, each, None) for each in pair)) for pair in cluster.conflicts)
    text = "\n".join(lines)
    return Summary(cluster.source.cluster_id, "ok", text, sentences, note or None, cluster.left_out, conflicts)


def _sourced(cluster: PreparedCluster, index: int, selection: Selection) -> SummarySentence:
    sentence = cluster.sentences[index]
    document = cluster.source.documents[sentence.document]
    if trimmed := selection.trimmed.get(index):
        # The source may have had more white space than the repaired text.
        text = sentence.text[trimmed:]
        start = document.text.find(text[0], sentence.start + trimmed, sentence.end)
        sentence = replace(sentence, text=text, start=max(start, sentence.start + trimmed))
    return _cited(cluster, sentence, float(selection.scores[index]))


def _cited(cluster: PreparedCluster, sentence: Sentence | Candidate, score: float | None) -> SummarySentence:
    document = cluster.source.documents[sentence.document]
    return SummarySentence(sentence.text, document.doc_id, sentence.start, sentence.end, score, document.day)
