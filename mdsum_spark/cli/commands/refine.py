"""`mdsum refine`: a clean corpus, with no summaries."""

from argparse import Namespace

from mdsum_spark.cli.commands import add_job_arguments
from mdsum_spark.cli.job import failure_status, open_job
from mdsum_spark.runs.steps.group import group_stories
from mdsum_spark.runs.steps.read import read_corpus
from mdsum_spark.runs.steps.refine import refine_clusters, refinement_models
from mdsum_udfs.core.user_code import RULE_FAILED
from mdsum_udfs.settings import Settings
from mdsum_udfs.settings.grouping import GroupingOptions
from mdsum_udfs.settings.models import ModelOptions
from mdsum_udfs.settings.reading import ReadingOptions
from mdsum_udfs.settings.refinement import RefinementOptions
from mdsum_udfs.settings.text import TextOptions

SECTIONS = (RefinementOptions, GroupingOptions, TextOptions, ReadingOptions, ModelOptions)

add_arguments = add_job_arguments


def main(arguments: Namespace, settings: Settings) -> int:
    with open_job(arguments, settings, models=refinement_models(settings)) as job:
        refine_clusters(job, group_stories(job, read_corpus(job)), ranks=True)
    failed = job.counts["removed"].get(RULE_FAILED, 0)
    return failure_status(failed, job.counts["documents"], "articles went because a rule failed", "removed")
