"""`mdsum group`: loose articles into stories."""

from argparse import Namespace

from mdsum_spark.cli.commands import add_job_arguments
from mdsum_spark.cli.job import open_job
from mdsum_spark.runs.steps.group import group_stories
from mdsum_spark.runs.steps.read import read_corpus
from mdsum_spark.stages.group import grouping_models
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.settings import Settings
from mdsum_udfs.settings.grouping import GroupingOptions
from mdsum_udfs.settings.models import ModelOptions
from mdsum_udfs.settings.reading import ReadingOptions
from mdsum_udfs.settings.refinement import RefinementOptions
from mdsum_udfs.settings.text import TextOptions

SECTIONS = (GroupingOptions, ReadingOptions, TextOptions, ModelOptions, RefinementOptions)

add_arguments = add_job_arguments


def main(arguments: Namespace, settings: Settings) -> None:
    with open_job(arguments, settings, models=grouping_models(settings)) as job:
        corpus = read_corpus(job)
        if not corpus.counts["loose_articles"]:
            raise UsageError("every article of the input already has a cluster, so there is nothing to group")
        job.publish("clusters", group_stories(job, corpus))
