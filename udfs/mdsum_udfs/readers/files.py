"""From the paths that a user gives to the files to read."""

import functools
import glob
import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location, is_hidden, left_by_commits
from mdsum_udfs.readers.formats import SplitNames, format_of, is_dataset_note, references_of
from mdsum_udfs.readers.lakehouses import check_no_table_among, check_not_in_table
from mdsum_udfs.readers.multinews import ids_of
from mdsum_udfs.readers.run_folders import RECORD_FILE, run_record, stories_in
from mdsum_udfs.readers.source import Source


def find_sources(paths: Sequence[str], output: Location | None = None) -> list[Source]:
    """The files that `paths` name, each once. A path is a file, a folder or a glob.

    Earlier runs inside a folder are passed over, and so is `output`. Any other way into `output` is refused.
    """
    matches = [_match(path, output) for path in paths]
    for root in {root for root, files in matches if any(info.path.endswith(".parquet") for info in files)}:
        check_not_in_table(root)
    shared_folder = os.path.commonpath([root.path.lstrip("/") for root, _ in matches])

    def name_of(path: str) -> str:
        return path.lstrip("/")[len(shared_folder) :].lstrip("/")

    splits = SplitNames(name_of(info.path) for _, files in matches for info in files)
    names_in = functools.cache(lambda folder: [info.base_name for info in folder.entries()])
    sources: dict[Location, Source] = {}
    for given, (root, files) in zip(paths, matches, strict=True):
        for info in files:
            location = root.at(info.path)
            name, kind = name_of(location.path), format_of(location.name)
            folder = location.path.rpartition("/")[0].removeprefix(root.path).strip("/")
            # The references beside a Multi-News source file, whether or not the user named them.
            references = references_of(location.name, names_in(location.parent)) if kind == "multinews" else None
            partner = location.parent / references if references else None
            source = Source(
                location, name, kind, info.size, info.mtime_ns, folder, partner, split=splits.of(name), given_as=given
            )
            sources.setdefault(location, source)
    passed_over = {source.partner for source in sources.values()}
    passed_over |= {ids_of(source.location) for source in sources.values() if source.format == "multinews"}
    passed_over |= left_by_commits(list(sources))
    if not (found := [source for location, source in sources.items() if location not in passed_over]):
        raise UsageError(
            f"no files in {', '.join(paths)} but those that a Databricks commit left unfinished or removed"
        )
    return found


def check_outside(output: Location | None, location: Location) -> None:
    if output and output.holds(location):
        raise UsageError(f"the output folder {output} holds the input {location}: choose another")


def _match(path: str, output: Location | None) -> tuple[Location, list[Any]]:
    """The folder that a path starts from, and the files that it names."""
    location = Location.of(path)
    if location.is_folder():
        root, files = location, _files_below(location, output)
    elif location.exists():
        check_outside(output, location)
        root, files = location.parent, [location.info()]
    else:
        # What exists is no pattern, though its name may look like one.
        root = location
        while glob.has_magic(root.path) and not root.is_folder():
            root = root.parent
        pattern = location.path.removeprefix(root.path).strip("/")
        if not glob.has_magic(pattern):
            raise UsageError(f"no such file or folder: {path}")
        files = _files_matching(root, pattern.split("/"), output)
    if not files:
        raise UsageError(f"no files in {path} (hidden files and earlier runs do not count; a run is named by itself)")
    return root, files


def _files_below(folder: Location, output: Location | None) -> list[Any]:
    check_outside(output, folder)
    found = folder.entries(recursive=True)
    check_no_table_among(folder, found)
    files = [info for info in found if info.is_file and not is_hidden(info.path[len(folder.path) :])]
    if output and folder.holds(output):
        inside = f"{folder.path}{output.real_path.removeprefix(folder.real_path)}/"
        files = [info for info in files if not info.path.startswith(inside)]
    _check_all_outside(output, folder, files)
    records = (folder.at(info.path) for info in files if info.base_name == RECORD_FILE)
    runs = tuple(f"{each.parent.path}/" for each in records if each.parent != folder and run_record(each.parent))
    return _without_notes([info for info in files if not info.path.startswith(runs)])


def _check_all_outside(output: Location | None, root: Location, entries: Sequence[Any]) -> None:
    """A link may lead into the output. Only folders and links are followed, since files can be many."""
    if output is None or not entries or not output.exists():
        return
    paths = {info.path for info in entries}
    for folder in {path.rpartition("/")[0] or "/" for path in paths}:
        check_outside(output, root.at(folder))
        if root.is_local:
            with os.scandir(folder) as found:
                for link in (entry.path for entry in found if entry.is_symlink() and entry.path in paths):
                    check_outside(output, root.at(link))


def _without_notes(files: list[Any]) -> list[Any]:
    paths = {info.path for info in files}
    return [info for info in files if not is_dataset_note(info.path, lambda: paths)]


def _files_matching(root: Location, patterns: Sequence[str], output: Location | None) -> list[Any]:
    matches, files = list(_expand(root, patterns, patterns)), []
    _check_all_outside(output, root, [info for info, _ in matches])
    for info, is_wanted in matches:
        if not info.is_file:
            check_outside(output, root.at(info.path))
        if is_wanted:
            files += [info] if info.is_file else _files_below(stories_in(root.at(info.path)), output)
    return _without_notes(files)


def _expand(folder: Location, patterns: Sequence[str], whole: Sequence[str]) -> Iterator[tuple[Any, bool]]:
    """Each match, and whether it is wanted: of a run that wildcards came upon, only the tables that are spelled out."""
    pattern, *deeper = patterns
    if pattern == "**" and deeper:
        yield from _expand(folder, deeper, whole)
    check_no_table_among(folder, found := folder.entries())
    entries = [info for info in found if not is_hidden(info.base_name)]
    is_run = any(info.base_name == RECORD_FILE for info in entries) and run_record(folder) is not None
    exact = [info for info in entries if info.base_name == pattern]
    for info in exact or (info for info in entries if fnmatchcase(info.base_name, pattern)):
        is_wanted = not is_run or (not info.is_file and info.base_name in whole)
        if not deeper:
            yield info, is_wanted
        elif not info.is_file:
            below = _expand(folder.at(info.path), patterns if pattern == "**" else deeper, whole)
            yield from ((match, is_wanted and is_wanted_below) for match, is_wanted_below in below)
