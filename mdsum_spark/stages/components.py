"""Connected components: by SciPy on the driver while the edges fit there, and on the executors beyond that."""

import numpy as np
import pandas as pd
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from mdsum_spark.runtime import graphframes
from mdsum_spark.stages.store import Store
from mdsum_udfs.settings import Settings

# The result goes into a query plan, which the driver holds several copies of.
DRIVER_EDGES = 300_000


def connected_components(
    edges: DataFrame,
    settings: Settings,
    store: Store | None = None,
    *,
    name: str = "components",
    driver_edges: int = DRIVER_EDGES,
) -> DataFrame:
    """`id` and `component` for each id in the `src` and `dst` of `edges`, which are long integers.

    A component is named after its least id, whatever found it. `name` prefixes the tables kept in `store`.
    """
    store = store or Store()
    spark = edges.sparkSession
    if settings.components == "graphframes":
        graphframes.require(spark)
    edges = store.keep(f"{name}-edges", edges.select("src", "dst"))
    if settings.components == "auto":
        pairs = edges.limit(driver_edges + 1).toPandas()
        if len(pairs) <= driver_edges:
            return _on_driver(pairs, edges)
    both_ways = edges.union(edges.select("dst", "src"))
    if graphframes.is_available(spark):
        labels = graphframes.components(both_ways.select(F.col("src").alias("id")).distinct(), edges, store.folder)
    else:
        leaders = store.keep(f"{name}-leaders", _leaders(both_ways, name))
        smaller = _contract(edges, leaders)
        inner = connected_components(smaller, settings, store, name=f"{name}+", driver_edges=driver_edges)
        joined = leaders.join(inner.withColumnRenamed("id", "leader"), "leader", "left")
        labels = joined.select("id", F.coalesce("component", "leader").alias("component"))
    least = labels.groupBy("component").agg(F.min("id").alias("least"))
    named = labels.join(least, "component", "inner").select("id", F.col("least").alias("component"))
    return store.keep(f"{name}-components", named)


def _on_driver(pairs: pd.DataFrame, edges: DataFrame) -> DataFrame:
    if pairs.empty:
        return edges.select(F.col("src").alias("id"), F.col("dst").alias("component")).limit(0)
    from scipy.sparse import coo_array, csgraph

    ids, ends = np.unique(pairs.to_numpy(np.int64).ravel(), return_inverse=True)
    graph = coo_array((np.ones(len(pairs), bool), (ends[0::2], ends[1::2])), shape=(len(ids), len(ids)))
    _, labels = csgraph.connected_components(graph, directed=False)
    _, first_member = np.unique(labels, return_index=True)
    table = pd.DataFrame({"id": ids, "component": ids[first_member[labels]]})
    return edges.sparkSession.createDataFrame(table, "id long, component long")


def _leaders(both_ways: DataFrame, salt: str) -> DataFrame:
    """Each node follows the first of its neighbours and itself, in an order that differs from round to round.

    This is randomized contraction (Bögeholz et al. 2020), for a session that has no GraphFrames JAR: every
    round shrinks the graph by a constant factor, until it fits the driver.
    """
    neighbours = both_ways.select(F.col("src").alias("id"), F.explode(F.array("src", "dst")).alias("neighbour"))
    return neighbours.groupBy("id").agg(F.min_by("neighbour", F.xxhash64("neighbour", F.lit(salt))).alias("leader"))


def _contract(edges: DataFrame, leaders: DataFrame) -> DataFrame:
    for end in ("src", "dst"):
        edges = edges.join(leaders.toDF(end, f"{end}_leader"), end, "inner")
    ends = "src_leader", "dst_leader"
    merged = edges.select(F.least(*ends).alias("src"), F.greatest(*ends).alias("dst"))
    return merged.where(F.col("src") != F.col("dst")).distinct()
