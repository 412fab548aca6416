"""`mdsum summarize`: the stories of a small input in the terminal, or with `-o` a job with no refinement."""

from argparse import ArgumentParser, Namespace

from mdsum_spark.cli.commands import add_job_arguments
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.methods import check_query
from mdsum_udfs.methods.summarizer import models_needed
from mdsum_udfs.settings import Settings
from mdsum_udfs.settings.coverage import CoverageOptions
from mdsum_udfs.settings.evaluation import EvaluationOptions
from mdsum_udfs.settings.grouping import GroupingOptions
from mdsum_udfs.settings.models import ModelOptions
from mdsum_udfs.settings.ordering import OrderingOptions
from mdsum_udfs.settings.paragraphs import ExtractOptions, ParagraphOptions
from mdsum_udfs.settings.reading import ReadingOptions
from mdsum_udfs.settings.refinement import RefinementOptions
from mdsum_udfs.settings.summary import SummaryOptions
from mdsum_udfs.settings.synonym_graph import SynonymGraphOptions
from mdsum_udfs.settings.text import TextOptions

SECTIONS = (
    *(SummaryOptions, OrderingOptions, TextOptions, ReadingOptions, GroupingOptions, RefinementOptions, ModelOptions),
    *(CoverageOptions, SynonymGraphOptions, ParagraphOptions, EvaluationOptions, ExtractOptions),
)


def add_arguments(parser: ArgumentParser) -> None:
    add_job_arguments(parser, "files, folders or globs; with no -o, none or - reads standard input", can_print=True)


def main(arguments: Namespace, settings: Settings) -> int:
    """Each way imports its own modules, so that printing never waits for pyspark."""
    check_query(settings)
    if arguments.output is None:
        from mdsum_spark.cli.printed_stories import print_stories

        return print_stories(arguments.inputs, arguments.format, settings)
    if not arguments.inputs:
        raise UsageError("with -o, give the input as files: Spark cannot read standard input")
    # One --config file may serve every command, so a list in it need not be meant for this one.
    if settings.rule or ((settings.boilerplate or settings.scraping_errors) and not arguments.config):
        raise UsageError("with -o, summarize does no refinement: use `mdsum run` for rules and lists")
    from mdsum_spark.cli.job import open_job, summary_status
    from mdsum_spark.runs.steps import evaluate, group, read, summarize

    arguments.format = arguments.format or "parquet"
    with open_job(arguments, settings, models=models_needed(settings)) as job:
        # The run keeps the documents, because its summaries cite them by offset.
        clusters = group.publish_clusters(job, read.read_corpus(job))
        summaries = summarize.summarize_stories(job, clusters, clusters)
        group.publish_front_page(job, clusters)
        evaluate.score_run(job, summaries)
    return summary_status(job)
