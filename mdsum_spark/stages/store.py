"""Where a stage keeps a table that it uses twice: Spark would otherwise run its UDFs again for every action."""

import contextlib
from collections.abc import Callable, Iterator

from pyspark.sql import DataFrame

from mdsum_spark.runtime.workers import spread
from mdsum_udfs.core.storage import Location

Stage = Callable[[DataFrame], DataFrame]


class Store:
    """Keeps tables in Spark's cache. The DataFrame functions use it unless they are given another."""

    folder: Location | None = None

    def keep(self, name: str, frame: DataFrame) -> DataFrame:
        return frame.persist()

    def count(self, frame: DataFrame) -> int:
        return frame.count()

    def keep_in_buckets(
        self, name: str, frame: DataFrame, stage: Stage, *, key: str = "cluster_id", seconds_a_row: float = 0.1
    ) -> DataFrame:
        """Keep `stage(frame)`, for a costly stage that treats each row alone. Rows are spread over all cores."""
        return self.keep(name, stage(spread(frame)))


@contextlib.contextmanager
def cached(frame: DataFrame) -> Iterator[None]:
    """Keep a user's frame for a while. One that the user has cached stays so."""
    if frame.storageLevel.useMemory or frame.storageLevel.useDisk:
        yield
        return
    frame.persist()
    try:
        yield
    finally:
        frame.unpersist()
