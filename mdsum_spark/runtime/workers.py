"""Runs plain batch functions on executors, with the models that they need."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyspark import TaskContext
from pyspark.sql import DataFrame
from pyspark.sql.types import StructType

from mdsum_spark.runtime import context
from mdsum_spark.runtime.parcels import with_parcels
from mdsum_udfs.models import model_name
from mdsum_udfs.models.bundle import bundle_of
from mdsum_udfs.models.hardware import GPU_VARIABLE
from mdsum_udfs.models.manifest import Kind
from mdsum_udfs.settings import Settings

BatchFunction = Callable[[Iterator[Any], Settings], Iterator[Any]]


def map_batches(
    frame: DataFrame,
    function: BatchFunction,
    schema: StructType | str,
    settings: Settings,
    *,
    models: Iterable[Kind] = (),
    arrow: bool = False,
) -> DataFrame:
    """Call `function(batches, settings)` on each partition: pandas frames in and out, or Arrow batches with `arrow`.

    The driver fetches each of `models` and ships it, and the settings that `function` gets point at the copy.
    Users' own functions travel likewise.
    """
    spark = frame.sparkSession
    settings = with_parcels(spark, settings)
    handles = {kind: context.ship_folder(spark, folder) for kind, folder in fetch_models(settings, models).items()}

    def on_executor(batches: Iterable[Any]) -> Iterator[Any]:
        task = TaskContext.get()
        if task and (gpus := task.resources().get("gpu")):
            os.environ[GPU_VARIABLE] = gpus.addresses[0]
        folders: dict[str, Any] = {kind: context.shipped_folder(handle) for kind, handle in handles.items()}
        return function(iter(batches), replace(settings, **folders))

    return frame.mapInArrow(on_executor, schema) if arrow else frame.mapInPandas(on_executor, schema)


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
