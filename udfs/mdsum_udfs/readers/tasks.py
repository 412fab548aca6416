"""From files to tasks of even size."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import replace

from mdsum_udfs.readers.source import Source, compression_of

# A stripe of these files is a range of lines. Its task cannot know how many records came before, and counts from 1.
CUT_AT_LINES = ("jsonl", "json")
# By row group, by member, and by the offset of a record. Any other file can only be read from its start.
_CUT_ANYWHERE = ("parquet", "zip", "warc")
_MIN_TASK_BYTES = 1 << 20
_MAX_TASK_BYTES = 128 << 20
_BYTES_TO_OPEN_A_FILE = 64 << 10


def plan_tasks(sources: Sequence[Source], cores: int, *, cut_lines: bool = False) -> list[list[Source]]:
    """Cut large files into stripes and pack small ones together. With `cut_lines`, the caller renumbers the rows."""
    total = sum(map(_cost, sources))
    task_bytes = min(max(total // cores + 1, _MIN_TASK_BYTES), _MAX_TASK_BYTES)
    parts = []
    for source in sources:
        stripes = max(1, math.ceil(source.size / task_bytes)) if _can_cut(source, cut_lines) else 1
        parts += [replace(source, stripe=stripe, stripes=stripes) for stripe in range(stripes)]
    tasks: list[list[Source]] = [[] for _ in range(min(len(parts), math.ceil(total / task_bytes)))]
    loads = [(0, index) for index in range(len(tasks))]
    for part in sorted(parts, key=_cost, reverse=True):
        load, index = heapq.heappop(loads)
        tasks[index].append(part)
        heapq.heappush(loads, (load + _cost(part), index))
    return tasks


def leaves_cores_idle(tasks: Sequence[Sequence[Source]], cores: int) -> bool:
    """Whether a file that cannot be cut is more than its task's share, so that its rows should be dealt out."""
    return not is_even(tasks, cores) and max(_costs(tasks)) < _MAX_TASK_BYTES * cores


def is_even(tasks: Sequence[Sequence[Source]], cores: int) -> bool:
    """Whether no part is much more than a core's share of the input."""
    costs = _costs(tasks)
    return max(costs) <= max(_MIN_TASK_BYTES, 1.5 * sum(costs) / cores)


def _costs(tasks: Sequence[Sequence[Source]]) -> list[int]:
    return [_cost(part) for task in tasks for part in task]


def _cost(source: Source) -> int:
    return source.size // source.stripes + _BYTES_TO_OPEN_A_FILE


def _can_cut(source: Source, cut_lines: bool) -> bool:
    if compression := compression_of(source.name):
        # A web archive is gzipped a record at a time.
        return source.format == "warc" and compression == ".gz"
    return source.format in _CUT_ANYWHERE or (cut_lines and source.format in CUT_AT_LINES)
