"""Keeps a job's tables on disk, so that a run that died resumes where it was."""

import hashlib
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import NamedTuple

import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from mdsum_spark.runs.progress import Progress
from mdsum_spark.runtime import context
from mdsum_spark.runtime.workers import spread
from mdsum_spark.stages.store import Stage, Store
from mdsum_udfs.core.storage import Location, is_hidden

DONE_MARKER = "_SUCCESS"
_BUCKET_SECONDS = 120
# The driver reads this many footers sooner than Spark starts a job.
_FEW_FILES = 16
_FILE_BYTES = 64 << 20


@dataclass(frozen=True)
class _Kept:
    frame: DataFrame
    folders: list[Location]


class _Bucket(NamedTuple):
    """Some files of a table, or where those are too much work, one of several shares of their rows."""

    files: list[Location]
    share: int
    shares: int

    @property
    def name(self) -> str:
        """Spark names its files anew in each write, so no bucket outlives the table that it was cut from."""
        return hashlib.sha256(ascii(([file.name for file in self.files], *self[1:])).encode()).hexdigest()[:16]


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
        count = self._bucket_count(name, frame, seconds_a_row)
        if count == 1:
            return super().keep_in_buckets(name, frame, stage)
        spark = frame.sparkSession
        whole = frame if self.folders_of(frame) else self.keep(f"{name}.input", frame)
        buckets = list(_cut(self._files(whole), count))
        tables = [self.folder / name / f"bucket-{number:05}-{bucket.name}" for number, bucket in enumerate(buckets)]
        pending = [(bucket, table) for bucket, table in zip(buckets, tables, strict=True) if not _is_done(table)]
        for bucket, table in self._progress.steps(pending):
            is_own = F.pmod(F.xxhash64(key), F.lit(bucket.shares)) == bucket.share
            _write(stage(spread(read_parquet(spark, frame.schema, *bucket.files).where(is_own))), table)
        return self._remember(name, spark, stage(frame).schema, tables)

    def count(self, frame: DataFrame) -> int:
        files = self._files(frame)
        return sum(_rows_in(file) for file, _ in files) if 0 < len(files) <= _FEW_FILES else frame.count()

    def in_few_files(self, name: str, frame: DataFrame) -> DataFrame:
        """`frame` as a kept table, with no more files than its size calls for."""
        frame = frame if self.folders_of(frame) else self.keep(name, frame)
        files = self._files(frame)
        needed = math.ceil(sum(size for _, size in files) / _FILE_BYTES)
        # A copy has its cost too, so only files of under an eighth of the size are joined.
        is_scattered = len(files) > max(_FEW_FILES, 8 * needed)
        return self.keep(f"{name}.joined", frame.coalesce(needed)) if is_scattered else frame

    def folders_of(self, frame: DataFrame) -> list[Location]:
        """Where a frame that this store returned lies, so that publishing it is a rename and not a copy."""
        return next((kept.folders for kept in list(self._kept.values()) if kept.frame is frame), [])

    def _files(self, frame: DataFrame) -> list[tuple[Location, int]]:
        entries = ((folder, info) for folder in self.folders_of(frame) for info in folder.entries())
        return [(folder.at(info.path), info.size) for folder, info in entries if not is_hidden(info.base_name)]

    def _bucket_count(self, name: str, frame: DataFrame, seconds_a_row: float) -> int:
        # Stored, because a resumed run may have another number of cores.
        record = self.folder / f"{name}.buckets"
        if not record.exists():
            rows = self.count(frame)
            seconds = rows * seconds_a_row / context.cores(frame.sparkSession)
            record.write_bytes(b"%d" % max(1, min(rows, math.ceil(seconds / _BUCKET_SECONDS))))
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


def _write(frame: DataFrame, table: Location) -> None:
    frame.write.parquet(table.uri, mode="overwrite")
    # Managed clusters often turn Spark's own marker off.
    (table / DONE_MARKER).write_bytes(b"")


def _rows_in(file: Location) -> int:
    with file.open() as stream:
        return pq.read_metadata(stream).num_rows


def _cut(files: list[tuple[Location, int]], count: int) -> Iterator[_Bucket]:
    """About `count` buckets of like size, with no copy of the rows."""
    ends = list(accumulate(size for _, size in files))
    wanted = ends[-1] / count
    placed = [((end - size / 2) // wanted, file, size) for (file, size), end in zip(files, ends, strict=True)]
    for _, group in groupby(placed, lambda each: each[0]):
        _, own, sizes = zip(*group, strict=True)
        shares = max(1, round(sum(sizes) / wanted))
        yield from (_Bucket(list(own), share, shares) for share in range(shares))
