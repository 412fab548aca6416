"""`mdsum refine`, and the step that it shares with `mdsum run`."""

from argparse import Namespace

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from mdsum_spark.commands import add_job_arguments
from mdsum_spark.job import Job, open_job
from mdsum_spark.stages.refine import refine
from mdsum_udfs.models.bundle import Kind
from mdsum_udfs.readers.csv_files import spreadsheet_of
from mdsum_udfs.refinement.boilerplate import Entry, merge_entries
from mdsum_udfs.refinement.lists import TABLE_FILE, read_lists
from mdsum_udfs.settings import Settings
from mdsum_udfs.settings.grouping import GroupingOptions
from mdsum_udfs.settings.models import ModelOptions
from mdsum_udfs.settings.reading import ReadingOptions
from mdsum_udfs.settings.refinement import RefinementOptions
from mdsum_udfs.settings.text import TextOptions

SECTIONS = (RefinementOptions, GroupingOptions, TextOptions, ReadingOptions, ModelOptions)

_MOST_REPEATED = 100
_BOILERPLATE_ROWS = 10_000

add_arguments = add_job_arguments


def main(arguments: Namespace, settings: Settings) -> int:
    with open_job(arguments, settings, models=check(settings)) as job:
        refine_clusters(job, job.clusters())
    return 0


def check(settings: Settings) -> list[Kind]:
    """Fail now if one of the user's lists is wrong, and return the models that refinement needs."""
    read_lists(settings)
    return ["encoder"] if settings.sbert_filter else []


def refine_clusters(job: Job, clusters: DataFrame) -> DataFrame:
    """Publish refinement's tables, and return the clusters that are kept."""
    with job.stage("refine"):
        result = refine(clusters, job.settings, job.store)
        refined = job.publish("refined", result.refined)
        removed = job.publish("removed", result.removed)
        job.publish("cuts", result.cuts)
        job.publish("duplicates", result.duplicates)
        job.publish("repeated", result.repeated.limit(_MOST_REPEATED))
        job.publish("shared_between_splits", result.shared_between_splits)
        found = [Entry(*row) for row in result.boilerplate.limit(_BOILERPLATE_ROWS).collect()]
        entries = merge_entries(read_lists(job.settings).table, found)
        job.write_bytes(TABLE_FILE, spreadsheet_of([Entry._fields, *entries]))
        _count(job, refined, removed)
    return refined


def _count(job: Job, refined: DataFrame, removed: DataFrame) -> None:
    kept = refined.select(F.lit(None).alias("reason"), F.size("documents").alias("documents"))
    everything = kept.union(removed.select("reason", F.lit(1)))
    counts = dict(map(tuple, everything.groupBy("reason").sum("documents").collect()))
    if sum(counts.values()) != job.counts["documents"]:
        raise RuntimeError(f"{job.counts['documents']} documents were read, but refinement accounts for {counts}")
    job.counts["kept"] = counts.pop(None, 0)
    job.counts["removed"] = dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
