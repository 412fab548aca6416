"""The DataFrame functions. Each takes a `Settings`, or options by keyword, and any columns that a file may have."""

import logging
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
from mdsum_udfs.readers.files import find_sources
from mdsum_udfs.readers.first_look import check_sources
from mdsum_udfs.readers.records import RecordReader
from mdsum_udfs.settings import Settings

_log = logging.getLogger(__name__)


def read(
    spark: SparkSession, *paths: str | os.PathLike[str], settings: Settings | None = None, **options: Any
) -> read_stage.Corpus:
    """Files, folders or globs, as `.clusters`, loose `.articles` and `.rejected` records."""
    settings = Settings.of(settings, **options)
    use_hadoop_options(context.hadoop_options(spark))
    sources = find_sources(corpus_paths([os.fspath(path) for path in paths]))
    check_sources(sources, settings)
    corpus = read_stage.read(spark, sources, settings)
    for cause in corpus.losses:
        _log.warning(f"nothing could be read of {cause}")
    return corpus


def group(articles: DataFrame, settings: Settings | None = None, **options: Any) -> DataFrame:
    """Loose articles in, one row a story out."""
    _refuse_rules(options)
    settings = Settings.of(settings, **options)
    if settings.keep_languages or not _has_shape(articles, ARTICLES):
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
    _refuse_rules(options)
    settings = Settings.of(settings, **options)
    check_query(settings)
    return summarize_stage.summarize(_as_clusters(clusters, settings), settings)


def _refuse_rules(options: dict[str, Any]) -> None:
    """One `Settings` may serve every function, but a keyword was meant for this one."""
    if options.get("rule"):
        raise UsageError("rules are a part of refinement: give them to mdsum_spark.refine")


def _as_clusters(frame: DataFrame, settings: Settings) -> DataFrame:
    if _has_shape(frame, CLUSTERS) and not settings.keep_languages:
        return frame
    corpus = _read_frame(frame, settings)
    if corpus.counts["loose_articles"]:
        raise UsageError("some articles have no cluster id: call mdsum_spark.group first, or give id_column")
    return corpus.clusters


def _read_frame(frame: DataFrame, settings: Settings) -> read_stage.Corpus:
    # A row of empty cells shows on the driver, and at once, whether the columns will do.
    RecordReader(settings).read(_empty_row(frame.schema), "", None, None)
    return read_stage.read_frame(frame, settings)


def _empty_row(schema: StructType) -> dict[str, Any]:
    return {each.name: _empty_row(each.dataType) if isinstance(each.dataType, StructType) else "" for each in schema}


def _has_shape(frame: DataFrame, schema: StructType) -> bool:
    return frame.schema.simpleString() == schema.simpleString()
