"""Summarizes the stories, and publishes a row for each."""

import sys

from pyspark.sql import DataFrame

from mdsum_spark.runs.job import Job
from mdsum_spark.stages.summarize import summarize, with_removed
from mdsum_udfs.methods.summarizer import models_needed
from mdsum_udfs.models import PRETRAINED_ORDER_MODEL


def summarize_stories(job: Job, kept: DataFrame, clusters: DataFrame) -> DataFrame:
    """Publish a row for each of `clusters`, with a summary for those that were `kept`."""
    if "order_model" in models_needed(job.settings) and job.settings.order_model is None:
        print(f"ordering with the pretrained head of {PRETRAINED_ORDER_MODEL}: no --order-model given", file=sys.stderr)
    with job.stage("summarize"):
        summaries = summarize(kept, job.settings, job.store)
        statuses = dict(map(tuple, summaries.groupBy("status").count().collect()))
        if dropped := job.counts["clusters"] - sum(statuses.values()):
            statuses["removed"] = dropped
        job.publish("summaries", with_removed(summaries, clusters) if dropped else summaries)
    job.counts["summaries"] = statuses
    return summaries
