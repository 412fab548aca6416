"""`mdsum coherence`: compares orderers and order models against the order of reference summaries."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from pyspark.sql import functions as F

from mdsum_spark.cli.commands import add_job_arguments
from mdsum_spark.cli.job import open_job
from mdsum_spark.cli.terminal import table
from mdsum_spark.report.figures import p_value
from mdsum_spark.report.results import COHERENCE_TASKS
from mdsum_spark.runs.steps.read import read_corpus
from mdsum_spark.stages.coherence import aggregate_coherence, coherence
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.evaluation.puzzles import LEAST_SENTENCES
from mdsum_udfs.models import PRETRAINED_ORDER_MODEL
from mdsum_udfs.models.bundle import bundle_of
from mdsum_udfs.settings import Settings
from mdsum_udfs.settings.models import ModelOptions
from mdsum_udfs.settings.reading import ReadingOptions
from mdsum_udfs.settings.text import TextOptions

SECTIONS = (ReadingOptions, TextOptions, ModelOptions)


def add_arguments(parser: ArgumentParser) -> None:
    add_job_arguments(parser, "clusters with reference summaries")
    parser.add_argument("--order-model", action="append", default=[], metavar="MODEL", help="give one for each model")
    parser.add_argument(
        "--pretrained",
        action=BooleanOptionalAction,
        help="measure bert-base's own head too, at some seconds a cluster (default: yes; fast: no)",
    )
    parser.add_argument("--sample", type=int, metavar="N", help="measure a seeded sample of this many clusters")


def main(arguments: Namespace, settings: Settings) -> None:
    if arguments.sample is not None and arguments.sample < 1:
        raise UsageError(f"--sample must be at least 1, not {arguments.sample}")
    with_pretrained = settings.preset != "fast" if arguments.pretrained is None else arguments.pretrained
    named = [*[PRETRAINED_ORDER_MODEL] * with_pretrained, *arguments.order_model, settings.order_model]
    models = [model for model in dict.fromkeys(named) if model]
    for model in reversed(models):
        bundle_of("order_model", model)  # so that a wrong name fails before Spark starts
    with open_job(arguments, settings, is_slow=True) as job:
        clusters = read_corpus(job).clusters.where(F.size("summaries") > 0)
        if arguments.sample:
            clusters = clusters.orderBy(F.xxhash64("cluster_id", F.lit(settings.seed))).limit(arguments.sample)
        with job.stage("coherence"):
            marks = job.publish("coherence", coherence(clusters, settings, models, job.store))
            results = aggregate_coherence(marks, settings.seed)
        if not results:
            raise UsageError(f"coherence needs reference summaries of at least {LEAST_SENTENCES} sentences")
        job.write_json("coherence.json", results)
        print("\n".join(_tables(results)))


def _tables(results: list[dict[str, Any]]) -> Iterator[str]:
    for task, title in COHERENCE_TASKS.items():
        cells = defaultdict(list)
        rows = sorted((row for row in results if row["task"] == task), key=lambda row: row["measure"] != "tau")
        for row in rows:
            system = ", ".join(filter(None, (row["orderer"], row["model"])))
            cells[system].append(f"{row['measure']} {row['mean']:6.3f} ({row['low']:6.3f} to {row['high']:6.3f})")
            if row["measure"] == "tau":
                gain = row["over_position"]
                cells[system].append(f"{gain['difference']:+.3f} on position ({p_value(gain['p_value'])})")
        if rows:
            heading = f"{title} ({rows[0]['count']:,} stories, 95% intervals)"
            yield table(((f"  {system}", *parts) for system, parts in cells.items()), title=heading)
