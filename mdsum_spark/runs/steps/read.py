"""Reads the input, and publishes what could not be read."""

from mdsum_spark.runs.job import Job
from mdsum_spark.stages.read import Corpus, read
from mdsum_udfs.core.errors import UsageError


def read_corpus(job: Job) -> Corpus:
    """Read the input as clusters and articles, and publish `rejected/`."""
    with job.stage("read"):
        corpus = read(job.spark, job.sources, job.settings, job.store)
        if not corpus.counts["clusters"] + corpus.counts["loose_articles"]:
            first = corpus.rejected.orderBy("file", "row").first()
            raise UsageError(f"nothing could be read: {first.file}: {first.reason}" if first else "the input is empty")
        # An empty table needs no second pass over the records.
        job.publish("rejected", corpus.rejected if corpus.counts["rejected"] else corpus.rejected.limit(0))
    job.counts |= corpus.counts
    return corpus
