"""Summarizes the stories, and publishes a row for each."""

import logging

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from mdsum_spark.runs.job import Job
from mdsum_spark.stages.schemas import SUMMARIES
from mdsum_spark.stages.summarize import summarize, with_removed
from mdsum_udfs.core.user_code import RULE_FAILED
from mdsum_udfs.methods.summarizer import models_needed
from mdsum_udfs.models import PRETRAINED_ORDER_MODEL

_log = logging.getLogger(__name__)


def summarize_stories(job: Job, kept: DataFrame, clusters: DataFrame) -> DataFrame:
    """Publish a row for each of `clusters`, with a summary for those that were `kept`."""
    with job.stage("summarize"):
        return publish_summaries(job, summaries_of(job, kept, clusters))


def summaries_of(job: Job, kept: DataFrame, clusters: DataFrame) -> DataFrame:
    """With an empty `update`."""
    if "order_model" in models_needed(job.settings) and job.settings.order_model is None:
        _log.warning(f"ordering with the pretrained head of {PRETRAINED_ORDER_MODEL}: no --order-model given")
    summaries = summarize(kept, job.settings, job.store)
    if removed := job.counts.get("removed"):
        summaries = with_removed(summaries, clusters, job.tables["removed"] if RULE_FAILED in removed else None)
    return summaries.withColumn("update", F.array().cast(SUMMARIES["sentences"].dataType))


def publish_summaries(job: Job, summaries: DataFrame) -> DataFrame:
    """Publish `summaries/` and `left_out/`."""
    summaries = job.publish("summaries", summaries)
    by_status = summaries.groupBy("status").agg(F.count("*"), F.count_if(F.size("left_out") > 0)).collect()
    job.counts["summaries"] = {status: count for status, count, _ in sorted(by_status, key=lambda row: -row[1])}
    left_out = summaries.select("cluster_id", F.inline("left_out"))
    job.publish("left_out", left_out, is_empty=not any(row[2] for row in by_status))
    return summaries
