"""Runs all the systems of the NTCIR-4 paper in one pass over the clusters."""

from collections.abc import Iterator

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import ArrayType, DoubleType, IntegerType, StringType

from mdsum_spark.runtime.workers import map_batches
from mdsum_spark.stages.schemas import struct
from mdsum_spark.stages.store import Store
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.papers.ntcir.experiments import run_systems
from mdsum_udfs.papers.ntcir.tables import MEASURES
from mdsum_udfs.settings import Settings

_TEXT = StringType()
_RESULTS = struct(
    cluster_id=_TEXT,
    scores=ArrayType(struct(system=_TEXT, length=_TEXT, added=_TEXT, **dict.fromkeys(MEASURES, DoubleType()))),
    extracts=ArrayType(struct(fact=IntegerType(), set=IntegerType(), sentence=_TEXT)),
    answers=ArrayType(struct(question=_TEXT, answer=_TEXT)),
)
_SECONDS_A_CLUSTER = 0.25


def run_ntcir_experiments(clusters: DataFrame, settings: Settings, store: Store) -> DataFrame:
    """A row for each cluster that has a reference: its `scores`, and the `extracts` and `answers` behind them."""
    return store.keep_in_buckets(
        "experiments",
        clusters.where(F.size("summaries") > 0),
        lambda frame: map_batches(frame, _run_batches, _RESULTS, settings, arrow=True),
        seconds_a_row=_SECONDS_A_CLUSTER,
    )


def _run_batches(batches: Iterator[pa.RecordBatch], settings: Settings) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        results = [run_systems(Cluster.from_row(row), settings.language) for row in batch.to_pylist()]
        yield pa.RecordBatch.from_pylist(results, to_arrow_schema(_RESULTS))
