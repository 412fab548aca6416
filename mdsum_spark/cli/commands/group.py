"""`mdsum group`: loose articles into stories."""

from argparse import ArgumentParser, Namespace

from mdsum_spark.cli.commands import add_job_arguments
from mdsum_spark.cli.job import open_job
from mdsum_spark.runs.previous import Previous, check_previous
from mdsum_spark.runs.steps.daily import carry_boilerplate, continue_run
from mdsum_spark.runs.steps.group import publish_clusters, publish_front_page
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


def add_arguments(parser: ArgumentParser) -> None:
    add_job_arguments(parser)
    parser.add_argument("--previous", metavar="RUN", help="continue the stories of this earlier run")


def main(arguments: Namespace, settings: Settings) -> None:
    with open_job(arguments, settings, models=grouping_models(settings), is_slow=check_previous(arguments)) as job:
        corpus = read_corpus(job)
        if arguments.previous:
            previous = Previous(job)
            continued = continue_run(job, corpus, previous)
            carry_boilerplate(job, previous)
            publish_front_page(job, continued.clusters, continued.changes)
        elif corpus.counts["loose_articles"]:
            publish_front_page(job, publish_clusters(job, corpus))
        else:
            raise UsageError("every article of the input already has a story, so there is nothing to group")
