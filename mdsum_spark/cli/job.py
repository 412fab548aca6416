"""A job as a command runs it: with a report and a closing table once it has succeeded."""

import contextlib
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from mdsum_spark.cli.closing_table import closing_table
from mdsum_spark.runs.folder import REPORT_FILE, RunFolder
from mdsum_spark.runs.job import Job, running_job
from mdsum_udfs.settings import Settings


@contextlib.contextmanager
def open_job(arguments: Namespace, settings: Settings, **needs: Any) -> Iterator[Job]:
    """`needs` are those of `running_job`."""
    with running_job(arguments, settings, **needs) as job:
        yield job
    from mdsum_spark.report import render_report

    run = RunFolder(job.output)
    (job.output / REPORT_FILE).write_bytes(render_report(run).encode())
    print(closing_table(run))
