"""`mdsum show`: a run in the terminal, with no JVM."""

import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from itertools import starmap

from mdsum_spark.cli.closing_table import closing_table
from mdsum_spark.cli.terminal import page_width, printable
from mdsum_spark.runs.folder import RunFolder
from mdsum_spark.runs.top_stories import Row, facts_of, rows_of, top_stories, with_days
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.settings import Settings

SECTIONS = ()
_SENTENCES_IN_OVERVIEW = 3
_OPENING_CHARACTERS = 160


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="a finished run")
    parser.add_argument("cluster_id", metavar="CLUSTER_ID", nargs="?", help="show this story")
    parser.add_argument("--top", type=int, default=10, metavar="N", help="stories in the overview (default: 10)")


def main(arguments: Namespace, settings: Settings) -> None:
    run = RunFolder(arguments.run)
    is_overview = arguments.cluster_id is None
    for line in _overview(run, arguments.top) if is_overview else _story(run, arguments.cluster_id):
        print(textwrap.fill(printable(line), page_width(), subsequent_indent="    "))
    if is_overview:
        print(closing_table(run))


def _overview(run: RunFolder, count: int) -> Iterator[str]:
    for story in top_stories(run, count) if run.stories else ():
        yield from _heading(run, story)
        yield from (f"  {_dated(*each)}" for each in list(with_days(story["sentences"]))[:_SENTENCES_IN_OVERVIEW])
        yield from (f"  New: {sentence['text']}" for sentence in story["update"])
        yield from (f"  Sources differ: {conflict['other']['text']}" for conflict in story["conflicts"])
        yield ""


def _heading(run: RunFolder, story: Row) -> list[str]:
    facts = [story["cluster_id"], *facts_of(story), *[story["change"]] * run.has("seen")]
    return [f"{story['rank']}. {story['headline']}", f"  ({', '.join(facts)})"]


def _story(run: RunFolder, cluster_id: str) -> list[str]:
    def rows(table: str | None) -> Iterator[Row]:
        return rows_of(run, table, [cluster_id])

    lines = [f"{cluster_id} was merged into {row['merged_into']}." for row in rows("merged")]
    lines += [line for row in rows("stories") for line in _heading(run, row)]
    for row in rows("summaries"):
        lines.append(f"Summary of {cluster_id}: {row['status']}" + (f" ({row['note']})" if row["note"] else ""))
        lines += starmap(_cited, with_days(row["sentences"]))
        differing = [conflict["other"] for conflict in row.get("conflicts") or ()]
        for title, sentences in (("What is new:", row.get("update")), ("Sources differ:", differing)):
            lines += [title, *starmap(_cited, with_days(sentences))] if sentences else []
    for row in rows(run.stories):
        lines += [f"Source {document['doc_id']}: {_opening(document['text'])}" for document in row["documents"]]
    lines += [f"Removed {row['doc_id']} ({row['reason']}): {_opening(row['text'])}" for row in rows("removed")]
    lines += [f"Replaced {row['doc_id']} by {row['replaced_by']}: {_opening(row['text'])}" for row in rows("replaced")]
    for row in rows("left_out"):
        lines.append(f"Left out of the summary, from {row['doc_id']} ({row['reason']}): {row['text'] or 'all of it'}")
    if not lines:
        raise UsageError(f"{run.folder} has no cluster {cluster_id!r}")
    return lines


def _dated(day: str | None, sentence: Row) -> str:
    return f"{day}: " * bool(day) + str(sentence["text"])


def _cited(day: str | None, sentence: Row) -> str:
    """A user's own method may write sentences that have no source."""
    return f"  {_dated(day, sentence)}" + "  [{doc_id} {start}:{end}]".format(**sentence) * (
        sentence["doc_id"] is not None
    )


def _opening(text: str) -> str:
    return textwrap.shorten(text[: 2 * _OPENING_CHARACTERS], _OPENING_CHARACTERS, placeholder="...")
