"""The markers of Databricks' commits, which leave unfinished and replaced part files beside the good ones."""

import json
import re
from collections.abc import Callable, Collection

PART_MARK = "-tid-"
_TRANSACTION = re.compile(rf".*{PART_MARK}([a-z0-9]+)-")
_STARTED, _COMMITTED = "_started_", "_committed_"


def uncommitted(names: Collection[str], read: Callable[[str], bytes]) -> set[str]:
    """Which files of one folder are no data. Those of a transaction with no marker are: old markers get vacuumed."""
    added = {name.removeprefix(_STARTED): set[str]() for name in names if name.startswith(_STARTED)}
    removed: set[str] = set()
    for marker in (name for name in names if name.startswith(_COMMITTED)):
        try:
            changes = json.loads(read(marker))
        except (ValueError, FileNotFoundError):
            continue  # it is being written, or vacuumed
        added[marker.removeprefix(_COMMITTED)] = set(changes.get("added", ()))
        removed.update(changes.get("removed", ()))
    parts = ((name, match[1]) for name in names if (match := _TRANSACTION.match(name)))
    return removed | {name for name, transaction in parts if transaction in added and name not in added[transaction]}
