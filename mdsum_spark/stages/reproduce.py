"""Runs all the paper's systems in one pass over the clusters."""

from collections.abc import Iterator

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import ArrayType, DoubleType, IntegerType, StringType

from mdsum_spark.runtime.workers import map_batches
from mdsum_spark.stages.schemas import struct
from mdsum_spark.stages.store import Store
from mdsum_spark.stages.thresholds import SECONDS_TO_EMBED_A_CLUSTER, VALIDITY
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.methods.summarizer import chunks
from mdsum_udfs.models import embedder
from mdsum_udfs.papers.huang.systems import MEASURES, run_systems
from mdsum_udfs.settings import Settings

_SCORES = struct(data=StringType(), system=StringType(), **dict.fromkeys(MEASURES, DoubleType()))
_RESULTS = struct(
    cluster_id=StringType(),
    split=StringType(),
    original=IntegerType(),
    refined=IntegerType(),
    scores=ArrayType(_SCORES),
    validity=ArrayType(VALIDITY),
)


def run_experiments(clusters: DataFrame, refined: DataFrame, settings: Settings, store: Store) -> DataFrame:
    """A row for each cluster: its number of `original` and `refined` documents, its `scores` and its `validity`."""
    both = clusters.join(refined.select("cluster_id", F.col("documents").alias("kept")), "cluster_id", "left")

    def stage(frame: DataFrame) -> DataFrame:
        return map_batches(frame, _run_batches, _RESULTS, settings, models=["encoder"], arrow=True)

    return store.keep_in_buckets("experiments", both, stage, seconds_a_row=SECONDS_TO_EMBED_A_CLUSTER)


def _run_batches(batches: Iterator[pa.RecordBatch], settings: Settings) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        rows = {row["cluster_id"]: row for row in batch.to_pylist()}
        for originals in chunks(list(map(Cluster.from_row, rows.values()))):
            own_rows = [rows[cluster.cluster_id] for cluster in originals]
            refined = [Cluster.from_row(row | {"documents": row["kept"]}) if row["kept"] else None for row in own_rows]
            results = run_systems(originals, refined, settings, embedder(settings))
            for result, row in zip(results, own_rows, strict=True):
                result |= {"cluster_id": row["cluster_id"], "split": row["split"], "original": len(row["documents"])}
                result["refined"] = len(row["kept"]) if row["kept"] else None
            yield pa.RecordBatch.from_pylist(results, to_arrow_schema(_RESULTS))
