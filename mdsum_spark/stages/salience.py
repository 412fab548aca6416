"""Makes the salience model's features on Spark, and fits the model on the driver."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from mdsum_spark.runtime.workers import map_batches, spread
from mdsum_spark.stages.store import Store
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.core.errors import LimitError
from mdsum_udfs.methods.coverage.salience.examples import Examples, examples_of
from mdsum_udfs.methods.coverage.salience.features import FEATURES
from mdsum_udfs.methods.coverage.salience.model import StoredModel
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.settings import Settings

# One row a cluster, with its matrices laid flat.
_EXAMPLES = """cluster_id string, all_keys array<long>, reference_tokens double, keys array<long>,
    features array<float>, counts array<double>, weights array<double>"""
MOST_CLUSTERS = 3000
_MOST_CONCEPTS = 200_000


def train_salience(
    clusters: DataFrame, settings: Settings, store: Store | None = None, most_clusters: int = MOST_CLUSTERS
) -> tuple[StoredModel, int]:
    """Learn from a seeded sample of the clusters that have references. Return the model and the sample's size."""
    from mdsum_udfs.methods.coverage.salience.training import (
        FEWEST_STORIES,
        train,  # Executors have no use for scikit-learn.
    )

    with_references = clusters.where(F.size("summaries") > 0)
    ids = with_references.select("cluster_id").orderBy(F.xxhash64("cluster_id", F.lit(settings.seed)), "cluster_id")
    sample = with_references.join(F.broadcast(ids.limit(most_clusters)), "cluster_id", "left_semi")
    table = (store or Store()).keep("salience-examples", map_batches(spread(sample), _examples, _EXAMPLES, settings))

    uses = table.select(F.explode("all_keys").alias("key")).groupBy("key").count()
    common = uses.where(F.col("count") >= FEWEST_STORIES).orderBy(F.desc("count"), "key").limit(_MOST_CONCEPTS)
    stories = dict(map(tuple, common.collect()))
    rows: pd.DataFrame = table.drop("all_keys").toPandas()
    examples = [
        Examples(
            all_keys=np.zeros(0, np.int64),
            reference_tokens=row.reference_tokens,
            keys=np.asarray(row.keys, np.int64).reshape(-1, 3),
            features=np.asarray(row.features, np.float32).reshape(-1, FEATURES),
            counts=np.asarray(row.counts, np.float64),
            weights=np.asarray(row.weights, np.float64),
        )
        for row in rows.sort_values("cluster_id").itertuples()
    ]
    return train(examples, stories, settings.seed), len(examples)


def _examples(batches: Iterator[pd.DataFrame], settings: Settings) -> Iterator[pd.DataFrame]:
    for batch in batches:
        rows = []
        for cluster in map(Cluster.from_row, batch.to_dict("records")):
            try:
                found = examples_of(prepare(cluster, settings), settings.seed)
            except LimitError:
                continue  # The command reports how many clusters it learned from.
            if found is not None:
                flat = found._replace(keys=found.keys.ravel(), features=found.features.ravel())
                rows.append({"cluster_id": cluster.cluster_id, **flat._asdict()})
        if rows:
            yield pd.DataFrame(rows)
