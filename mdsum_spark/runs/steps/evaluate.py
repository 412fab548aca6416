"""Scores summaries, and publishes `scores/` and `metrics.json`."""

from functools import reduce
from typing import Any

import pandas as pd
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from mdsum_spark import __version__
from mdsum_spark.runs.job import Job
from mdsum_spark.stages.evaluate import evaluate, evaluate_files
from mdsum_spark.stages.extract_scores import score_extracts
from mdsum_spark.stages.score_pools import collect_scores
from mdsum_spark.stages.systems import count_ids, join_systems, stands_alone
from mdsum_udfs.evaluation.inputs import Input, RunInput
from mdsum_udfs.evaluation.report import compare_systems, describe
from mdsum_udfs.settings import Settings


def score_run(job: Job, summaries: DataFrame) -> dict[str, Any] | None:
    """Publish `scores/` and `metrics.json` for a table of `schemas.SUMMARIES`, unless nothing can be scored."""
    with job.stage("evaluate"):
        kept = summaries.where(F.col("status") != "removed")
        return _publish_scores(job, kept.withColumnRenamed("summary", "prediction"))


def _score(predictions: DataFrame, settings: Settings) -> DataFrame:
    scores = evaluate(predictions, settings)
    if settings.extracts or settings.answers:
        extracts = score_extracts(predictions.select("cluster_id", F.col("prediction").alias("summary")), settings)
        scores = scores.join(extracts, "cluster_id", "outer")
    return scores


def score_systems(
    job: Job, names: list[str], systems: list[Input], references: list[Input], run_input: RunInput | None
) -> tuple[dict[str, Any] | None, int]:
    """Publish the scores of one system, or the comparison of several. Also return the number of ids read."""
    if stands_alone(job.spark, systems, references, job.settings):
        with job.stage("evaluate"):
            scores = job.store.keep("every-row", evaluate_files(job.spark, systems[0], job.settings))
            rows, has_reference = count_ids(systems[0], scores), F.col("reference_count").isNotNull()
            if not scores.where(~has_reference).isEmpty():
                scores = job.store.keep("scores", scores.where(has_reference))
            return _publish_one(job, scores), rows
    with job.stage("read"):
        joined, rows = join_systems(job.spark, systems, references, run_input, job.settings, job.store)
    with job.stage("evaluate"):
        if len(joined) == 1:
            return _publish_scores(job, joined[0]), rows
        return _publish_comparison(job, dict(zip(names, joined, strict=True))), rows


def _publish_scores(job: Job, predictions: DataFrame) -> dict[str, Any] | None:
    return _publish_one(job, job.store.keep("scores", _score(predictions, job.settings)))


def _publish_one(job: Job, scores: DataFrame) -> dict[str, Any] | None:
    return _publish(job, scores, describe(_collect(job, scores), job.settings, __version__))


def _publish_comparison(job: Job, systems: dict[str, DataFrame]) -> dict[str, Any] | None:
    def scored(name: str, frame: DataFrame) -> DataFrame:
        scores = _score(frame, job.settings).join(frame.select("cluster_id", "missing"), "cluster_id", "inner")
        return scores.select(F.lit(name).alias("system"), "*")

    each = (scored(name, frame) for name, frame in systems.items())
    scores = job.store.keep("scores", reduce(lambda first, second: first.unionByName(second), each))
    return _publish(job, scores, compare_systems(_collect(job, scores), list(systems), job.settings, __version__))


def _collect(job: Job, scores: DataFrame) -> pd.DataFrame:
    return collect_scores(scores, job.store.count(scores), job.settings.seed)


def _publish(job: Job, scores: DataFrame, metrics: dict[str, Any]) -> dict[str, Any] | None:
    if not metrics["count"]:
        return None
    job.publish("scores", scores)
    job.write_json("metrics.json", metrics)
    job.counts["scored"] = metrics["count"]
    for kind in ("empty", "missing"):
        by_system = {name: system[kind] for name, system in metrics.get("systems", {}).items()}
        job.counts[f"{kind}_predictions"] = sum(by_system.values()) if by_system else metrics[kind]
        if by_system:
            job.counts[f"{kind}_by_system"] = by_system
    return metrics
