"""`mdsum show`: a run in the terminal, with no JVM."""

import itertools
import re
import shutil
import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

import pyarrow.compute as pc

from mdsum_spark.cli.closing_table import closing_table
from mdsum_spark.runs.folder import RunFolder
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.settings import Settings

SECTIONS = ()
_STORIES_IN_OVERVIEW = 3


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="OUT", help="a finished run")
    parser.add_argument("cluster_id", metavar="CLUSTER_ID", nargs="?", help="show this story")


def main(arguments: Namespace, settings: Settings) -> None:
    run = RunFolder(arguments.run)
    lines = _overview(run) if arguments.cluster_id is None else _story(run, arguments.cluster_id)
    width = min(shutil.get_terminal_size().columns, 120)
    for line in lines:
        # Scraped text can hold control characters, which a terminal would obey.
        print(textwrap.fill(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line), width, subsequent_indent="    "))


def _overview(run: RunFolder) -> Iterator[str]:
    rows = run.rows("summaries") if run.has("summaries") else ()
    for row in itertools.islice((row for row in rows if row["status"] == "ok"), _STORIES_IN_OVERVIEW):
        yield from (row["cluster_id"], *(f"  {line}" for line in row["summary"].split("\n")), "")
    yield from closing_table(run).split("\n")


def _story(run: RunFolder, cluster_id: str) -> list[str]:
    lines = []
    for row in _rows_of(run, "summaries", cluster_id):
        lines.append(f"Summary of {cluster_id}: {row['status']}" + (f" ({row['note']})" if row["note"] else ""))
        lines += [f"  {part['text']}  [{part['doc_id']} {part['start']}:{part['end']}]" for part in row["sentences"]]
    for row in _rows_of(run, run.stories, cluster_id):
        lines += [f"Source {document['doc_id']}: {_opening(document['text'])}" for document in row["documents"]]
    for row in _rows_of(run, "removed", cluster_id):
        lines.append(f"Removed {row['doc_id']} ({row['reason']}): {_opening(row['text'])}")
    if not lines:
        raise UsageError(f"{run.folder} has no cluster {cluster_id!r}")
    return lines


def _rows_of(run: RunFolder, table: str | None, cluster_id: str) -> Iterator[dict[str, Any]]:
    for batch in run.batches(table) if table and run.has(table) else ():
        yield from batch.filter(pc.equal(batch["cluster_id"], cluster_id)).to_pylist()


def _opening(text: str) -> str:
    return textwrap.shorten(text[:400], 160, placeholder="...")
