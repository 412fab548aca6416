"""Scores predictions on the executors. Only numbers reach the driver."""

import itertools
from collections.abc import Iterator
from typing import Any

import pandas as pd
import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.functions import pandas_udf
from pyspark.sql.types import ArrayType, BooleanType, DoubleType, LongType, StringType, StructField, StructType

from mdsum_spark import __version__
from mdsum_spark.runtime.workers import map_batches
from mdsum_spark.stages.read import map_sources
from mdsum_spark.stages.schemas import struct
from mdsum_spark.stages.score_pools import collect_scores
from mdsum_spark.stages.store import cached
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.evaluation.inputs import Input
from mdsum_udfs.evaluation.report import describe
from mdsum_udfs.evaluation.rouge.variant import Variant
from mdsum_udfs.readers.source import Source
from mdsum_udfs.settings import Settings

# Each batch stems its own vocabulary.
_ROWS_AT_ONCE = 2048


def evaluate(frame: DataFrame, settings: Settings | None = None, **options: Any) -> DataFrame:
    """A row of scores for each row of `frame` that has a reference.

    `frame` has `cluster_id` (or `id`), `prediction`, `summaries` (or `summary`), and optionally `language`. Or it is
    a table of summaries, with the prediction in `summary` beside `references`.
    """
    settings = Settings.of(settings, **options)
    references = _column(frame, "references", "summaries", "summary")
    prediction = _column(frame, "prediction", *(["summary"] if "references" in frame.columns else []))
    if {"status", "sentences"} <= set(frame.columns):
        frame = frame.where(F.col("status") != "removed")
    is_list = isinstance(frame.select(references).schema[0].dataType, ArrayType)
    pairs = frame.select(
        _column(frame, "cluster_id", "id").cast("string").alias("cluster_id"),
        prediction.cast("string").alias("prediction"),
        F.array_compact(references if is_list else F.array(references)).cast("array<string>").alias("summaries"),
        (frame["language"] if "language" in frame.columns else F.lit(None)).cast("string").alias("language"),
    )
    return map_batches(pairs.where(F.size("summaries") > 0), _score_batches, _row_type(settings), settings, arrow=True)


def evaluate_files(spark: SparkSession, table: Input, settings: Settings) -> DataFrame:
    """Score a table's rows as they are read, so that no text reaches the JVM. With no reference, scores are null."""

    def scored_rows(source: Source, settings: Settings) -> Iterator[dict[str, Any]]:
        rows = table.read(source, settings)
        while batch := list(itertools.islice(rows, _ROWS_AT_ONCE)):
            yield from (row for row in batch if not row["summaries"])
            if pairs := [row for row in batch if row["summaries"]]:
                yield from _scores({name: [row[name] for row in pairs] for name in pairs[0]}, settings).to_pylist()

    return map_sources(spark, table.sources, scored_rows, _row_type(settings), settings)


def rouge_column(
    prediction: Column | str,
    references: Column | str,
    settings: Settings | None = None,
    *,
    languages: Column | str | None = None,
    **options: Any,
) -> Column:
    """A struct of scores for any DataFrame. `references` is a string or an array; without one the scores are null."""
    resolved = Settings.of(settings, **options)

    def score(predictions: pd.Series, references: pd.Series, languages: pd.Series) -> pd.DataFrame:
        from mdsum_udfs.evaluation.rouge.scoring import score_pairs

        lists = references.map(_without_nulls)
        scored = lists.map(len) > 0
        columns = score_pairs(
            predictions[scored].tolist(), lists[scored].tolist(), resolved, languages[scored].tolist()
        )
        return pd.DataFrame(columns, index=predictions.index[scored]).reindex(predictions.index)

    no_language = F.lit(None).cast("string")
    function: Any = pandas_udf(score, _score_type(resolved))  # type: ignore[call-overload]
    return function(prediction, references, no_language if languages is None else languages)


def aggregate(scores: DataFrame, settings: Settings | None = None, **options: Any) -> dict[str, Any]:
    """The content of `metrics.json`: exact means, seeded 95% intervals, mean length, redundancy and the signature."""
    settings = Settings.of(settings, **options)
    with cached(scores):
        return describe(collect_scores(scores, scores.count(), settings.seed), settings, __version__)


def _column(frame: DataFrame, *names: str) -> Column:
    for name in names:
        if name in frame.columns:
            return frame[name]
    raise UsageError(f"cannot evaluate without a column {' or '.join(names)}; there are {', '.join(frame.columns)}")


def _without_nulls(references: Any) -> list[str]:
    listed = [references] if isinstance(references, str) or references is None else references
    return [reference for reference in listed if reference is not None]


def _score_type(settings: Settings) -> StructType:
    scores = dict.fromkeys(Variant.of(settings).columns, DoubleType())
    facts = {"length": LongType(), "redundancy": DoubleType(), "empty": BooleanType(), "tokenizer": StringType()}
    return struct(**scores, **facts, reference_count=LongType())


def _row_type(settings: Settings) -> StructType:
    return StructType([StructField("cluster_id", StringType()), *_score_type(settings).fields])


def _score_batches(batches: Iterator[pa.RecordBatch], settings: Settings) -> Iterator[pa.RecordBatch]:
    return (_scores(batch.to_pydict(), settings) for batch in batches if batch.num_rows)


def _scores(rows: dict[str, list[Any]], settings: Settings) -> pa.RecordBatch:
    # Imported here, so that a run with no references never loads Numba.
    from mdsum_udfs.evaluation.rouge.scoring import score_pairs

    columns = score_pairs(rows["prediction"], rows["summaries"], settings, rows["language"])
    arrays = {name: pa.array(values, from_pandas=True) for name, values in columns.items()}
    return pa.RecordBatch.from_pydict({"cluster_id": pa.array(rows["cluster_id"], pa.string()), **arrays})
