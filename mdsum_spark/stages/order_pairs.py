"""The pairs that an order model is trained on."""

from collections.abc import Iterator

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from mdsum_spark.runtime.workers import map_batches
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.ordering.pairs import Pair, training_pairs
from mdsum_udfs.settings import Settings

_COLUMNS = pa.schema(dict.fromkeys(("cluster_id", *Pair._fields), pa.string()))
_DRAWING_GROUPS = 256


def order_pairs(clusters: DataFrame, settings: Settings | None = None) -> DataFrame:
    """A row for each distinct pair of consecutive sentences, `first` and `second`.

    `later` stands further on in the same text, and `unrelated` in another cluster of the same `split` (`train` or
    `validation`); either may be null. Sorting by `shuffle` gives a seeded random order.
    """
    settings = settings or Settings()
    found = map_batches(
        clusters, _find_pairs, ", ".join(f"{name} string" for name in _COLUMNS.names), settings, arrow=True
    )
    seed = F.lit(settings.seed)
    keyed = found.where(F.col("first") != F.col("second")).withColumn("shuffle", F.xxhash64("first", "second", seed))
    # Boilerplate would otherwise be learnt by heart, and stand on both sides of the split.
    pairs = keyed.groupBy("shuffle").agg(F.min(F.struct(*_COLUMNS.names)).alias("pair")).select("shuffle", "pair.*")
    is_held_out = F.pmod(F.xxhash64("cluster_id", seed), F.lit(10_000)) < settings.validation_share * 10_000
    pairs = pairs.withColumn("split", F.when(is_held_out, "validation").otherwise("train"))
    drawing = Window.partitionBy("split", F.pmod("shuffle", F.lit(_DRAWING_GROUPS))).orderBy("shuffle")
    is_other_story = F.lag("cluster_id").over(drawing) != F.col("cluster_id")
    unrelated = F.when(is_other_story, F.lag("second").over(drawing))
    return pairs.select("cluster_id", "split", *Pair._fields, unrelated.alias("unrelated"), "shuffle")


def _find_pairs(batches: Iterator[pa.RecordBatch], settings: Settings) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        rows = [
            {"cluster_id": cluster.cluster_id, **pair._asdict()}
            for cluster in map(Cluster.from_row, batch.to_pylist())
            for pair in training_pairs(cluster, settings)
        ]
        yield pa.RecordBatch.from_pylist(rows, _COLUMNS)
