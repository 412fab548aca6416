"""Runs refinement and the summarizer in process, on the invented cases or on a test's own texts."""

import json
from dataclasses import replace

from conftest import ROOT
from mdsum_udfs.core.cluster import Cluster, Document
from mdsum_udfs.methods.summarizer import summarize_clusters
from mdsum_udfs.refinement.small_corpus import refine_stories
from mdsum_udfs.settings import Settings

FAST = Settings(preset="fast")


def rows_of(name):
    return list(map(json.loads, (ROOT / "tests" / "cases" / "meaning" / f"{name}.jsonl").read_text().splitlines()))


def cluster(*documents, name="story"):
    fields = (each if isinstance(each, dict) else {"text": each} for each in documents)
    return Cluster(name, tuple(Document(str(place), **each) for place, each in enumerate(fields)))


def case(name):
    return [cluster(*row["documents"], name=row["id"]) for row in rows_of(name)]


def refined(*clusters):
    return refine_stories(clusters, FAST)


def kept_texts(*documents):
    return [text.content for text in refined(cluster(*documents))[0].texts]


def summary_of(*documents, **options):
    return summarize_clusters([cluster(*documents)], replace(FAST, **options))[0]


def told(clusters):
    """Each cluster's summary after refinement, by its id."""
    kept = [replace(each, documents=story.kept) for each, story in zip(clusters, refined(*clusters), strict=True)]
    return {summary.cluster_id: summary.summary for summary in summarize_clusters(kept, FAST)}
