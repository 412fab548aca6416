"""How near each orderer comes to the order of the reference summaries."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from mdsum_spark.runtime.workers import map_batches, spread
from mdsum_spark.stages.store import Store
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.evaluation.coherence import Mark, mark_clusters
from mdsum_udfs.evaluation.statistics import interval, paired_test
from mdsum_udfs.models import PRETRAINED_ORDER_MODEL, pair_scorer
from mdsum_udfs.models.manifest import Kind
from mdsum_udfs.settings import Settings
from mdsum_udfs.settings.ordering import OrderName

_MARKS = "cluster_id string, task string, orderer string, measure string, value double"
_ARROW_MARKS = pa.schema(dict.fromkeys(Mark._fields, pa.string()) | {"value": pa.float64()})
_CLUSTERS_TOGETHER = 64
_SECONDS_A_CLUSTER = 3


def coherence(
    clusters: DataFrame, settings: Settings, models: Sequence[str] = (), store: Store | None = None
) -> DataFrame:
    """A row for each cluster, `task`, `orderer`, `model` and `measure`, with its `value`."""
    store = store or Store()
    plain = _marks(spread(clusters), replace(settings, order_model=None), ("random", "position", "search"))
    table = store.keep("coherence", plain)
    for number, model in enumerate(models):
        # The search scores every pair both ways, which with bert-base would triple the time of the whole command.
        orderers: tuple[OrderName, ...] = ("chain",) if model == PRETRAINED_ORDER_MODEL else ("chain", "search")
        stage = partial(_marks, settings=replace(settings, order_model=model), orderers=orderers)
        table = table.union(
            store.keep_in_buckets(f"coherence-{number}", clusters, stage, seconds_a_row=_SECONDS_A_CLUSTER)
        )
    return table


def aggregate_coherence(marks: DataFrame, seed: int) -> list[dict[str, Any]]:
    """Each mean over clusters with its 95% interval, and its paired difference from source position."""
    table: Any = marks.orderBy("cluster_id").fillna("").toPandas()
    keys = ["task", "measure", "model", "orderer"]
    values = {key: rows["value"].to_numpy() for key, rows in table.groupby(keys)}
    results = []
    for (task, measure, model, orderer), found in values.items():
        position = values.get((task, measure, "", "position"))
        results.append(
            {"task": task, "measure": measure, "orderer": orderer or None, "model": model or None, "count": len(found)}
            | asdict(interval(found, seed))
            | {"over_position": None if position is None else asdict(paired_test(found, position, seed))}
        )
    return results


def _marks(clusters: DataFrame, settings: Settings, orderers: Sequence[OrderName]) -> DataFrame:
    function = partial(_mark_batches, orderers=orderers)
    models: list[Kind] = ["order_model"] if settings.order_model else []
    marks = map_batches(clusters, function, _MARKS, settings, models=models, arrow=True)
    return marks.withColumn("model", F.lit(settings.order_model).cast("string"))


def _mark_batches(
    batches: Iterator[pa.RecordBatch], settings: Settings, orderers: Sequence[OrderName]
) -> Iterator[pa.RecordBatch]:
    scorer = pair_scorer(settings) if settings.order_model else None
    contenders = {str(name): replace(settings, order=name) for name in orderers}
    for batch in batches:
        for start in range(0, len(batch), _CLUSTERS_TOGETHER):
            clusters = [Cluster.from_row(row) for row in batch.slice(start, _CLUSTERS_TOGETHER).to_pylist()]
            marks = mark_clusters(clusters, contenders, settings, scorer)
            yield pa.RecordBatch.from_pylist([mark._asdict() for mark in marks], _ARROW_MARKS)
