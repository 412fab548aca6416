"""Brings a table of scores to the driver, in a form whose size has a fixed limit."""

import pandas as pd
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import NumericType

from mdsum_udfs.evaluation.report import MOST_REDUNDANCY, POOLED_ROWS, TRAITS

# All of Multi-News is resampled a row at a time.
MOST_ROWS = 100_000
# The width of an interval from this many pools is within about 1% of that from their rows.
_POOLS = 8192
# Whole numbers add up to the same in any order, so a score is counted in these parts.
_PARTS = float(1 << 32)


def collect_scores(scores: DataFrame, count: int, seed: int) -> pd.DataFrame:
    """The rows, or if their `count` is large, the pooled table of `evaluation.report`."""
    rows: pd.DataFrame = (scores if count <= MOST_ROWS else _pooled(scores, seed)).toPandas()
    return rows


def _pooled(scores: DataFrame, seed: int) -> DataFrame:
    traits = [name for name in TRAITS if name in scores.columns]
    values = {
        field.name: F.nanvl(scores[field.name].cast("double"), F.lit(None).cast("double"))
        for field in scores.schema
        if isinstance(field.dataType, NumericType) and field.name not in ("cluster_id", *traits)
    }
    # Systems are compared pool by pool. One system's ids may repeat, and its rows must still spread.
    identity = [F.col("cluster_id"), *(() if "system" in traits else values.values())]
    pool = F.pmod(F.xxhash64(*identity, F.lit(str(seed))), F.lit(_POOLS)).alias("cluster_id")
    nulls = [value.isNull().alias(f"null {number}") for number, value in enumerate(values.values())]
    means = [_mean(value).alias(name) for name, value in values.items()]
    extras = F.count("*").alias(POOLED_ROWS), F.max(values["redundancy"]).alias(MOST_REDUNDANCY)
    pools = scores.groupBy(pool, *traits, *nulls).agg(*means, *extras)
    return pools.select("cluster_id", *traits, *(pools[name] for name in values), POOLED_ROWS, MOST_REDUNDANCY)


def _mean(value: Column) -> Column:
    return F.avg(F.rint(value * _PARTS)) / _PARTS
