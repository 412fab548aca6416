"""`mdsum run`: from an archive to scored summaries."""

from argparse import Namespace

from mdsum_spark.cli.commands import group, refine, summarize
from mdsum_spark.cli.job import open_job, summary_status
from mdsum_spark.runs.previous import Previous, check_previous
from mdsum_spark.runs.steps.daily import continue_run, refine_and_summarize
from mdsum_spark.runs.steps.evaluate import score_run
from mdsum_spark.runs.steps.group import group_stories, publish_front_page
from mdsum_spark.runs.steps.read import read_corpus
from mdsum_spark.runs.steps.refine import refine_clusters, refinement_models
from mdsum_spark.runs.steps.summarize import summarize_stories
from mdsum_udfs.methods import check_query
from mdsum_udfs.methods.summarizer import models_needed
from mdsum_udfs.settings import Settings

SECTIONS = tuple(dict.fromkeys((*summarize.SECTIONS, *refine.SECTIONS)))

add_arguments = group.add_arguments


def main(arguments: Namespace, settings: Settings) -> int:
    check_query(settings)
    models = list(dict.fromkeys((*refinement_models(settings), *models_needed(settings))))
    with open_job(arguments, settings, models=models, is_slow=check_previous(arguments)) as job:
        corpus = read_corpus(job)
        if arguments.previous:
            previous = Previous(job)
            continued = continue_run(job, corpus, previous)
            summaries = refine_and_summarize(job, continued, previous)
            publish_front_page(job, continued.clusters, continued.changes)
        else:
            stories = group_stories(job, corpus)
            summaries = summarize_stories(job, refine_clusters(job, stories, ranks=True), stories)
        score_run(job, summaries)
    return summary_status(job)
