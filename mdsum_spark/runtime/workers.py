"""Runs plain batch functions on executors, with the models that they need."""

import functools
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from mdsum_spark.runtime import context
from mdsum_spark.runtime.parcels import with_parcels
from mdsum_udfs.models import model_name
from mdsum_udfs.models.bundle import bundle_of
from mdsum_udfs.models.hardware import GPU_VARIABLE, Hardware, choose_hardware
from mdsum_udfs.models.manifest import Kind
from mdsum_udfs.settings import Settings

BatchFunction = Callable[[Iterator[Any], Settings], Iterator[Any]]


def map_batches(
    frame: DataFrame,
    function: BatchFunction,
    schema: StructType | str,
    settings: Settings,
    *,
    models: Sequence[Kind] = (),
    arrow: bool = False,
) -> DataFrame:
    """Call `function(batches, settings)` on each partition: pandas frames in and out, or Arrow batches with `arrow`.

    The driver fetches each of `models` and ships it, and the settings that `function` gets point at the copy.
    Users' own functions travel likewise.
    """
    spark = frame.sparkSession
    settings = with_parcels(spark, settings)
    if models and settings.precision == "auto":
        chosen: Any = executors_hardware(spark, settings).precision
        settings = replace(settings, precision=chosen)
    handles = {kind: context.ship_folder(spark, folder) for kind, folder in fetch_models(settings, models).items()}

    def on_executor(batches: Iterable[Any]) -> Iterator[Any]:
        task = TaskContext.get()
        if task and (gpus := task.resources().get("gpu")):
            os.environ[GPU_VARIABLE] = gpus.addresses[0]
        folders: dict[str, Any] = {kind: context.shipped_folder(handle) for kind, handle in handles.items()}
        return function(iter(batches), replace(settings, **folders))

    return frame.mapInArrow(on_executor, schema) if arrow else frame.mapInPandas(on_executor, schema)


def executors_hardware(spark: SparkSession, settings: Settings) -> Hardware:
    """One executor chooses for all, or mixed hardware would give mixed results."""
    return _ask_an_executor(spark, Settings(device=settings.device, precision=settings.precision))


@functools.cache
def _ask_an_executor(spark: SparkSession, settings: Settings) -> Hardware:
    def answer(_: Iterator[pa.RecordBatch], settings: Settings) -> Iterator[pa.RecordBatch]:
        yield pa.RecordBatch.from_pylist([asdict(choose_hardware(settings))])

    if context.is_local(spark):
        return choose_hardware(settings)
    schema = "device string, precision string, threads long"
    return Hardware(*map_batches(spark.range(1, numPartitions=1), answer, schema, settings, arrow=True).collect()[0])


def fetch_models(settings: Settings, models: Iterable[Kind]) -> dict[str, Path]:
    """The driver's copy of each of `models` and of any salience model, by the option that names it."""
    folders: dict[str, Path] = {kind: bundle_of(kind, model_name(kind, settings)) for kind in models}
    if settings.salience_model:
        from mdsum_udfs.methods.coverage.salience.model import local_copy

        folders["salience_model"] = local_copy(settings.salience_model)
    return folders


def spread(frame: DataFrame, tasks_a_core: int = 2) -> DataFrame:
    """Deal rows evenly over all cores, before work that costs far more than moving them."""
    return frame.repartition(tasks_a_core * context.cores(frame.sparkSession))


def one_a_task(spark: SparkSession, tasks: Sequence[bytes]) -> DataFrame:
    """A row of `task` in each partition. What a function holds would go to every task, and be unpickled there."""
    frame = spark.createDataFrame(pd.DataFrame({"id": range(len(tasks)), "task": tasks}), "id long, task binary")
    if len(tasks) == 1:
        return frame.select("task").coalesce(1)
    return spark.range(len(tasks), numPartitions=len(tasks)).join(F.broadcast(frame), "id", "inner").select("task")
