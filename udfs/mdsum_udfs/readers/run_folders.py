"""How a run of mdsum is known when it turns up among the input."""

import json
from collections.abc import Mapping
from typing import Any

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location

RECORD_FILE = "run.json"
PRODUCT = "mdsum-spark"
# The column types of a JSON Lines or CSV table, by the run's format. Other tools pass over a name with a dot first.
SCHEMA_FILES = {1: "_mdsum_schema.json", 2: ".mdsum-schema.json"}


def run_record(folder: Location) -> dict[str, Any] | None:
    """The content of the folder's `run.json`, if mdsum wrote it."""
    file = folder / RECORD_FILE
    try:
        record = json.loads(file.read_bytes()) if file.exists() else {}
        return record if record["product"] == PRODUCT else None
    except (ValueError, LookupError, TypeError, RecursionError):
        return None


def stories_table(record: Mapping[str, Any]) -> str | None:
    """The table of the stories as they left the run, and as summaries cite them."""
    return next((table for table in ("refined", "clusters") if table in record["tables"]), None)


def stories_in(folder: Location) -> Location:
    """What a folder stands for as an input: a run for its stories, and any other for itself."""
    record = run_record(folder)
    if record is None:
        return folder
    if (table := stories_table(record)) is None:
        raise UsageError(f"{folder} is a run with no clusters in it")
    return folder / table
