"""Keeps a job's tables on disk, so that a run that died resumes where it was."""

import math
import re
from dataclasses import dataclass

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from mdsum_spark.runs.progress import Progress
from mdsum_spark.runtime import context
from mdsum_spark.runtime.workers import spread
from mdsum_spark.stages.store import Stage, Store
from mdsum_udfs.core.storage import Location

DONE_MARKER = "_SUCCESS"
_BUCKET_SECONDS = 120


@dataclass(frozen=True)
class _Kept:
    frame: DataFrame
    folders: list[Location]


class FolderStore(Store):
    """Keeps tables as Parquet, each with a completion marker, so that a run that died resumes where it was."""

    folder: Location

    def __init__(self, folder: Location, progress: Progress) -> None:
        self.folder = folder
        self._progress = progress
        self._kept: dict[str, _Kept] = {}

    def keep(self, name: str, frame: DataFrame) -> DataFrame:
        table = self.folder / name
        if not _is_done(table):
            _write(frame, table)
        return self._remember(name, frame.sparkSession, frame.schema, [table])

    def keep_in_buckets(
        self, name: str, frame: DataFrame, stage: Stage, *, key: str = "cluster_id", seconds_a_row: float = 0.1
    ) -> DataFrame:
        spark = frame.sparkSession
        count = self._bucket_count(name, frame, seconds_a_row)
        if count == 1:
            return super().keep_in_buckets(name, frame, stage)
        # Split once, so that a bucket reads only its own rows.
        inputs = self.folder / f"{name}.input"
        if not _is_done(inputs):
            _write(frame.withColumn("bucket", F.pmod(F.xxhash64(key), F.lit(count))), inputs, "bucket")
        buckets = [info.base_name for info in inputs.entries() if info.base_name.startswith("bucket=")]
        tables = [self.folder / name / bucket.replace("=", "-") for bucket in buckets]
        pending = [(bucket, table) for bucket, table in zip(buckets, tables, strict=True) if not _is_done(table)]
        for bucket, table in self._progress.steps(pending):
            _write(stage(spread(read_parquet(spark, frame.schema, inputs / bucket))), table)
        return self._remember(name, spark, stage(frame).schema, tables)

    def folders_of(self, frame: DataFrame) -> list[Location] | None:
        """Where a frame that this store returned lies, so that publishing it is a rename and not a copy."""
        return next((kept.folders for kept in self._kept.values() if kept.frame is frame), None)

    def _bucket_count(self, name: str, frame: DataFrame, seconds_a_row: float) -> int:
        # Stored, because a resumed run may have another number of cores.
        record = self.folder / f"{name}.buckets"
        if not record.exists():
            seconds = frame.count() * seconds_a_row / context.cores(frame.sparkSession)
            record.write_bytes(b"%d" % max(1, math.ceil(seconds / _BUCKET_SECONDS)))
        return int(record.read_bytes())

    def _remember(self, name: str, spark: SparkSession, schema: StructType, folders: list[Location]) -> DataFrame:
        if name in self._kept:
            raise ValueError(f"two tables of one run are both named {name}")
        self._kept[name] = _Kept(read_parquet(spark, schema, *folders), folders)
        return self._kept[name].frame


def read_parquet(spark: SparkSession, schema: StructType, *folders: Location) -> DataFrame:
    # Spark reads every path as a glob.
    return spark.read.schema(schema).parquet(*(re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", folder.uri) for folder in folders))


def _is_done(table: Location) -> bool:
    return (table / DONE_MARKER).exists()


def _write(frame: DataFrame, table: Location, *partition_by: str) -> None:
    frame.write.parquet(table.uri, mode="overwrite", partitionBy=list(partition_by) or None)
    # Managed clusters often turn Spark's own marker off.
    (table / DONE_MARKER).write_bytes(b"")
