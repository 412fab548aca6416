"""`mdsum train-salience`: learn from references what the coverage method should cover."""

from argparse import ArgumentParser, Namespace

import msgspec

from mdsum_spark.cli.commands import add_job_arguments
from mdsum_spark.cli.job import open_job
from mdsum_spark.runs.steps.read import read_corpus
from mdsum_spark.stages.salience import MOST_CLUSTERS, train_salience
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.methods.coverage.salience.model import MODEL_FILE
from mdsum_udfs.settings import Settings
from mdsum_udfs.settings.reading import ReadingOptions
from mdsum_udfs.settings.text import TextOptions

SECTIONS = (TextOptions, ReadingOptions)


def add_arguments(parser: ArgumentParser) -> None:
    add_job_arguments(parser, "clusters with reference summaries")
    parser.add_argument(
        "--max-clusters", type=int, default=MOST_CLUSTERS, metavar="N", help="learn from a sample of at most this many"
    )


def main(arguments: Namespace, settings: Settings) -> int:
    if arguments.max_clusters < 1:
        raise UsageError(f"--max-clusters must be at least 1, not {arguments.max_clusters}")
    with open_job(arguments, settings) as job:
        clusters = read_corpus(job).clusters
        with job.stage("train"):
            model, job.counts["learned_from"] = train_salience(clusters, settings, job.store, arguments.max_clusters)
        job.write_bytes(MODEL_FILE, msgspec.json.encode(model))
    return 0
