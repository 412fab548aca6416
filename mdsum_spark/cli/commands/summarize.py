"""`mdsum summarize`: summaries of the stories as they are, with no refinement."""

from argparse import Namespace

from mdsum_spark.cli.commands import add_job_arguments
from mdsum_spark.cli.job import failure_status, open_job
from mdsum_spark.runs.job import Job
from mdsum_spark.runs.steps.evaluate import score_run
from mdsum_spark.runs.steps.group import group_stories
from mdsum_spark.runs.steps.read import read_corpus
from mdsum_spark.runs.steps.summarize import summarize_stories
from mdsum_udfs.methods import check_query
from mdsum_udfs.methods.summarizer import models_needed
from mdsum_udfs.settings import Settings
from mdsum_udfs.settings.coverage import CoverageOptions
from mdsum_udfs.settings.evaluation import EvaluationOptions
from mdsum_udfs.settings.models import ModelOptions
from mdsum_udfs.settings.ordering import OrderingOptions
from mdsum_udfs.settings.paragraphs import ExtractOptions, ParagraphOptions
from mdsum_udfs.settings.reading import ReadingOptions
from mdsum_udfs.settings.summary import SummaryOptions
from mdsum_udfs.settings.synonym_graph import SynonymGraphOptions
from mdsum_udfs.settings.text import TextOptions

SECTIONS = (
    *(SummaryOptions, OrderingOptions, TextOptions, ReadingOptions, ModelOptions),
    *(CoverageOptions, SynonymGraphOptions, ParagraphOptions, EvaluationOptions, ExtractOptions),
)

add_arguments = add_job_arguments


def main(arguments: Namespace, settings: Settings) -> int:
    check_query(settings)
    with open_job(arguments, settings, models=models_needed(settings)) as job:
        # The run keeps the documents, because its summaries cite them by offset.
        clusters = job.publish("clusters", group_stories(job, read_corpus(job)))
        score_run(job, summarize_stories(job, clusters, clusters))
    return exit_status(job)


def exit_status(job: Job) -> int:
    statuses = job.counts["summaries"]
    return failure_status(statuses.get("failed", 0), sum(statuses.values()), "stories failed", "summaries")
