"""Removes duplicates and junk, and accounts for every document."""

from concurrent.futures import ThreadPoolExecutor

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from mdsum_spark.runs.job import Job
from mdsum_spark.stages.front_page import front_page
from mdsum_spark.stages.refine import refine
from mdsum_udfs.models.manifest import Kind
from mdsum_udfs.readers.csv_files import spreadsheet_of
from mdsum_udfs.refinement.boilerplate import Entry, merge_entries
from mdsum_udfs.refinement.lists import TABLE_FILE, read_lists
from mdsum_udfs.settings import Settings

_MOST_REPEATED = 100
_BOILERPLATE_ROWS = 10_000
# One is planned, or commits its files, while another runs.
_ACTIONS_AT_ONCE = 4


def refinement_models(settings: Settings) -> list[Kind]:
    """Fail now if one of the user's lists is wrong, and return the models that refinement needs."""
    read_lists(settings)
    return ["encoder"] if settings.sbert_filter else []


def refine_clusters(job: Job, clusters: DataFrame, *, ranks: bool = False) -> DataFrame:
    """Publish refinement's tables, and with `ranks` also `stories/`. Return the clusters that are kept."""
    with job.stage("refine"):
        result = refine(clusters, job.settings, job.store, describes=ranks)
        tables = {name: getattr(result, name) for name in ("refined", "removed", "cuts", "duplicates")}
        tables["repeated"] = result.repeated.limit(_MOST_REPEATED)
        tables["shared_between_splits"] = result.shared_between_splits
        if ranks:
            tables["stories"] = front_page(result.described)
        with ThreadPoolExecutor(_ACTIONS_AT_ONCE) as pool:
            found = pool.submit(result.boilerplate.limit(_BOILERPLATE_ROWS).collect)
            refined, removed, *_ = pool.map(job.publish, tables, tables.values())
        entries = merge_entries(read_lists(job.settings).table, [Entry(*row) for row in found.result()])
        job.write_bytes(TABLE_FILE, spreadsheet_of([Entry._fields, *entries]))
        _count(job, refined, removed)
    return refined


def _count(job: Job, refined: DataFrame, removed: DataFrame) -> None:
    kept = refined.select(F.lit(None).alias("reason"), F.size("documents.outlets").alias("documents"))
    everything = kept.union(removed.select("reason", F.lit(1)))
    counts = dict(map(tuple, everything.groupBy("reason").sum("documents").collect()))
    if sum(counts.values()) != job.counts["documents"]:
        raise RuntimeError(f"{job.counts['documents']} documents were read, but refinement accounts for {counts}")
    job.counts["kept"] = counts.pop(None, 0)
    job.counts["removed"] = dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
