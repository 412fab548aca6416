"""A job as a command runs it: with a report and a closing table once it has succeeded."""

import contextlib
import logging
import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from mdsum_spark.cli.closing_table import closing_table
from mdsum_spark.runs.folder import REPORT_FILE, RunFolder
from mdsum_spark.runs.job import Job, running_job
from mdsum_udfs.settings import Settings

_log = logging.getLogger(__name__)
# A few odd stories are to be expected in any archive. More than this share is a fault of the run.
_MOST_FAILED_SHARE = 0.01


@contextlib.contextmanager
def open_job(arguments: Namespace, settings: Settings, **needs: Any) -> Iterator[Job]:
    """`needs` are those of `running_job`."""
    with running_job(arguments, settings, **needs) as job:
        yield job
    from mdsum_spark.report import render_report

    run = RunFolder(job.output)
    (job.output / REPORT_FILE).write_bytes(render_report(run).encode())
    print(closing_table(run), flush=True)
    if job.losses:
        _log.error("nothing could be read of %s of the inputs; rejected/ gives the causes", f"{len(job.losses):,}")


def summary_status(job: Job) -> int:
    statuses = job.counts["summaries"]
    return failure_status(statuses.get("failed", 0), sum(statuses.values()), "stories failed", "summaries")


def failure_status(failed: int, total: int, what: str, table: str) -> int:
    """The exit status of a finished job."""
    if failed:
        print(f"mdsum: {failed:,} of {total:,} {what}; the `note` column of {table}/ gives each cause", file=sys.stderr)
    return int(failed > _MOST_FAILED_SHARE * total)
