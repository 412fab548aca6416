"""`mdsum evaluate`, and the scoring step of `mdsum run` and `mdsum summarize`."""

from argparse import ArgumentParser, Namespace
from functools import reduce
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from mdsum_spark.closing_table import evaluation_lines
from mdsum_spark.commands import add_job_arguments
from mdsum_spark.job import Job, open_job
from mdsum_spark.run_folder import RunFolder, is_run_folder
from mdsum_spark.stages.evaluate import aggregate, evaluate
from mdsum_spark.stages.extract_scores import score_extracts
from mdsum_spark.stages.systems import join_systems
from mdsum_udfs.errors import UsageError
from mdsum_udfs.rouge.inputs import Input, open_predictions, open_references
from mdsum_udfs.rouge.report import compare_systems
from mdsum_udfs.settings import Settings
from mdsum_udfs.settings.evaluation import EvaluationOptions, PredictionOptions
from mdsum_udfs.settings.paragraphs import ExtractOptions
from mdsum_udfs.settings.reading import ReadingOptions
from mdsum_udfs.settings.text import TextOptions
from mdsum_udfs.storage import Location, is_remote

SECTIONS = (EvaluationOptions, ExtractOptions, PredictionOptions, ReadingOptions, TextOptions)


def add_arguments(parser: ArgumentParser) -> None:
    add_job_arguments(parser, "one for each system: a run folder, a table, or a text file with a summary a line")
    parser.add_argument(
        "--references",
        nargs="+",
        action="extend",
        default=[],
        metavar="PATH",
        help="a table or a text file for each set of references (default: those in the first INPUT)",
    )


def main(arguments: Namespace, settings: Settings) -> int:
    names, reference_paths = arguments.inputs, arguments.references
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise UsageError(f"{repeated} is given twice")
    # The job checks and fingerprints every file that is read.
    arguments.inputs = [*names, *reference_paths]
    if not any(map(is_remote, arguments.inputs)):
        _open(names, reference_paths, settings)  # so that a wrong column fails before Spark starts
    with open_job(arguments, settings, reads_corpus=False) as job:
        with job.stage("read"):
            systems, rows = join_systems(job.spark, *_open(names, reference_paths, settings), settings, job.store)
        with job.stage("evaluate"):
            if len(systems) == 1:
                metrics = _publish_scores(job, systems[0])
            else:
                metrics = _publish_comparison(job, dict(zip(names, systems, strict=True)))
            if metrics is None:
                raise UsageError("no prediction has a reference: give --references")
            job.counts["not_scored"] = rows - metrics["count"]
    print(evaluation_lines(metrics))
    return 0


def score_run(job: Job, summaries: DataFrame) -> dict[str, Any] | None:
    """Publish `scores/` and `metrics.json` for a table of `schemas.SUMMARIES`, unless nothing can be scored."""
    with job.stage("evaluate"):
        kept = summaries.where(F.col("status") != "removed")
        return _publish_scores(job, kept.withColumnRenamed("summary", "prediction"))


def _open(names: list[str], reference_paths: list[str], settings: Settings) -> tuple[list[Input], list[Input]]:
    systems = [open_predictions(_table_of(name), settings, has_references=bool(reference_paths)) for name in names]
    if not (reference_paths or systems[0].reference_keys or settings.extracts or settings.answers):
        raise UsageError(f"{names[0]} holds no references: give --references, or name a column with --summary-column")
    return systems, [open_references(path, settings) for path in reference_paths]


def _table_of(path: str) -> str:
    if not is_run_folder(Location.of(path)):
        return path
    run = RunFolder(path)
    if not run.has("summaries"):
        raise UsageError(f"{path} is a run with no summaries in it")
    return str(run.folder / "summaries")


def _score(predictions: DataFrame, settings: Settings) -> DataFrame:
    scores = evaluate(predictions, settings)
    if settings.extracts or settings.answers:
        extracts = score_extracts(predictions.select("cluster_id", F.col("prediction").alias("summary")), settings)
        scores = scores.join(extracts, "cluster_id", "outer")
    return scores


def _publish_scores(job: Job, predictions: DataFrame) -> dict[str, Any] | None:
    scores = job.store.keep("scores", _score(predictions, job.settings))
    return _publish(job, scores, aggregate(scores, job.settings))


def _publish_comparison(job: Job, systems: dict[str, DataFrame]) -> dict[str, Any] | None:
    each = (_score(frame, job.settings).select(F.lit(name).alias("system"), "*") for name, frame in systems.items())
    scores = job.store.keep("scores", reduce(lambda first, second: first.unionByName(second), each))
    return _publish(job, scores, compare_systems(scores.toPandas(), list(systems), job.settings))


def _publish(job: Job, scores: DataFrame, metrics: dict[str, Any]) -> dict[str, Any] | None:
    if not metrics["count"]:
        return None
    job.publish("scores", scores)
    job.write_json("metrics.json", metrics)
    job.counts |= {"scored": metrics["count"], "empty_predictions": metrics.get("empty", 0)}
    return metrics
