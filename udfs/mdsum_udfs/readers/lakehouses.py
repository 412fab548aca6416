"""Delta, Iceberg and Hudi tables, whose folders also hold deleted rows that only their logs tell apart."""

import contextlib
from collections.abc import Iterable
from typing import Any

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location

_LOGS = {"_delta_log": "delta", ".hoodie": "hudi", "metadata": "iceberg"}


def check_no_table_among(folder: Location, entries: Iterable[Any]) -> None:
    """`entries` are what was found in `folder`, or below it."""
    for info in entries:
        if not info.is_file and info.base_name in _LOGS:
            _check_no_log(folder.at(info.path))


def check_not_in_table(folder: Location) -> None:
    """For a path that leads into a table: to its files, a partition, or Iceberg's `data`."""
    with contextlib.suppress(OSError):  # the user may be allowed to see nothing but the input
        for log in filter(Location.is_folder, (folder / name for name in _LOGS)):
            _check_no_log(log)
    if "/" in folder.path and (folder.name == "data" or "=" in folder.name):
        check_not_in_table(folder.parent)


def _check_no_log(log: Location) -> None:
    kind = _LOGS[log.name]
    if kind != "iceberg" or any(
        info.base_name.endswith((".metadata.json", ".metadata.json.gz")) for info in log.entries()
    ):
        raise UsageError(
            f"{log.parent} is a table of {kind.title()}, whose files also hold deleted rows: load it with "
            f'spark.read.format("{kind}"), and save it as plain Parquet or give it to mdsum\'s DataFrame functions'
        )
