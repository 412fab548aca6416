"""Judges sentence groups at many thresholds, from one embedding pass and one tree a cluster."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import pandas as pd
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import DoubleType, IntegerType, StringType, StructField, StructType

from mdsum_spark.runtime.workers import map_batches
from mdsum_spark.stages.schemas import struct
from mdsum_spark.stages.store import Store
from mdsum_udfs.core.batching import run_together
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.methods.summarizer import chunks
from mdsum_udfs.models import embedder
from mdsum_udfs.papers.huang.thresholds import judge_thresholds
from mdsum_udfs.settings import Settings

_INDICES = ("silhouette", "davies_bouldin", "alone")
VALIDITY = struct(threshold=DoubleType(), sentences=IntegerType(), **dict.fromkeys(_INDICES, DoubleType()))
_ROWS = StructType([StructField("cluster_id", StringType()), *VALIDITY.fields])
SECONDS_TO_EMBED_A_CLUSTER = 0.5


def judge(clusters: DataFrame, thresholds: Sequence[float], settings: Settings, store: Store) -> DataFrame:
    """A row for each cluster and each threshold that leaves it two groups or more."""

    def stage(frame: DataFrame) -> DataFrame:
        return map_batches(frame, partial(_judge_batches, thresholds=thresholds), _ROWS, settings, models=["encoder"])

    return store.keep_in_buckets("validity", clusters, stage, seconds_a_row=SECONDS_TO_EMBED_A_CLUSTER)


def mean_curve(validity: DataFrame) -> list[dict[str, Any]]:
    """The mean over clusters at each threshold. Sums of decimals are exact, so partitions cannot change them."""
    means = (F.avg(F.col(name).cast("decimal(20, 12)")).cast("double").alias(name) for name in _INDICES)
    points = validity.groupBy("threshold").agg(F.count("*").alias("clusters"), *means).collect()
    return [point.asDict() for point in sorted(points)]


def _judge_batches(
    batches: Iterator[pd.DataFrame], settings: Settings, thresholds: Sequence[float]
) -> Iterator[pd.DataFrame]:
    for batch in batches:
        for chunk in chunks([Cluster.from_row(row) for row in batch.to_dict("records")]):
            tasks = [judge_thresholds(prepare(cluster, settings), thresholds) for cluster in chunk]
            judged: list[Any] = run_together(tasks, embedder(settings))
            rows = [
                {"cluster_id": cluster.cluster_id, **row}
                for cluster, found in zip(chunk, judged, strict=True)
                for row in found
            ]
            if rows:
                yield pd.DataFrame(rows, columns=_ROWS.names)
