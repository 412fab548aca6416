"""What could not be read, by cause and by file. Every row is counted, and memory stays bounded."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mdsum_spark.report.samples import excerpt
from mdsum_spark.runs.folder import RunFolder

MOST_NAMED_FILES = 200
_MOST_KEYS = 100_000
_OTHERS = "(others)"
# What differs between records with one fault: quoted values, and numbers other than a status or a limit.
_PARTICULARS = re.compile(r"""(?<!\w)(['"]).*?\1(?!\w)|(?<!status )(?<!limit of )(?<![\w,])\d+(?:,\d{3})*""")


@dataclass
class Rejections:
    whole_files: list[tuple[str, str]] = field(default_factory=list)  # the first few, each with its cause
    whole_file_count: int = 0
    by_cause: Counter[str] = field(default_factory=Counter)  # this and the next count single records
    by_file: Counter[str] = field(default_factory=Counter)
    examples: dict[str, dict[str, Any]] = field(default_factory=dict)  # by cause


def read_rejections(run: RunFolder) -> Rejections:
    found = Rejections()
    for batch in run.batches("rejected") if run.has("rejected") else ():
        files = batch.filter(pc.is_null(batch["row"]))
        found.whole_file_count += len(files)
        named = files[: MOST_NAMED_FILES - len(found.whole_files)].to_pylist()
        found.whole_files += [(row["file"], row["reason"]) for row in named]
        records = batch.filter(pc.is_valid(batch["row"]))
        keys = pa.table({"file": records["file"], "reason": records["reason"], "place": range(len(records))})
        for group in keys.group_by(["file", "reason"]).aggregate([("place", "min"), ([], "count_all")]).to_pylist():
            cause = _add(found.by_cause, _PARTICULARS.sub("…", group["reason"]), group["count_all"])
            _add(found.by_file, group["file"], group["count_all"])
            if cause not in found.examples:
                [row] = records.slice(group["place_min"], 1).to_pylist()
                found.examples[cause] = row | {"raw": excerpt(row["raw"] or "")}
    # An empty file is named too, but one that held news comes first.
    losses = set(run.record.get("losses") or ())
    found.whole_files.sort(key=lambda file: (": ".join(file) not in losses, file))
    return found


def _add(counts: Counter[str], key: str, count: int) -> str:
    key = key if key in counts or len(counts) < _MOST_KEYS else _OTHERS
    counts[key] += count
    return key
