"""From the paths that a user gives to the files to read, and from files to tasks of even size."""

import glob
import heapq
import math
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location, is_hidden
from mdsum_udfs.readers.source import DECOMPRESSORS, Source

_FORMATS = {
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".warc", ".wet"), "warc"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    ".json": "json",
    ".txt": "text",
}
# The most stripes of one file. Each passes over all of it, unless it is Parquet, so more would only repeat that.
_MAX_STRIPES = {"jsonl": 8, "csv": 4, "multinews": 8, "warc": 32, "parquet": 1024}
_MIN_TASK_BYTES = 1 << 20
_MAX_TASK_BYTES = 128 << 20
_BYTES_TO_OPEN_A_FILE = 64 << 10
_MULTINEWS_ROLE = re.compile(r"(?P<stem>.*)\.(?P<role>src|tgt|source|target)(?P<rest>\..*)?", re.IGNORECASE)


def find_sources(paths: Sequence[str], exclude: Location | None = None) -> list[Source]:
    """The files that `paths` name, each once. A path is a file, a folder or a glob."""
    matches = [_match(path) for path in paths]
    shared_folder = os.path.commonpath([root.path.lstrip("/") for root, _ in matches])
    sources: dict[str, Source] = {}
    for root, files in matches:
        for info in files:
            location = root.at(info.path)
            if not (exclude and exclude.holds(location) and not exclude.holds(root)):
                name = os.path.relpath(info.path.lstrip("/"), shared_folder or ".")
                folder = location.parent.path.removeprefix(root.path).strip("/")
                source = Source(location, name, _format_of(info.base_name), info.size, info.mtime_ns, folder)
                sources.setdefault(location.uri, source)
    return _pair_references(list(sources.values()))


def plan_tasks(sources: Sequence[Source], cores: int) -> list[list[Source]]:
    """Cut large files into stripes and pack small ones together, so that every core has work."""

    def cost(source: Source) -> int:
        return source.size // source.stripes + _BYTES_TO_OPEN_A_FILE

    total = sum(map(cost, sources))
    task_bytes = min(max(total // cores + 1, _MIN_TASK_BYTES), _MAX_TASK_BYTES)
    parts = []
    for source in sources:
        stripes = max(1, min(math.ceil(source.size / task_bytes), _MAX_STRIPES.get(source.format, 1), cores))
        parts += [replace(source, stripe=stripe, stripes=stripes) for stripe in range(stripes)]
    tasks: list[list[Source]] = [[] for _ in range(min(len(parts), math.ceil(total / task_bytes)))]
    loads = [(0, index) for index in range(len(tasks))]
    for part in sorted(parts, key=cost, reverse=True):
        load, index = heapq.heappop(loads)
        tasks[index].append(part)
        heapq.heappush(loads, (load + cost(part), index))
    return tasks


def _match(path: str) -> tuple[Location, list[Any]]:
    """The folder that a path starts from, and the files that it names."""
    location = Location.of(path)
    if location.is_folder():
        root, files = location, _files_below(location)
    elif location.exists():
        root, files = location.parent, [location.info()]
    elif glob.has_magic(location.path):
        root = location.at(re.split(r"[*?\[]", location.path)[0]).parent
        found = _expand(root, PurePosixPath(location.path).relative_to(root.path).parts)
        files = [file for info in found for file in ([info] if info.is_file else _files_below(root.at(info.path)))]
    else:
        raise UsageError(f"no such file or folder: {path}")
    if not files:
        raise UsageError(f"no files in {path}")
    return root, files


def _expand(folder: Location, patterns: Sequence[str]) -> Iterator[Any]:
    pattern, *deeper = patterns
    if pattern == "**" and deeper:
        yield from _expand(folder, deeper)
    for info in folder.entries():
        if PurePosixPath(info.base_name).match(pattern.replace("**", "*")) and not is_hidden(info.base_name):
            if not deeper:
                yield info
            elif not info.is_file:
                yield from _expand(folder.at(info.path), patterns if pattern == "**" else deeper)


def _files_below(folder: Location) -> list[Any]:
    return [
        info for info in folder.entries(recursive=True) if info.is_file and not is_hidden(info.path[len(folder.path) :])
    ]


def _format_of(name: str) -> str:
    path = PurePosixPath(name.lower())
    suffix = path.with_suffix("").suffix if path.suffix in DECOMPRESSORS else path.suffix
    if _FORMATS.get(suffix, "text") == "text" and (match := _MULTINEWS_ROLE.fullmatch(path.name)):
        return "multinews" if match["role"] in ("src", "source") else "references"
    return _FORMATS.get(suffix, "unknown")


def _pair_references(sources: list[Source]) -> list[Source]:
    """Give each Multi-News source file the references beside it, whether or not the user named them."""
    paired = [
        replace(source, partner=_partner(source)) if source.format == "multinews" else source for source in sources
    ]
    used = {source.partner.uri for source in paired if source.partner}
    return [source for source in paired if source.location.uri not in used]


def _partner(source: Source) -> Location | None:
    mine = _MULTINEWS_ROLE.fullmatch(source.location.name)
    assert mine is not None
    folder = source.location.parent
    candidates = {
        match["rest"]: info.base_name
        for info in folder.entries()
        if _format_of(info.base_name) == "references"
        and (match := _MULTINEWS_ROLE.fullmatch(info.base_name))
        and match["stem"] == mine["stem"]
    }
    # The same processing if there is such a file, or else the least processed.
    name = candidates.get(mine["rest"]) or min(candidates.values(), key=len, default=None)
    return folder / name if name else None
