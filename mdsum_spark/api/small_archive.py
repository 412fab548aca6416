"""The whole pipeline on an archive that fits in memory, with no JVM."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from mdsum_udfs.core.cluster import Cluster, Document
from mdsum_udfs.core.errors import LimitError
from mdsum_udfs.grouping.blocks import MOST_IN_BLOCK
from mdsum_udfs.grouping.front_page import best_first, describe_story, is_junk
from mdsum_udfs.grouping.stories import group_articles
from mdsum_udfs.methods.summarizer import Summary, summarize_clusters
from mdsum_udfs.refinement.small_corpus import refine_stories
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.prepared import LeftOut

MOST_CHARACTERS = 20_000_000


@dataclass(frozen=True, slots=True)
class Story:
    """A row of a run's `stories/`, with its summary and the articles that the summary cites."""

    cluster_id: str
    headline: str | None
    first_date: str | None
    last_date: str | None
    articles: int
    outlets: int
    language: str
    rank: int
    summary: Summary
    documents: tuple[Document, ...]  # as refinement left them
    removed: tuple[LeftOut, ...]


def stories_of(records: Iterable[dict[str, Any]], settings: Settings) -> list[Story]:
    """Group, refine and summarize the clusters and articles that a reader gives. The leading story comes first."""
    clusters, loose = _sorted(records)
    clusters += group_articles(loose, settings)
    refined = refine_stories(clusters, settings)
    kept = [replace(cluster, documents=story.kept) for cluster, story in zip(clusters, refined, strict=True)]
    rows = []
    for cluster, story, summary in zip(clusters, refined, summarize_clusters(kept, settings), strict=True):
        removals = zip(story.removals, story.originals(), strict=True)
        removed = tuple(LeftOut(each.text.document.doc_id, each.reason, original) for each, original in removals)
        if not story.texts:
            summary = Summary(cluster.cluster_id, "removed", note="refinement left too few documents")
        row = describe_story(cluster, settings, {each.doc_id for each in removed if is_junk(each.reason)})
        rows.append(row | {"summary": summary, "documents": story.kept, "removed": removed})
    return [Story(**row) for row in best_first(rows, len(rows))]


def _sorted(records: Iterable[dict[str, Any]]) -> tuple[list[Cluster], list[Document]]:
    """An id that a different record already has gets a suffix, as in a job."""
    clusters: dict[str, Cluster] = {}
    articles: defaultdict[str | None, dict[str, Document]] = defaultdict(dict)
    firsts: dict[str | None, Cluster] = {}
    count = size = 0
    for record in records:
        read = Cluster.from_row(record)
        count, size = count + len(read.documents), size + sum(len(each.text) for each in read.documents)
        if count > MOST_IN_BLOCK or size > MOST_CHARACTERS:
            raise LimitError(
                f"over {MOST_IN_BLOCK:,} articles or {MOST_CHARACTERS:,} characters take a Spark job: "
                "give the command -o FOLDER, or use the DataFrame functions"
            )
        suffix = f"@{record['file']}:{record['row']}"
        if record["kind"] == "cluster":
            if clusters.setdefault(read.cluster_id, read).documents != read.documents:
                clusters[read.cluster_id + suffix] = replace(read, cluster_id=read.cluster_id + suffix)
        else:
            (article,), own = read.documents, articles[record["cluster_id"]]
            firsts.setdefault(record["cluster_id"], read)
            if own.setdefault(article.doc_id, article).text != article.text:
                own[article.doc_id + suffix] = replace(article, doc_id=article.doc_id + suffix)
    loose = list(articles.pop(None, {}).values())
    for name, own in articles.items():
        cluster_id = f"{name}@articles" if name in clusters else str(name)
        clusters[cluster_id] = replace(firsts[name], cluster_id=cluster_id, documents=tuple(own.values()))
    return list(clusters.values()), loose
