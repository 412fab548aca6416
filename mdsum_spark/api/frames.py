"""The DataFrame functions. Each takes a `Settings`, or options by keyword, and any columns that a file may have."""

import os
from typing import Any

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import StructType

from mdsum_spark.runs.inputs import corpus_paths
from mdsum_spark.runtime import context
from mdsum_spark.stages import group as group_stage
from mdsum_spark.stages import read as read_stage
from mdsum_spark.stages import refine as refine_stage
from mdsum_spark.stages import summarize as summarize_stage
from mdsum_spark.stages.schemas import ARTICLES, CLUSTERS
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import use_hadoop_options
from mdsum_udfs.methods import check_query
from mdsum_udfs.readers.corpus import check_sources
from mdsum_udfs.readers.files import find_sources
from mdsum_udfs.readers.records import RecordReader
from mdsum_udfs.settings import Settings


def read(
    spark: SparkSession, *paths: str | os.PathLike[str], settings: Settings | None = None, **options: Any
) -> read_stage.Corpus:
    """Files, folders or globs, as `.clusters`, loose `.articles` and `.rejected` records."""
    settings = Settings.of(settings, **options)
    use_hadoop_options(context.hadoop_options(spark))
    sources = find_sources(corpus_paths([os.fspath(path) for path in paths]))
    check_sources(sources, settings)
    return read_stage.read(spark, sources, settings)


def group(articles: DataFrame, settings: Settings | None = None, **options: Any) -> DataFrame:
    """Loose articles in, one row a story out."""
    settings = Settings.of(settings, **options)
    if not _has_shape(articles, ARTICLES):
        corpus = _read_frame(articles, settings)
        if corpus.counts["clusters"]:
            raise UsageError("group takes loose articles, and these rows already have clusters")
        articles = corpus.articles
    return group_stage.group(articles, settings)


def refine(clusters: DataFrame, settings: Settings | None = None, **options: Any) -> refine_stage.Refinement:
    """Clusters in; the `.refined` clusters and the `.removed` documents out."""
    settings = Settings.of(settings, **options)
    return refine_stage.refine(_as_clusters(clusters, settings), settings)


def summarize_clusters(clusters: DataFrame, settings: Settings | None = None, **options: Any) -> DataFrame:
    """Clusters in, one row a summary out."""
    settings = Settings.of(settings, **options)
    check_query(settings)
    return summarize_stage.summarize(_as_clusters(clusters, settings), settings)


def _as_clusters(frame: DataFrame, settings: Settings) -> DataFrame:
    if _has_shape(frame, CLUSTERS):
        return frame
    corpus = _read_frame(frame, settings)
    if corpus.counts["loose_articles"]:
        raise UsageError("some articles have no cluster id: call mdsum_spark.group first, or give id_column")
    return corpus.clusters


def _read_frame(frame: DataFrame, settings: Settings) -> read_stage.Corpus:
    # A row of empty cells shows on the driver, and at once, whether the columns will do.
    RecordReader(settings).read(dict.fromkeys(frame.columns, ""), "", "", None)
    corpus = read_stage.read_frame(frame, settings)
    if corpus.counts["rejected"]:
        raise UsageError(f"the DataFrame cannot be taken as it is: {corpus.rejected.take(1)[0].reason}")
    return corpus


def _has_shape(frame: DataFrame, schema: StructType) -> bool:
    return frame.schema.simpleString() == schema.simpleString()
