"""`mdsum run`: from an archive to scored summaries."""

from argparse import Namespace

from mdsum_spark.cli.commands import add_job_arguments, refine, summarize
from mdsum_spark.cli.job import open_job
from mdsum_spark.runs.steps.evaluate import score_run
from mdsum_spark.runs.steps.group import group_stories
from mdsum_spark.runs.steps.read import read_corpus
from mdsum_spark.runs.steps.refine import refine_clusters, refinement_models
from mdsum_spark.runs.steps.summarize import summarize_stories
from mdsum_udfs.methods import check_query
from mdsum_udfs.methods.summarizer import models_needed
from mdsum_udfs.settings import Settings

SECTIONS = tuple(dict.fromkeys((*summarize.SECTIONS, *refine.SECTIONS)))

add_arguments = add_job_arguments


def main(arguments: Namespace, settings: Settings) -> int:
    check_query(settings)
    models = list(dict.fromkeys((*refinement_models(settings), *models_needed(settings))))
    with open_job(arguments, settings, models=models) as job:
        corpus = read_corpus(job)
        stories = group_stories(job, corpus)
        refined = refine_clusters(job, stories)
        summaries = summarize_stories(job, refined, stories)
        score_run(job, summaries)
    return summarize.exit_status(job)
