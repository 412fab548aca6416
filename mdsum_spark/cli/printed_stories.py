"""`mdsum summarize` with no `-o`: the stories of a small input, straight in the terminal."""

import contextlib
import logging
import shutil
import sys
import tempfile
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from mdsum_spark.api.small_archive import Story, stories_of
from mdsum_spark.cli.terminal import page_width, printable
from mdsum_spark.runs.inputs import corpus_paths
from mdsum_spark.runs.top_stories import facts_of, with_days
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.readers.corpus import CorpusReader
from mdsum_udfs.readers.files import find_sources
from mdsum_udfs.readers.first_look import check_sources
from mdsum_udfs.settings import Settings

_log = logging.getLogger(__name__)
_STANDARD_INPUT = "-"
# Standard input has no name to tell its format by. A .txt file may be an article, a table or a database's export.
_OPENINGS = {(b"{", b"["): ".json", (b"<?xml", b"<rss", b"<feed"): ".xml", (b"<",): ".html", (b"WARC/",): ".warc"}
_REJECTIONS_SHOWN = 5


def print_stories(inputs: Sequence[str], output_format: str | None, settings: Settings) -> int:
    if output_format not in (None, "jsonl"):
        raise UsageError(f"--format {output_format} is for the tables of a run: add -o FOLDER, or use --format jsonl")
    with _as_paths(inputs) as paths:
        stories = stories_of(_records(paths, settings), settings)
    for story in stories:
        print(msgspec.json.encode(_as_row(story)).decode() if output_format else _as_text(story))
    return int(any(story.summary.status == "failed" for story in stories))


@contextlib.contextmanager
def _as_paths(inputs: Sequence[str]) -> Iterator[list[str]]:
    if inputs and _STANDARD_INPUT not in inputs:
        yield list(inputs)
        return
    if not inputs and sys.stdin.isatty():
        raise UsageError("give files to summarize, or pipe them in (see mdsum summarize --help)")
    with tempfile.TemporaryDirectory(prefix="mdsum-") as folder:
        head = sys.stdin.buffer.read(1024)
        start = head.removeprefix(b"\xef\xbb\xbf").lstrip()
        suffix = next((suffix for openings, suffix in _OPENINGS.items() if start.startswith(openings)), ".txt")
        with (piped := Path(folder) / f"stdin{suffix}").open("wb") as file:
            file.write(head)
            shutil.copyfileobj(sys.stdin.buffer, file)
        yield [str(piped) if path == _STANDARD_INPUT else path for path in inputs or [_STANDARD_INPUT]]


def _records(paths: list[str], settings: Settings) -> Iterator[dict[str, Any]]:
    sources = find_sources(corpus_paths(paths))
    check_sources(sources, settings)
    reader, causes, has_news = CorpusReader(settings), [], False
    for record in (record for source in sources for record in reader.records(source)):
        if record["kind"] in ("cluster", "article"):
            has_news = True
            yield record
        elif record["kind"] == "rejected":
            causes.append(f"{record['file']}{f', row {row}' if (row := record['row']) else ''}: {record['reason']}")
    reader.tally.check_encodings()
    if not has_news:
        raise UsageError(f"nothing could be read: {causes[0]}" if causes else "the input holds nothing to summarize")
    for warning in (*reader.tally.warnings(), *(f"not read: {cause}" for cause in causes[:_REJECTIONS_SHOWN])):
        _log.warning(warning)
    if len(causes) > _REJECTIONS_SHOWN:
        _log.warning(f"and {len(causes) - _REJECTIONS_SHOWN:,} more; with -o, rejected/ lists them all")
    for cause in reader.tally.losses():
        _log.error(f"nothing could be read of {cause}")


def _as_row(story: Story) -> dict[str, Any]:
    row = msgspec.to_builtins(story)
    sources = [
        {name: each[name] for name in ("doc_id", "title", "source", "date", "url")} for each in row.pop("documents")
    ]
    return row | row.pop("summary") | {"sources": sources}


def _as_text(story: Story) -> str:
    summary = story.summary
    cited = [*summary.sentences, *(each for conflict in summary.conflicts for each in (conflict.told, conflict.other))]
    numbers = {
        doc_id: number for number, doc_id in enumerate(dict.fromkeys(filter(None, (each.doc_id for each in cited))), 1)
    }

    def shown(sentence: dict[str, Any]) -> str:
        return sentence["text"] + (f" [{numbers[sentence['doc_id']]}]" if sentence["doc_id"] else "")

    row = _as_row(story)
    lines = [f"{story.rank}. {story.headline or story.cluster_id}", f"   {', '.join(facts_of(row))}", ""]
    lines += [f"   {f'{day}: ' if day else ''}{shown(each)}" for day, each in with_days(row["sentences"])]
    lines += [f"   No summary: {summary.note}"] * (summary.status != "ok")
    lines += [f"   Sources differ: {shown(each['told'])} / {shown(each['other'])}" for each in row["conflicts"]]
    sources = {each["doc_id"]: each for each in row["sources"]}
    for doc_id, number in numbers.items():
        names = (sources[doc_id]["source"], sources[doc_id]["title"], sources[doc_id]["url"])
        lines += [""] * (number == 1) + [f"   [{number}] {', '.join(filter(None, names)) or doc_id}"]
    options: dict[str, Any] = {"subsequent_indent": "     ", "break_long_words": False, "break_on_hyphens": False}
    return "\n".join(textwrap.fill(printable(line), page_width(), **options) for line in [*lines, ""])
