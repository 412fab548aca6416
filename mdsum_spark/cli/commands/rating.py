"""`mdsum rating export` and `mdsum rating tally`: a blind reader study of several runs, with no JVM."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import Any

import msgspec

from mdsum_spark.cli.terminal import table
from mdsum_spark.runs.folder import RunFolder
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location
from mdsum_udfs.evaluation.reader_study import LETTERS, RATINGS, Answer, Version, blind_versions, read_mark, tally
from mdsum_udfs.evaluation.statistics import Interval
from mdsum_udfs.readers import read_table
from mdsum_udfs.readers.csv_files import spreadsheet_of
from mdsum_udfs.readers.files import find_sources
from mdsum_udfs.readers.source import BadRecordError, Source, column_key
from mdsum_udfs.settings import Settings

SECTIONS = ()
KEY_FORMAT = 1
_RATING, _RANK = "rating (1 to 5, 5 is most fluent)", "rank (1 is best)"
_COLUMNS = ("item", "story", "version", "article", "summary", _RATING, _RANK)
# A spreadsheet cell holds 32,767.
_ARTICLE_CHARACTERS = 30_000


class Key(msgspec.Struct):
    format_version: int
    systems: list[str]
    items: dict[str, tuple[str, str]]  # to its system and cluster


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION", prog=parser.prog)
    export = actions.add_parser("export", description="write sheet.csv for the readers, and key.json to keep from them")
    export.add_argument("runs", nargs="+", metavar="RUN", help="runs on the same input, such as one for each --order")
    export.add_argument("-o", "--output", required=True, metavar="OUT", help="folder for the two files")
    export.add_argument("--stories", type=int, default=20, metavar="N", help="how many to draw (default: 20)")
    export.add_argument("--seed", type=int, default=0, metavar="N", help="of the draw (default: 0)")
    count = actions.add_parser("tally", description="print the ratings and ranks of filled sheets")
    count.add_argument("key", metavar="KEY.json", help="as exported")
    count.add_argument("sheets", nargs="+", metavar="SHEET", help="one for each reader")


def main(arguments: Namespace, settings: Settings) -> None:
    if arguments.action == "export":
        _export(arguments)
    else:
        _tally(arguments)


def _export(arguments: Namespace) -> None:
    runs = {name: RunFolder(name) for name in arguments.runs}
    if not 2 <= len(runs) <= len(LETTERS) or arguments.stories < 1:
        raise UsageError(f"a sheet compares 2 to {len(LETTERS)} different runs, on at least one story")
    sheet_file, key_file = (Location.of(arguments.output) / name for name in ("sheet.csv", "key.json"))
    if sheet_file.exists() or key_file.exists():
        raise UsageError(f"{arguments.output} already holds a sheet or a key: choose another folder")
    shared = sorted(set.intersection(*map(_summarized, runs.values())))
    if not shared:
        raise UsageError("no cluster has a summary in all of these runs")
    drawn = Random(arguments.seed).sample(shared, min(len(shared), arguments.stories))
    summaries = {name: _cells(run, "summaries", "summary", drawn) for name, run in runs.items()}
    first = next(iter(runs.values()))
    documents = _cells(first, first.stories or "clusters", "documents", drawn)
    stories = [
        blind_versions(story, {name: summaries[name][story] for name in runs}, arguments.seed) for story in drawn
    ]
    articles = [max((document["text"] for document in documents[story]), key=len) for story in drawn]
    items = {version.item: (version.system, version.cluster_id) for versions in stories for version in versions}
    key_file.write_bytes(msgspec.json.format(msgspec.json.encode(Key(KEY_FORMAT, list(runs), items))))
    sheet_file.write_bytes(spreadsheet_of([_COLUMNS, *_rows(stories, articles)]))
    print(f"Give each reader a copy of {sheet_file} ({len(drawn)} stories), and keep {key_file} from them.")


def _summarized(run: RunFolder) -> set[str]:
    return {row["cluster_id"] for row in run.rows("summaries", ["cluster_id", "status"]) if row["status"] == "ok"}


def _cells(run: RunFolder, name: str, column: str, cluster_ids: list[str]) -> dict[str, Any]:
    wanted = set(cluster_ids)
    return {
        row["cluster_id"]: row[column] for row in run.rows(name, ["cluster_id", column]) if row["cluster_id"] in wanted
    }


def _rows(stories: list[list[Version]], articles: list[str]) -> Iterator[list[object]]:
    for number, (versions, article) in enumerate(zip(stories, articles, strict=True), 1):
        for version in versions:
            shown = article[:_ARTICLE_CHARACTERS] if version is versions[0] else ""
            yield [version.item, number, version.letter, shown, version.summary, "", ""]


def _tally(arguments: Namespace) -> None:
    try:
        key = msgspec.json.decode(Location.of(arguments.key).read_bytes(), type=Key)
    except (OSError, msgspec.DecodeError) as error:
        raise UsageError(f"{arguments.key} is not the key.json of a rating sheet: {error}") from None
    if key.format_version > KEY_FORMAT:
        raise UsageError(f"{arguments.key} has format {key.format_version}: upgrade mdsum-spark to open it")
    answers = [answer for sheet in find_sources(arguments.sheets) for answer in _answers(sheet, key)]
    if not any(answer.rating or answer.rank for answer in answers):
        raise UsageError("the sheets hold no rating and no rank")
    rows = [
        [
            each.system,
            each.ratings,
            *(f"{share:.0%}" for share in each.shares),
            *map(_shown, (each.rating, each.rank_score)),
        ]
        for each in tally(answers, key.systems, seed=0)
    ]
    print(
        table(rows, ["run", "ratings", *map(str, RATINGS), "mean rating", f"rank score ({len(key.systems)} is best)"])
    )


def _answers(sheet: Source, key: Key) -> Iterator[Answer]:
    seen = set()

    def parse(_: int, cells: dict[str, Any]) -> Answer:
        if missing := [name for name in ("item", _RATING, _RANK) if column_key(name) not in cells]:
            raise BadRecordError(f"there is no column '{missing[0]}'")
        item = str(cells["item"]).strip().lower()
        if item not in key.items:
            raise BadRecordError(f"the key has no item {item!r}, so the sheet is from another export")
        if item in seen:
            raise BadRecordError(f"{item} stands twice; give each reader's sheet as a file of its own")
        seen.add(item)
        return Answer(
            key.items[item][0],
            read_mark(cells[column_key(_RATING)], max(RATINGS), "the rating"),
            read_mark(cells[column_key(_RANK)], len(key.systems), "the rank"),
        )

    # The cells that count are ASCII, so the sheet may be saved in any encoding that extends it.
    return read_table(replace(sheet, encoding="latin-1", columns=frozenset(map(column_key, _COLUMNS))), parse)


def _shown(estimate: Interval | None) -> str:
    return f"{estimate.mean:.2f} ({estimate.low:.2f} to {estimate.high:.2f})" if estimate else "-"
