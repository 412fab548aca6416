"""Reads files in parallel, and sorts their records into clusters, loose articles and rejections."""

import itertools
import json
import logging
import pickle
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import xxhash
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import IntegerType, LongType, StringType, StructType

from mdsum_spark.runtime import context
from mdsum_spark.runtime.workers import map_batches, one_a_task, spread
from mdsum_spark.stages.record_ids import RENAMED, article_id, renumber, settle_repeated_ids
from mdsum_spark.stages.schemas import CLUSTERS, struct
from mdsum_spark.stages.store import Store
from mdsum_udfs.readers.arrow_files import typed_rows
from mdsum_udfs.readers.corpus import CorpusReader, is_renumbered
from mdsum_udfs.readers.source import Source
from mdsum_udfs.readers.tally import Tally
from mdsum_udfs.readers.tasks import leaves_cores_idle, plan_tasks
from mdsum_udfs.settings import Settings

_TEXT = StringType()
# Besides the kinds of `read_records`, each task ends with a `tally`, in `raw`. `part` numbers the stripes.
_ORIGIN = struct(kind=_TEXT, file=_TEXT, row=LongType(), part=IntegerType(), reason=_TEXT, raw=_TEXT)
_RECORDS = StructType(_ORIGIN.fields + CLUSTERS.fields)
_ROWS_A_BATCH = 128
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Corpus:
    clusters: DataFrame
    articles: DataFrame  # those that came with no cluster id
    rejected: DataFrame
    other_languages: DataFrame  # the articles that `keep_languages` left out
    counts: dict[str, Any]  # clusters, loose_articles, documents and rejected; the others only where there are any
    losses: list[str]  # the cause for each input of which nothing could be read


def read(spark: SparkSession, sources: Sequence[Source], settings: Settings, store: Store | None = None) -> Corpus:
    store, cores = store or Store(), context.cores(spark)
    tasks = plan_tasks(sources, cores, cut_lines=True)
    records = _map_tasks(spark, tasks, _task_records, _RECORDS, settings)
    records = store.keep("records", spread(records, 1) if leaves_cores_idle(tasks, cores) else records)
    counts, tally = _count(records)
    if shifts := _shifts(tally):
        records = renumber(records, F.from_json(F.lit(json.dumps(shifts)), "array<long>")[F.col("part")])
        if len(sources) > 1:  # another file may hold one of the new ids
            counts, _ = _count(records)
    return _sort_records(records, counts, tally, store)


def read_frame(frame: DataFrame, settings: Settings) -> Corpus:
    """Take a user's DataFrame as files are taken: the same columns, in the same spellings."""
    records = map_batches(frame, _frame_records, _RECORDS, settings, arrow=True).persist()
    return _sort_records(records, *_count(records), Store())


def map_sources(
    spark: SparkSession,
    sources: Sequence[Source],
    read_source: Callable[[Source, Settings], Iterable[dict[str, Any]]],
    schema: StructType,
    settings: Settings,
) -> DataFrame:
    """The rows that `read_source` gives for each source, read on the executors."""

    def read_task(parts: Iterable[tuple[int, Source]], settings: Settings) -> Iterator[dict[str, Any]]:
        return (row for _, source in parts for row in read_source(source, settings))

    return _map_tasks(spark, plan_tasks(sources, context.cores(spark)), read_task, schema, settings)


def _map_tasks(
    spark: SparkSession,
    tasks: list[list[Source]],
    read_task: Callable[[Iterable[tuple[int, Source]], Settings], Iterator[dict[str, Any]]],
    schema: StructType,
    settings: Settings,
) -> DataFrame:
    """Each part comes with a number. Those of one file are consecutive, and the parts of uncut files are all 0."""
    cut = sorted((part.location.uri, part.stripe) for task in tasks for part in task if part.stripes > 1)
    numbers = {key: number for number, key in enumerate(cut, 1)}

    def numbered(task: list[Source]) -> bytes:
        parts = [(numbers.get((part.location.uri, part.stripe), 0), part) for part in task]
        return zlib.compress(pickle.dumps(parts), 1)

    def read_tasks(batches: Iterator[pa.RecordBatch], settings: Settings) -> Iterator[pa.RecordBatch]:
        mine = (task for batch in batches for task in batch["task"].to_pylist())
        parts = (part for task in mine for part in pickle.loads(zlib.decompress(task)))
        return _as_batches(read_task(parts, settings), schema)

    return map_batches(one_a_task(spark, list(map(numbered, tasks))), read_tasks, schema, settings, arrow=True)


def _as_batches(rows: Iterator[dict[str, Any]], schema: StructType) -> Iterator[pa.RecordBatch]:
    arrow_schema = to_arrow_schema(schema)
    while batch := list(itertools.islice(rows, _ROWS_A_BATCH)):
        yield pa.RecordBatch.from_pylist(batch, arrow_schema)


def _task_records(parts: Iterable[tuple[int, Source]], settings: Settings) -> Iterator[dict[str, Any]]:
    reader = CorpusReader(settings)
    for part, source in parts:
        rows = 0
        for record in reader.records(source):
            rows = record["row"] or rows
            yield record | {"part": part}
        if part:
            reader.tally.add("rows of part", str(part), count=rows)
        if is_renumbered(source):
            reader.tally.add("goes on", str(part))
    yield {"kind": "tally", "raw": reader.tally.encode()}


def _shifts(tally: Tally) -> list[int]:
    """For each part, how many records of its file came before it. Empty if no part needs that."""
    rows, going_on = tally.of("rows of part"), tally.of("goes on")
    shifts = [0]
    for part in range(1, len(rows) + 1):
        shifts.append(shifts[-1] + rows[str(part - 1)] if str(part) in going_on else 0)
    return shifts if going_on else []


def _frame_records(batches: Iterator[pa.RecordBatch], settings: Settings) -> Iterator[pa.RecordBatch]:
    def records() -> Iterator[dict[str, Any]]:
        reader = CorpusReader(settings)
        for row in typed_rows(batches):
            # With no row numbers, a missing id and the order of a cluster's articles follow the content.
            digest = xxhash.xxh64_intdigest(ascii(row).encode()) >> 1
            yield from reader.records_of_row(row, f"{digest:016x}", digest)
        yield {"kind": "tally", "raw": reader.tally.encode()}

    return _as_batches(records(), _RECORDS)


def _sort_records(records: DataFrame, counts: dict[str, int], tally: Tally, store: Store) -> Corpus:
    tally.check_encodings()
    for warning in tally.warnings():
        _log.warning(warning)
    if counts["repeated"] or (counts["whole"] and counts["loose_articles"]):
        records = store.keep("records-settled", settle_repeated_ids(records))
        counts, _ = _count(records)
    is_article = F.col("kind") == "article"
    clusters = records.where(F.col("kind") == "cluster").select(CLUSTERS.names)
    if counts["clustered_articles"]:
        assembled = store.keep("assembled", _assemble(records.where(is_article & F.col("cluster_id").isNotNull())))
        clusters = clusters.unionByName(assembled) if counts["whole"] else assembled
    first = records.withColumn("document", F.get("documents", 0))
    left_out = ("file", "row", "cluster_id", "document.*")
    occasional = {
        "renamed_ids": counts["renamed"],
        "unreadable_values": tally.of("unread"),
        "other_languages": tally.of("other language"),
    }
    return Corpus(
        clusters=clusters,
        articles=first.where(is_article & F.col("cluster_id").isNull()).select("document.*"),
        rejected=records.where(F.col("kind") == "rejected").select("file", "row", "reason", "raw"),
        other_languages=first.where(F.col("kind") == "other_language").select(*left_out),
        counts={name: counts[name] for name in ("clusters", "loose_articles", "documents", "rejected")}
        | {name: count for name, count in occasional.items() if count},
        losses=tally.losses(),
    )


def _count(records: DataFrame) -> tuple[dict[str, int], Tally]:
    """All counts and tallies from one pass that moves only ids."""
    kind = F.col("kind")
    is_read = kind.isin("cluster", "article")
    by_id = records.groupBy(F.when(is_read, F.col("cluster_id")).alias("cluster_id"), article_id().alias("id")).agg(
        F.count_if(kind == "cluster").alias("whole"),
        F.count_if(kind == "article").alias("articles"),
        F.count_if(kind == "rejected").alias("rejected"),
        F.count_if(F.col("reason") == RENAMED).alias("renamed"),
        F.sum(F.when(is_read, F.size("documents"))).alias("documents"),
        F.collect_list(F.when(kind == "tally", F.col("raw"))).alias("tallies"),
    )
    sums = [F.sum(name).alias(name) for name in ("whole", "articles", "rejected", "renamed", "documents")]
    tallies = F.flatten(F.collect_list(F.when(F.size("tallies") > 0, F.col("tallies")))).alias("tallies")
    by_cluster = by_id.groupBy("cluster_id").agg(*sums, tallies, F.max("articles").alias("most_with_one_id"))
    is_clustered = F.col("cluster_id").isNotNull()
    holders = F.col("whole") + (F.col("articles") > 0).cast("int")
    totals = by_cluster.agg(
        *sums,
        tallies,
        F.count_if(is_clustered).alias("clusters"),
        F.sum(F.when(is_clustered, F.col("articles"))).alias("clustered_articles"),
        F.sum(F.when(~is_clustered, F.col("articles"))).alias("loose_articles"),
        F.count_if((holders > 1) | (F.col("most_with_one_id") > 1)).alias("repeated"),
    )
    found = totals.collect()[0].asDict()
    tally = Tally.sum(found.pop("tallies"))
    return {name: value or 0 for name, value in found.items()}, tally


def _assemble(articles: DataFrame) -> DataFrame:
    """One cluster for each cluster id, with its articles in the order of the input."""
    parts = F.array_sort(F.collect_list(F.struct("file", "row", *CLUSTERS.names[1:])))
    query, language, split = (F.get(F.array_compact(f"parts.{name}"), 0) for name in ("query", "language", "split"))
    documents = F.flatten("parts.documents")
    return (
        articles.groupBy("cluster_id")
        .agg(parts.alias("parts"))
        .select(
            "cluster_id",
            documents.alias("documents"),
            F.array_distinct(F.flatten("parts.summaries")).alias("summaries"),
            query.alias("query"),
            F.coalesce(language, main_language(documents)).alias("language"),
            split.alias("split"),
        )
    )


def main_language(documents: Column) -> Column:
    """The language of more than half of the articles whose language is known. If there is one, it is the median."""
    known = F.array_sort(F.array_compact(documents["language"]))
    median = F.get(known, (F.size(known) / 2).cast("int"))
    return F.when(2 * F.size(F.filter(known, lambda each: each != median)) < F.size(known), median)
