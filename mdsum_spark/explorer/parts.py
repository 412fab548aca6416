"""A story as the rows that a run's tables have about it. Each article is a part of its own."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, Literal

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from mdsum_spark.runs.folder import RunFolder
from mdsum_udfs.core.cluster import Cluster

Row = dict[str, Any]
Kind = Literal["story", "article", "summary", "removed", "cut"]
Part = tuple[Kind, Row]
Parts = defaultdict[Kind, list[Row]]

_ROWS_A_BATCH = 1024


def tables_of(run: RunFolder) -> dict[Kind, str]:
    tables: dict[Kind, str | None] = {"story": run.stories, "summary": "summaries", "removed": "removed", "cut": "cuts"}
    return {kind: table for kind, table in tables.items() if table and run.has(table)}


def parts_of(kind: Kind, row: Row) -> Iterator[Part]:
    yield kind, {name: value for name, value in row.items() if name != "documents"}
    for document in row.get("documents") or ():
        yield "article", document | {"extra": None}


def by_kind(parts: Iterable[Part]) -> Parts:
    found: Parts = defaultdict(list)
    for kind, row in parts:
        found[kind].append(row)
    return found


def cluster_of(cluster_id: str, parts: Parts) -> Cluster:
    story = parts["story"][0] if parts["story"] else {"cluster_id": cluster_id}
    return Cluster.from_row(story | {"documents": parts["article"]})


def read_parts(run: RunFolder, cluster_id: str) -> Iterator[Part]:
    """From the run itself, for as long as it has no index."""
    for kind, table in tables_of(run).items():
        for batch in _batches_with(run, table, cluster_id):
            for row in batch.filter(pc.equal(batch["cluster_id"], cluster_id)).to_pylist():
                yield from parts_of(kind, row)


def _batches_with(run: RunFolder, table: str, cluster_id: str) -> Iterator[pa.RecordBatch]:
    if run.record["format"] != "parquet":
        yield from run.batches(table)
        return
    for file in run.files(table):
        with file.open() as stream:
            parquet = pq.ParquetFile(stream)
            for group in range(parquet.num_row_groups):
                if pc.index(parquet.read_row_group(group, ["cluster_id"])[0], cluster_id).as_py() >= 0:
                    yield from parquet.iter_batches(_ROWS_A_BATCH, [group])
