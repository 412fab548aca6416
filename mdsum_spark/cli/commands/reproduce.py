"""`mdsum reproduce`: Tables 1 to 5 and Figure 3 of Huang et al., on any copy of Multi-News."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from pyspark.sql import functions as F

from mdsum_spark.cli.commands import add_job_arguments
from mdsum_spark.cli.commands.tune_threshold import publish_thresholds
from mdsum_spark.cli.job import open_job
from mdsum_spark.cli.terminal import table
from mdsum_spark.runs.job import Job
from mdsum_spark.runs.steps.group import group_stories
from mdsum_spark.runs.steps.read import read_corpus
from mdsum_spark.runs.steps.refine import refine_clusters, refinement_models
from mdsum_spark.stages.reproduce import run_experiments
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.papers.huang.systems import METRICS
from mdsum_udfs.papers.huang.tables import build_tables
from mdsum_udfs.papers.table import Table
from mdsum_udfs.settings import Settings, options_of
from mdsum_udfs.settings.models import ModelOptions
from mdsum_udfs.settings.reading import ReadingOptions

SECTIONS = (ReadingOptions, ModelOptions)


def add_arguments(parser: ArgumentParser) -> None:
    add_job_arguments(parser, "Multi-News, or any clusters with references: files, folders or globs")
    parser.add_argument("--scraping-errors", metavar="FILE", help="scraping error messages to remove, one a line")


def main(arguments: Namespace, settings: Settings) -> int:
    settings = _as_published(settings, arguments.scraping_errors)
    refinement_models(settings)
    with open_job(arguments, settings, models=["encoder"]) as job:
        clusters = group_stories(job, read_corpus(job))
        if clusters.where(F.size("summaries") > 0).isEmpty():
            raise UsageError("the paper's tables need reference summaries, and the input has none")
        refined = refine_clusters(job, clusters)
        with job.stage("summarize and score"):
            results = run_experiments(clusters, refined, settings, job.store)
        with job.stage("tabulate"):
            scores = job.publish("experiments", results.select("cluster_id", F.inline("scores")))
            tables = build_tables(results.drop("scores", "validity").toPandas(), scores.toPandas(), settings)
            choice = publish_thresholds(job, results.select("cluster_id", F.inline("validity")))
        figure = choice and f"## Figure 3. The best threshold is {choice['threshold']:g}\n\n![Figure 3](thresholds.png)"
        text = publish_tables(job, tables, after=figure or "")
    print(f"\n{text}", end="")
    return 0


def publish_tables(job: Job, tables: list[Table], before: str = "", after: str = "") -> str:
    """Write `tables.json` and `tables.md`, and return the Markdown."""
    sections = (table(each.rows, each.header, title=each.title, is_markdown=True) for each in tables)
    text = "\n\n".join(filter(None, (before, *sections, after))) + "\n"
    job.write_bytes("tables.md", text.encode())
    job.write_json("tables.json", list(map(asdict, tables)))
    return text


def _as_published(settings: Settings, scraping_errors: str | None) -> Settings:
    """The paper's settings and scorer, with the user's way of reading input and running the encoder."""
    if settings.preset == "fast":
        raise UsageError("reproduce always runs the paper's preset: leave out --preset")
    own = {name: getattr(settings, name) for section in SECTIONS for name in options_of(section)}
    return Settings(
        preset="paper",
        order="position",
        rouge="multi-news",
        metrics=METRICS,
        seed=settings.seed,
        scraping_errors=scraping_errors or settings.scraping_errors,
        **own,
    )
