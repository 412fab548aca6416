"""Reads files in parallel, and sorts their records into clusters, loose articles and rejections."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import xxhash
from pyspark.sql import Column, DataFrame, SparkSession, Window
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import LongType, StringType, StructType

from mdsum_spark.runtime import context
from mdsum_spark.runtime.workers import map_batches
from mdsum_spark.stages.schemas import ARTICLES, CLUSTERS, DOCUMENT, struct
from mdsum_spark.stages.store import Store
from mdsum_udfs.readers.corpus import read_records
from mdsum_udfs.readers.files import plan_tasks
from mdsum_udfs.readers.records import RecordReader
from mdsum_udfs.readers.source import Source
from mdsum_udfs.settings import Settings

_ORIGIN = struct(kind=StringType(), file=StringType(), row=LongType(), reason=StringType(), raw=StringType())
_RECORDS = StructType(_ORIGIN.fields + CLUSTERS.fields)
_ROWS_A_BATCH = 128


@dataclass(frozen=True)
class Corpus:
    clusters: DataFrame
    articles: DataFrame  # those that came with no cluster id
    rejected: DataFrame
    counts: dict[str, int]  # clusters, loose_articles, documents and rejected


def read(spark: SparkSession, sources: Sequence[Source], settings: Settings, store: Store | None = None) -> Corpus:
    records = map_sources(spark, sources, read_records, _RECORDS, settings)
    return _sort_records((store or Store()).keep("records", records))


def read_frame(frame: DataFrame, settings: Settings) -> Corpus:
    """Take a user's DataFrame as files are taken: the same columns, in the same spellings."""
    return _sort_records(map_batches(frame, _frame_records, _RECORDS, settings, arrow=True).persist())


def map_sources(
    spark: SparkSession,
    sources: Sequence[Source],
    read_source: Callable[[Source, Settings], Iterable[dict[str, Any]]],
    schema: StructType,
    settings: Settings,
) -> DataFrame:
    """The rows that `read_source` gives for each source, read on the executors."""
    tasks = plan_tasks(sources, context.cores(spark))

    def read_tasks(batches: Iterator[pa.RecordBatch], settings: Settings) -> Iterator[pa.RecordBatch]:
        mine = (source for batch in batches for index in batch["id"].to_pylist() for source in tasks[index])
        return _as_batches((row for source in mine for row in read_source(source, settings)), schema)

    return map_batches(spark.range(len(tasks), numPartitions=len(tasks)), read_tasks, schema, settings, arrow=True)


def _as_batches(rows: Iterator[dict[str, Any]], schema: StructType) -> Iterator[pa.RecordBatch]:
    arrow_schema = to_arrow_schema(schema)
    while batch := list(itertools.islice(rows, _ROWS_A_BATCH)):
        yield pa.RecordBatch.from_pylist(batch, arrow_schema)


def _frame_records(batches: Iterator[pa.RecordBatch], settings: Settings) -> Iterator[pa.RecordBatch]:
    reader = RecordReader(settings)

    def record(row: dict[str, Any]) -> dict[str, Any]:
        # A DataFrame has no row numbers, so a missing id, and the order of a cluster's articles, follow the content.
        digest = xxhash.xxh64_intdigest(ascii(row).encode()) >> 1
        return reader.read(row, f"{digest:016x}", "", settings.day_first) | {"file": "", "row": digest}

    return _as_batches((record(row) for batch in batches for row in batch.to_pylist()), _RECORDS)


def _sort_records(records: DataFrame) -> Corpus:
    counts = _count(records)
    if counts["repeated"]:
        records = _reject_repeated_ids(records)
        counts = _count(records)
    is_article = F.col("kind") == "article"
    clusters = records.where(F.col("kind") == "cluster").select(CLUSTERS.names)
    if counts["clustered_articles"]:
        clusters = clusters.unionByName(_assemble(records.where(is_article & F.col("cluster_id").isNotNull())))
    document = F.col("documents")[0]
    articles = records.where(is_article & F.col("cluster_id").isNull()).select(
        *(document[name].alias(name) for name in DOCUMENT.names if name != "language"), "language"
    )
    rejected = records.where(F.col("kind") == "rejected").select("file", "row", "reason", "raw")
    totals = {name: counts[name] for name in ("clusters", "loose_articles", "documents", "rejected")}
    return Corpus(clusters, articles.select(ARTICLES.names), rejected, totals)


def _count(records: DataFrame) -> dict[str, int]:
    """All counts from one pass that moves only ids."""
    is_clustered = F.col("cluster_id").isNotNull()
    by_id = records.groupBy("cluster_id", _article_id().alias("article_id")).agg(
        F.count_if(F.col("kind") == "cluster").alias("whole"),
        F.count_if(F.col("kind") == "article").alias("articles"),
        F.count_if(F.col("kind") == "rejected").alias("rejected"),
        F.sum(F.when(F.col("kind") != "rejected", F.size("documents"))).alias("documents"),
    )
    by_cluster = by_id.groupBy("cluster_id").agg(
        *(F.sum(name).alias(name) for name in ("whole", "articles", "rejected", "documents")),
        F.max("articles").alias("most_with_one_id"),
    )
    holders = F.col("whole") + (F.col("articles") > 0).cast("int")
    totals = by_cluster.agg(
        F.count_if(is_clustered).alias("clusters"),
        F.sum(F.when(is_clustered, F.col("articles"))).alias("clustered_articles"),
        F.sum(F.when(~is_clustered, F.col("articles"))).alias("loose_articles"),
        F.sum("documents").alias("documents"),
        F.sum("rejected").alias("rejected"),
        F.count_if((holders > 1) | (F.col("most_with_one_id") > 1)).alias("repeated"),
    )
    return {name: value or 0 for name, value in totals.collect()[0].asDict().items()}


def _article_id() -> Column:
    return F.when(F.col("kind") == "article", F.col("documents")[0]["doc_id"])


def _reject_repeated_ids(records: DataFrame) -> DataFrame:
    """The first record keeps an id. Articles cannot join a cluster that came whole."""
    readable = records.where(F.col("kind") != "rejected")
    same_id = Window.partitionBy("cluster_id", _article_id()).orderBy("file", "row")
    whole = readable.where(F.col("kind") == "cluster").select("cluster_id", F.lit(True).alias("came_whole")).distinct()
    is_repeat = (F.row_number().over(same_id) > 1) | ((F.col("kind") == "article") & F.col("came_whole").isNotNull())
    marked = readable.join(whole, "cluster_id", "left").withColumn("is_repeat", is_repeat)
    repeats = marked.where("is_repeat").select(
        F.lit("rejected").alias("kind"),
        "file",
        "row",
        F.concat(F.lit("repeated id: "), F.concat_ws(" / ", "cluster_id", _article_id())).alias("reason"),
        F.to_json(F.struct(*CLUSTERS.names)).alias("raw"),
    )
    firsts = marked.where(~F.col("is_repeat")).select(_RECORDS.names)
    return firsts.unionByName(records.where(F.col("kind") == "rejected")).unionByName(repeats, allowMissingColumns=True)


def _assemble(articles: DataFrame) -> DataFrame:
    """One cluster for each cluster id, with its articles in the order of the input."""
    parts = F.array_sort(F.collect_list(F.struct("file", "row", *CLUSTERS.names[1:])))
    return (
        articles.groupBy("cluster_id")
        .agg(parts.alias("parts"))
        .select(
            "cluster_id",
            F.flatten("parts.documents").alias("documents"),
            F.array_distinct(F.flatten("parts.summaries")).alias("summaries"),
            *(F.get(F.array_compact(f"parts.{name}"), 0).alias(name) for name in ("query", "language", "split")),
        )
    )
