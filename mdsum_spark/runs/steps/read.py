"""Reads the input, and publishes what could not be read or was not wanted."""

import logging

from mdsum_spark.runs.folder import is_run_folder
from mdsum_spark.runs.job import Job
from mdsum_spark.stages.read import Corpus, read
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location

_log = logging.getLogger(__name__)


def read_corpus(job: Job) -> Corpus:
    """Read the input as clusters and articles. Publish `rejected/`, and `other_languages/` if languages were chosen."""
    with job.stage("read"):
        corpus = read(job.spark, job.sources, job.settings, job.store)
        if not corpus.counts["clusters"] + corpus.counts["loose_articles"]:
            raise UsageError(_why_empty(corpus))
        job.publish("rejected", corpus.rejected, is_empty=not corpus.counts["rejected"])
        if job.settings.keep_languages:
            job.publish("other_languages", corpus.other_languages, is_empty="other_languages" not in corpus.counts)
    if renamed := corpus.counts.get("renamed_ids"):
        _log.warning(f"{renamed:,} of the records came with the id of a different one, and have new ids with an @")
    has_run = any(is_run_folder(Location.of(path)) for path in job.arguments.inputs)
    if has_run and corpus.counts["loose_articles"]:
        _log.warning(
            "loose articles do not join the stories of a run among the inputs: for that, give it as --previous"
        )
    job.counts |= corpus.counts
    for cause in corpus.losses:
        _log.warning(f"nothing could be read of {cause}")
    job.losses += corpus.losses
    return corpus


def _why_empty(corpus: Corpus) -> str:
    if languages := corpus.counts.get("other_languages"):
        return f"--keep-languages leaves nothing: the input is in {', '.join(languages)}"
    first = corpus.rejected.orderBy("file", "row").first()
    return f"nothing could be read: {first.file}: {first.reason}" if first else "the input is empty"
