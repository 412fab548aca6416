"""Joins each system's predictions to the references, and refuses inputs that do not match."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, BooleanType, LongType, StringType

from mdsum_spark.runtime import context
from mdsum_spark.stages.read import map_sources
from mdsum_spark.stages.schemas import struct
from mdsum_spark.stages.store import Store
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.evaluation.inputs import Input, RunInput
from mdsum_udfs.readers.tasks import is_even, plan_tasks
from mdsum_udfs.settings import Settings

_ROWS = struct(
    row=LongType(),
    cluster_id=StringType(),
    prediction=StringType(),
    summaries=ArrayType(StringType()),
    language=StringType(),
    is_removed=BooleanType(),
)
_PLACES = struct(cluster_id=StringType(), source=LongType(), file=StringType(), row=LongType())
# A system that lacks more than this share of the ids is a wrong file, and not one that skipped some stories.
_MOST_MISSING_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class _Table:
    origin: Input
    rows: DataFrame


def join_systems(
    spark: SparkSession,
    systems: Sequence[Input],
    references: Sequence[Input],
    run_input: RunInput | None,
    settings: Settings,
    store: Store,
) -> tuple[list[DataFrame], int]:
    """For each system: `cluster_id`, `prediction`, `summaries`, `language` and `missing`. Also the number of ids read.

    With no `references`, those of the first system that has any serve for all. Tables with no ids follow the stories
    of `run_input`, where there is one. A story that a run's refinement removed is left out for every system, so that
    all are scored on the same ids.
    """
    tables = [
        _Table(each, store.keep(f"input-{number}", map_sources(spark, each.sources, each.read, _ROWS, settings)))
        for number, each in enumerate([*references, *systems])
    ]
    base = next((table for table in tables if table.origin.reference_keys), tables[0])
    order = _story_order(spark, run_input, store) if run_input else base
    rows = [table.rows if table.origin.id_key or table is order else _by_row(table, order) for table in tables]
    aligned = [_Table(table.origin, each) for table, each in zip(tables, rows, strict=True)]
    base = aligned[tables.index(base)]
    count = count_ids(base.origin, base.rows)

    wanted = base.rows.select("cluster_id", "summaries", F.col("language").alias("their_language"))
    for table in aligned[1 : len(references)]:
        _check_match(table, base, "cluster_id")
        more = table.rows.select("cluster_id", F.col("summaries").alias("more"))
        wanted = wanted.join(more, "cluster_id", "inner").withColumn("summaries", F.concat("summaries", "more"))
        wanted = wanted.drop("more")
    joined = []
    for table in aligned[len(references) :]:
        if table is not base:
            _check_match(table, base, "cluster_id", may_skip=len(systems) > 1)
        joined.append(table.rows.withColumn("missing", F.lit(False)) if table is base else _against(table, wanted))
    for table in aligned:
        if table.origin.is_run:
            removed = table.rows.where("is_removed").select("cluster_id")
            joined = [frame.join(removed, "cluster_id", "left_anti") for frame in joined]
    return joined, count


def stands_alone(
    spark: SparkSession, systems: Sequence[Input], references: Sequence[Input], settings: Settings
) -> bool:
    """Whether one table holds all that is scored, in files that keep every core busy."""
    table, cores = systems[0], context.cores(spark)
    needs_join = len(systems) > 1 or references or table.is_run or settings.extracts or settings.answers
    return not needs_join and is_even(plan_tasks(table.sources, cores), cores)


def count_ids(origin: Input, rows: DataFrame) -> int:
    """Refuses a table that repeats one."""
    table = _Table(origin, rows)
    return _check_match(table, table, "cluster_id")


def _against(system: _Table, wanted: DataFrame) -> DataFrame:
    joined = wanted.join(system.rows.drop("summaries"), "cluster_id", "left")
    language = F.coalesce("their_language", "language").alias("language")
    return joined.select(
        "cluster_id", "prediction", "summaries", language, F.col("prediction").isNull().alias("missing")
    )


def _story_order(spark: SparkSession, run_input: RunInput, store: Store) -> _Table:
    """The stories of a run, numbered as its input holds them. The run's own tables are in no order."""
    places = map_sources(spark, run_input.sources, run_input.read, _PLACES, run_input.settings)
    first = places.groupBy("cluster_id").agg(F.min(F.struct("source", "file", "row")).alias("place"))
    numbered = first.select("cluster_id", F.row_number().over(Window.orderBy("place")).cast("long").alias("row"))
    return _Table(Input(run_input.name, [], "cluster_id", None, ()), store.keep("order", numbered))


def _by_row(table: _Table, order: _Table) -> DataFrame:
    """The rows of a table with no ids, under the ids of the same rows of `order`."""
    for each in (table.origin, order.origin):
        if len(each.sources) > 1:
            raise UsageError(f"{table.origin.path} has no ids, so it matches by row, but {each.path} is several files")
    _check_match(table, order, "row")
    return table.rows.drop("cluster_id").join(order.rows.select("row", "cluster_id"), "row", "inner")


def _check_match(table: _Table, base: _Table, key: str, may_skip: bool = False) -> int:
    """Count the rows, in one pass that moves only their keys."""
    keys = table.rows.select(key, F.lit(1).alias("ours"), F.lit(int(table is base)).alias("theirs"))
    if table is not base:
        keys = keys.union(base.rows.select(key, F.lit(0), F.lit(1)))
    counts = keys.groupBy(key).agg(F.sum("ours").alias("ours"), F.sum("theirs").alias("theirs"))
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
    has_only_gaps = not found["repeated"] and not found["extra"]
    if has_only_gaps and found["missing"] <= may_skip * _MOST_MISSING_SHARE * found["theirs"]:
        return found["ours"]
    wordings = {"repeated": "repeats {}", "missing": "lacks {} of {other}", "extra": "has {} not in {other}"}
    causes = [
        wording.format(_ids(found[name], found[f"first_{name}"]), other=other)
        for name, wording in wordings.items()
        if found[name]
    ]
    are_parts = found["missing"] == found["theirs"] and bool(table.origin.id_key and base.origin.id_key)
    hint = " (to read several files as one, name their folder or a quoted glob)" if are_parts else ""
    raise UsageError(f"{path} {', and '.join(causes)}{hint}")


def _ids(count: int, first: object) -> str:
    return f"the id {first!r}" if count == 1 else f"{count:,} ids (such as {first!r})"
