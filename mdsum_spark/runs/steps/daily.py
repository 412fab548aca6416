"""Continues an earlier run: only the stories that changed are refined and summarized, and the rest are carried over."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType

from mdsum_spark.runs.job import Job
from mdsum_spark.runs.previous import Previous
from mdsum_spark.runs.steps.refine import refine_clusters
from mdsum_spark.runs.steps.summarize import publish_summaries, summaries_of
from mdsum_spark.stages.continuation import Continued, continue_stories
from mdsum_spark.stages.read import Corpus
from mdsum_spark.stages.updates import with_updates
from mdsum_udfs.readers.csv_files import spreadsheet_of
from mdsum_udfs.refinement.boilerplate import Entry, merge_entries
from mdsum_udfs.refinement.lists import TABLE_FILE, read_lists


def continue_run(job: Job, corpus: Corpus, previous: Previous) -> Continued:
    """Publish `clusters/`, what became of ids and versions, and what the next run needs."""
    with job.stage("group"):
        continued = continue_stories(corpus, previous.earlier(), job.settings, job.store)
        clusters = job.publish("clusters", continued.clusters)
        merged = job.publish("merged", continued.merged, is_empty=not continued.new_articles)
        replaced = job.publish("replaced", continued.replaced, is_empty=not continued.new_articles)
        job.publish("seen", continued.seen)
        if job.settings.sbert_grouping:
            job.publish("meanings", continued.meanings)
        stories = clusters.join(continued.changes, "cluster_id", "inner").select(
            "change", F.size("documents").alias("size")
        )
        others = (frame.select(F.lit(name), F.lit(0)) for name, frame in (("merged", merged), ("replaced", replaced)))
        for frame in others:
            stories = stories.union(frame)
        totals = stories.groupBy("change").agg(F.count("*"), F.sum("size")).collect()
    counts = {name: count for name, count, _ in totals}
    changes = {name: counts[name] for name in ("new", "updated", "unchanged") if name in counts}
    job.counts |= {
        "new_articles": continued.new_articles,
        "seen_before": job.counts["documents"] - continued.new_articles,
        "new_versions": counts.get("replaced", 0),
        "merged_stories": counts.get("merged", 0),
        "stories": changes,
        "clusters": sum(changes.values()),
        "documents": sum(size for *_, size in totals),
    }
    return replace(continued, clusters=clusters)


def refine_and_summarize(job: Job, continued: Continued, previous: Previous) -> DataFrame:
    """Publish the tables of both steps for all of the run's stories, and return the summaries."""
    can_carry = previous.has_same_results and "unchanged" in job.counts["stories"]
    carried = continued.changes.where((F.col("change") == "unchanged") & F.lit(can_carry))
    changed = job.store.keep("changed", continued.clusters.join(carried, "cluster_id", "left_anti"))

    def with_carried(name: str, frame: DataFrame) -> DataFrame:
        rows = previous.table(name, frame.schema).join(carried, "cluster_id", "left_semi")
        return frame.unionByName(rows) if can_carry else frame

    documents = job.counts["documents"]
    # Refinement checks that it accounts for all that it is given.
    job.counts["documents"] = changed.agg(F.sum(F.size("documents"))).collect()[0][0] or 0
    with _knowing_boilerplate(job, previous):
        refined = refine_clusters(job, changed)
    with job.stage("summarize"):
        summaries = summaries_of(job, refined, changed)
        if "updated" in job.counts["stories"]:
            summaries = with_updates(summaries, refined, continued.additions, job.settings)
        summaries = with_carried("summaries", summaries.withColumn("is_fresh", F.lit(True)))
        # Yesterday's update is no longer new, and the first format lacks some lists.
        summaries = summaries.withColumn("update", F.when(F.col("is_fresh"), F.col("update"))).drop("is_fresh")
        lists = (field for field in summaries.schema if isinstance(field.dataType, ArrayType))
        filled = {field.name: F.coalesce(field.name, F.array().cast(field.dataType)) for field in lists}
        summaries = publish_summaries(job, summaries.withColumns(filled))
        if can_carry:
            for name in ("refined", "removed", "cuts"):
                job.publish(name, job.store.keep(f"{name}-and-carried", with_carried(name, job.tables[name])))
            reasons = job.tables["removed"].groupBy("reason").count().orderBy(F.desc("count"), "reason").collect()
            job.counts["removed"] = dict(map(tuple, reasons))
    job.counts |= {"documents": documents, "kept": documents - sum(job.counts["removed"].values())}
    return summaries


def carry_boilerplate(job: Job, previous: Previous) -> None:
    """For a job that does not refine, so that a later one still knows it."""
    if TABLE_FILE in previous.run.record["files"]:
        job.write_bytes(TABLE_FILE, (previous.run.folder / TABLE_FILE).read_bytes())


@contextlib.contextmanager
def _knowing_boilerplate(job: Job, previous: Previous) -> Iterator[None]:
    """Add what the earlier runs learned to the user's own table."""
    settings = job.settings
    if TABLE_FILE in previous.run.record["files"]:
        learned = read_lists(replace(settings, boilerplate=str(previous.run.folder))).table
        table = job.work / TABLE_FILE
        table.write_bytes(spreadsheet_of([Entry._fields, *merge_entries(read_lists(settings).table, learned)]))
        job.settings = replace(settings, boilerplate=str(table))
    try:
        yield
    finally:
        job.settings = settings
