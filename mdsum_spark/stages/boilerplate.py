"""Finds boilerplate by counting marks over the corpus, and lists what it matched."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from mdsum_udfs.refinement.boilerplate import SUBJECT_BITS, Boilerplate, Entry, is_boilerplate

# The commonest marks are kept, so that the driver's memory does not grow with the corpus.
_MOST_MARKS = 500_000


def find_boilerplate(evidence: DataFrame, clusters: int, table: Sequence[Entry]) -> Boilerplate:
    """The marks that stand in several clusters and are stray in most, joined with the user's `table`."""
    marks = evidence.select("stray", "subject", F.posexplode("marks").alias("index", "key"))
    counted = marks.groupBy("key").agg(
        F.count("*").alias("clusters"),
        F.count_if(F.col("index") < F.col("stray")).alias("stray"),
        F.bit_count(F.bit_or(F.expr(f"shiftleft(1L, int(subject % {SUBJECT_BITS}))"))).alias("subjects"),
    )
    repeated = counted.where(is_boilerplate(F.col("clusters"), F.col("stray")))
    found: pd.DataFrame = repeated.orderBy(F.desc("clusters"), "key").limit(_MOST_MARKS).toPandas()
    keys, counts, subjects = (found[name].to_numpy(np.int64) for name in ("key", "clusters", "subjects"))
    return Boilerplate.of(keys, counts, subjects, clusters, table)


def list_boilerplate(removals: DataFrame, cuts: DataFrame) -> DataFrame:
    """`action`, `kind`, `text` and `documents`: one example of each template removed and each passage cut."""
    pages = removals.where(F.col("template").isNotNull()).select(F.lit("page").alias("kind"), "template", "text")
    matched = pages.union(cuts.select(F.lit("paragraph"), "key", "text"))
    longest = F.max(F.struct(F.length("text"), "text"))["text"]
    listed = matched.groupBy("kind", "template").agg(longest.alias("text"), F.count("*").alias("documents"))
    return listed.select(F.lit("auto").alias("action"), "kind", "text", "documents").orderBy(
        F.desc("documents"), "text"
    )
