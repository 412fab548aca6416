"""Joins each system's predictions to the references, and refuses inputs that do not match."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, BooleanType, LongType, StringType

from mdsum_spark.stages.read import map_sources
from mdsum_spark.stages.schemas import struct
from mdsum_spark.stages.store import Store
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.evaluation.inputs import Input
from mdsum_udfs.settings import Settings

_ROWS = struct(
    row=LongType(),
    cluster_id=StringType(),
    prediction=StringType(),
    summaries=ArrayType(StringType()),
    language=StringType(),
    is_removed=BooleanType(),
)


@dataclass(frozen=True)
class _Table:
    origin: Input
    rows: DataFrame


def join_systems(
    spark: SparkSession, systems: Sequence[Input], references: Sequence[Input], settings: Settings, store: Store
) -> tuple[list[DataFrame], int]:
    """For each system: `cluster_id`, `prediction`, `summaries` and `language`. Also the number of ids read.

    With no `references`, those in the first system's own rows serve for all. A cluster that a run's refinement
    removed is left out for every system, so that all are scored on the same ids.
    """
    tables = [
        _Table(each, store.keep(f"input-{number}", map_sources(spark, each.sources, each.read, _ROWS, settings)))
        for number, each in enumerate([*references, *systems])
    ]
    base = tables[0]
    count = _check_match(base, base, "cluster_id")
    aligned = [base.rows, *(_align(table, base) for table in tables[1:])]
    wanted = base.rows.select("cluster_id", "summaries", F.col("language").alias("their_language"))
    for rows in aligned[1 : len(references)]:
        wanted = wanted.join(rows.select("cluster_id", F.col("summaries").alias("more")), "cluster_id", "inner")
        wanted = wanted.withColumn("summaries", F.concat("summaries", "more")).drop("more")
    predictions = aligned[len(references) :]
    joined = [rows if rows is base.rows else _with_references(rows, wanted) for rows in predictions]
    for system, rows in zip(systems, predictions, strict=True):
        if system.is_run:
            removed = rows.where("is_removed").select("cluster_id")
            joined = [frame.join(removed, "cluster_id", "left_anti") for frame in joined]
    return joined, count


def _with_references(predictions: DataFrame, wanted: DataFrame) -> DataFrame:
    joined = predictions.drop("summaries").join(wanted, "cluster_id", "inner")
    return joined.select(
        "cluster_id", "prediction", "summaries", F.coalesce("their_language", "language").alias("language")
    )


def _align(table: _Table, base: _Table) -> DataFrame:
    """The table's rows under the base's ids. A table with no ids of its own matches row by row."""
    if table.origin.id_key:
        _check_match(table, base, "cluster_id")
        return table.rows
    for each in (table.origin, base.origin):
        if len(each.sources) > 1:
            raise UsageError(f"{table.origin.path} has no ids, so it matches by row, but {each.path} is several files")
    _check_match(table, base, "row")
    return table.rows.drop("cluster_id").join(base.rows.select("row", "cluster_id"), "row", "inner")


def _check_match(table: _Table, base: _Table, key: str) -> int:
    """Count the rows, in one pass that moves only their keys."""
    ours = table.rows.select(key, F.lit(1).alias("ours"), F.lit(0).alias("theirs"))
    theirs = base.rows.select(key, F.lit(0).alias("ours"), F.lit(1).alias("theirs"))
    counts = ours.union(theirs).groupBy(key).agg(F.sum("ours").alias("ours"), F.sum("theirs").alias("theirs"))
    faults = {"repeated": F.col("ours") > 1, "extra": F.col("theirs") == 0, "missing": F.col("ours") == 0}
    found = counts.agg(
        F.sum("ours").alias("ours"),
        F.sum("theirs").alias("theirs"),
        *(F.count_if(is_fault).alias(name) for name, is_fault in faults.items()),
        *(F.min(F.when(is_fault, F.col(key))).alias(f"first_{name}") for name, is_fault in faults.items()),
    ).collect()[0]
    path, other = table.origin.path, base.origin.path
    if key == "row" and found["ours"] != found["theirs"]:
        raise UsageError(f"{path} has {found['ours']:,} lines, but {other} has {found['theirs']:,}")
    wordings = {"repeated": "repeats {}", "missing": "lacks {} of {other}", "extra": "has {} not in {other}"}
    causes = [
        wording.format(_ids(found[name], found[f"first_{name}"]), other=other)
        for name, wording in wordings.items()
        if found[name]
    ]
    if causes:
        are_parts = found["missing"] == found["theirs"] and bool(table.origin.id_key and base.origin.id_key)
        hint = " (to read several files as one, name their folder or a quoted glob)" if are_parts else ""
        raise UsageError(f"{path} {', and '.join(causes)}{hint}")
    return found["ours"]


def _ids(count: int, first: object) -> str:
    return f"the id {first!r}" if count == 1 else f"{count:,} ids (such as {first!r})"
