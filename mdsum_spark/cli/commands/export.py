"""`mdsum export`: a finished run as a flat corpus, Multi-News files, a digest or a LaTeX table, with no JVM."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mdsum_spark.cli.terminal import printable
from mdsum_spark.export.articles import write_articles
from mdsum_spark.export.digest import render_digest
from mdsum_spark.export.latex import scores_table
from mdsum_spark.export.multinews import write_multinews
from mdsum_spark.export.target import staged
from mdsum_spark.runs.folder import RunFolder
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.settings import Settings

SECTIONS = ()
# The first of each is its default.
_FORMATS = {"articles": ("parquet", "jsonl", "csv"), "multinews": (), "digest": ("html", "markdown"), "latex": ()}
_MARKDOWN_ENDINGS = (".md", ".markdown")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run", metavar="RUN", help="a finished run")
    parser.add_argument("--as", dest="kind", required=True, choices=_FORMATS, help="what to write")
    parser.add_argument(
        "-o", "--output", required=True, metavar="PATH", help="a folder, or a file for digest and latex"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier export at PATH")
    formats = [name for names in _FORMATS.values() for name in names]
    parser.add_argument("--format", choices=formats, help="default: parquet for articles; by PATH's ending for digest")
    parser.add_argument("--top", type=int, default=10, metavar="N", help="stories in a digest (default: 10)")


def main(arguments: Namespace, settings: Settings) -> None:
    run, kind = RunFolder(arguments.run), arguments.kind
    if arguments.format and arguments.format not in _FORMATS[kind]:
        raise UsageError(f"--as {kind} cannot be written in --format {arguments.format}")
    if arguments.top < 1:
        raise UsageError(f"--top must be at least 1, not {arguments.top}")
    with staged(arguments.output, run, arguments.overwrite, is_folder=kind in ("articles", "multinews")) as draft:
        written = _write(run, draft, arguments)
    print(printable(f"Wrote {written} to {arguments.output}."))


def _write(run: RunFolder, draft: Path, arguments: Namespace) -> str:
    if arguments.kind == "latex":
        draft.write_text(scores_table(run), "utf-8")
        return "the table of scores"
    if run.stories is None:
        raise UsageError(f"{run.folder} is a run with no stories in it")
    if arguments.kind == "articles":
        count = write_articles(run, run.stories, draft, arguments.format or "parquet")
        return f"{count:,} article{'s' * (count != 1)}"
    if arguments.kind == "multinews":
        count = write_multinews(run, run.stories, draft)
    else:
        by_ending = "markdown" if arguments.output.lower().endswith(_MARKDOWN_ENDINGS) else "html"
        page, count = render_digest(run, arguments.top, (arguments.format or by_ending) == "markdown")
        draft.write_text(page, "utf-8")
    return f"{count:,} {'story' if count == 1 else 'stories'}"
