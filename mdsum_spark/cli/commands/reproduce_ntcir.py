"""`mdsum reproduce-ntcir`: Tables 6 to 10 of the NTCIR-4 paper, on any clusters with references."""

from argparse import ArgumentParser, Namespace

import pandas as pd
from pyspark.sql import functions as F

from mdsum_spark.cli.commands import add_job_arguments
from mdsum_spark.cli.commands.reproduce import publish_tables
from mdsum_spark.cli.job import open_job
from mdsum_spark.runs.steps.group import group_stories
from mdsum_spark.runs.steps.read import read_corpus
from mdsum_spark.stages.reproduce_ntcir import run_ntcir_experiments
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.papers.ntcir.tables import build_tables
from mdsum_udfs.settings import Settings
from mdsum_udfs.settings.reading import ReadingOptions

SECTIONS = (ReadingOptions,)

_PREFACE = """NTCIR's data is not public. The extracts and questions here are derived from the reference summaries, so
compare the shape of these tables with the paper's, and not their figures. An article with no title has its first
sentence as its heading. Scores are times 100, and are means over short and long summaries."""


def add_arguments(parser: ArgumentParser) -> None:
    add_job_arguments(parser, "clusters with reference summaries: files, folders or globs")


def main(arguments: Namespace, settings: Settings) -> None:
    with open_job(arguments, settings) as job:
        clusters = group_stories(job, read_corpus(job))
        with job.stage("summarize and score"):
            results = run_ntcir_experiments(clusters, settings, job.store)
        with job.stage("tabulate"):
            experiments = job.publish("experiments", results.select("cluster_id", F.inline("scores")))
            scores: pd.DataFrame = experiments.toPandas()
            job.counts["topics"] = scores.loc[scores["length"] != "default", "cluster_id"].nunique()
            if not job.counts["topics"]:
                raise UsageError("the tables need reference summaries that share a name or number with their sources")
            for name in ("extracts", "answers"):
                job.publish(name, results.select("cluster_id", F.inline(name)))
            tables = build_tables(scores, settings.seed)
        text = publish_tables(job, tables, before=_PREFACE)
    print(f"\n{text}", end="")
