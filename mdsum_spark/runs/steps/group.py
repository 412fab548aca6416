"""Puts the loose articles into stories."""

from pyspark.sql import DataFrame

from mdsum_spark.runs.job import Job
from mdsum_spark.stages.group import group
from mdsum_spark.stages.read import Corpus


def group_stories(job: Job, corpus: Corpus) -> DataFrame:
    """The input's clusters, and the stories found among its loose articles, which are published as `clusters/`."""
    if not corpus.counts["loose_articles"]:
        return corpus.clusters
    with job.stage("group"):
        stories = job.publish("clusters", group(corpus.articles, job.settings, job.store))
    job.counts["clusters"] = corpus.counts["clusters"] + stories.count()
    return corpus.clusters.unionByName(stories) if corpus.counts["clusters"] else stories
