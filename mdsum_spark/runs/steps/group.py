"""Puts the loose articles into stories, and says what each story is."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from mdsum_spark.runs.job import Job
from mdsum_spark.stages.front_page import describe, front_page
from mdsum_spark.stages.group import assemble, place
from mdsum_spark.stages.read import Corpus


def group_stories(job: Job, corpus: Corpus) -> DataFrame:
    """The input's clusters, and the stories found among its loose articles, which are published as `clusters/`."""
    if not corpus.counts["loose_articles"]:
        return corpus.clusters
    with job.stage("group"):
        # The input's clusters may come from a run over the same articles, whose ids a new story must not take.
        taken = (
            corpus.clusters.agg(F.bit_xor(F.xxhash64("cluster_id"))).collect()[0][0]
            if corpus.counts["clusters"]
            else ""
        )
        placement = place(corpus.articles, job.settings, job.store, salt=str(taken))
        stories = job.publish("clusters", assemble(placement.articles, job.settings))
        if job.settings.sbert_grouping:
            job.publish("meanings", placement.meanings)
    job.counts["clusters"] = corpus.counts["clusters"] + job.store.count(stories)
    return corpus.clusters.unionByName(stories) if corpus.counts["clusters"] else stories


def publish_clusters(job: Job, corpus: Corpus) -> DataFrame:
    """Make `clusters/` hold all stories, also those that the input gave."""
    stories = group_stories(job, corpus)
    return job.publish("clusters", job.store.keep("all-clusters", stories)) if corpus.counts["clusters"] else stories


def publish_front_page(job: Job, clusters: DataFrame, changes: DataFrame | None = None) -> None:
    """Publish `stories/`, after any refinement: what that removed as junk neither names nor ranks a story."""
    removed = job.tables["removed"] if job.counts.get("removed") else None
    with job.stage("rank"):
        job.publish("stories", front_page(describe(clusters, job.settings, removed), changes))
