"""Document frequencies, in one pass whose result has a fixed greatest size."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from mdsum_spark.runtime.workers import map_batches
from mdsum_udfs.settings import Settings
from mdsum_udfs.vectors.tfidf import TERMS, TermWeights, terms_used

# Every row uses this term, which counts the rows in the same pass.
_EVERY_ROW = TERMS


def term_weights(frame: DataFrame, text: Column | str, settings: Settings) -> TermWeights:
    """Count the rows of `frame` whose `text` uses each term."""
    counted = map_batches(frame.select(text).toDF("text"), _count_terms, "term int, count long", settings, arrow=True)
    totals = counted.groupBy("term").agg(F.sum("count").alias("count"))
    used: pd.DataFrame = totals.where((F.col("count") > 1) | (F.col("term") == _EVERY_ROW)).toPandas()
    used = used.sort_values("term")
    terms, counts = used["term"].to_numpy(np.int32), used["count"].to_numpy(np.int64)
    return TermWeights(terms[:-1], counts[:-1].astype(np.float32), int(counts[-1]) if len(counts) else 0)


def _count_terms(batches: Iterator[pa.RecordBatch], settings: Settings) -> Iterator[pa.RecordBatch]:
    counts = np.zeros(TERMS + 1, np.int64)
    for batch in batches:
        counts[_EVERY_ROW] += len(batch)
        for text in batch["text"].to_pylist():
            counts[terms_used(text or "")] += 1
    terms = np.flatnonzero(counts)
    yield pa.record_batch({"term": terms.astype(np.int32), "count": counts[terms]})
