"""What a run was made from: for its record, and to know whether unfinished work may be resumed."""

import hashlib
import os
import platform
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from importlib import metadata
from typing import Any

import pandas as pd
from pyspark.sql import SparkSession

from mdsum_spark import __version__
from mdsum_spark.runtime.workers import map_batches
from mdsum_udfs.core.storage import Location
from mdsum_udfs.models import model_name
from mdsum_udfs.models.manifest import Kind
from mdsum_udfs.models.runner import load_runner
from mdsum_udfs.readers.source import Source
from mdsum_udfs.settings import Settings

_LIBRARIES = ("numpy", "scipy", "pandas", "pyarrow", "numba", "torch", "transformers", "onnxruntime")
# These say how the job runs, and change nothing in its result.
_OPERATIONAL = {"output", "overwrite", "master", "conf", "jars", "format", "config"}


def fingerprint(arguments: Namespace, settings: Settings, sources: Sequence[Source]) -> str:
    options = {name: value for name, value in vars(arguments).items() if name not in _OPERATIONAL} | asdict(settings)
    del options["inputs"]
    values = [item for value in options.values() for item in (value if isinstance(value, list | tuple) else [value])]
    # Any option may name a file or folder: a model, a list, a table of answers.
    named = [Location.of(value) for value in values if isinstance(value, str) and _is_path(value)]
    named += [source.partner for source in sources if source.partner]
    stamps = [(source.location.uri, source.name, source.size, source.modified) for source in sources]
    output = Location.of(arguments.output)
    stamps += [stamp for location in named for stamp in _stamps(location, output)]
    return hashlib.sha256(ascii((__version__, sorted(options.items()), stamps)).encode()).hexdigest()


def versions(spark: SparkSession) -> dict[str, str]:
    installed = {name: found.version for name in _LIBRARIES for found in metadata.distributions(name=name)}
    return {"mdsum-spark": __version__, "python": platform.python_version(), "spark": spark.version} | installed


def models(spark: SparkSession, settings: Settings, kinds: Sequence[Kind]) -> dict[str, Any]:
    """Each model's name, with the device and precision that an executor runs it in."""

    def describe(_: Iterator[pd.DataFrame], settings: Settings) -> Iterator[pd.DataFrame]:
        hardware = [load_runner(kind, model_name(kind, settings), settings).hardware for kind in kinds]
        yield pd.DataFrame([(choice.device, choice.precision) for choice in hardware], columns=["device", "precision"])

    if not kinds:
        return {}
    one_task = spark.range(1, numPartitions=1)
    rows = map_batches(one_task, describe, "device string, precision string", settings, models=kinds).collect()
    return {kind: {"name": model_name(kind, settings)} | row.asDict() for kind, row in zip(kinds, rows, strict=True)}


def _is_path(value: str) -> bool:
    return value.startswith(("s3a://", "s3://", "hdfs://")) or os.path.exists(value.removeprefix("file://"))


def _stamps(location: Location, output: Location) -> list[tuple[str, str, int, int]]:
    entries = location.entries(recursive=True) if location.is_folder() else [location.info()]
    files = (info for info in entries if info.is_file and not output.holds(location.at(info.path)))
    return [(info.path, info.base_name, info.size, info.mtime_ns) for info in files]
