"""What a run was made from: for its record, and to know whether unfinished work may be resumed."""

import hashlib
import os
import platform
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from importlib import metadata
from typing import Any

from pyspark.sql import SparkSession

from mdsum_spark import __version__
from mdsum_spark.runtime.user_files import modules_named_by
from mdsum_spark.runtime.workers import executors_hardware
from mdsum_udfs.core.storage import Location, is_remote
from mdsum_udfs.models import model_name, vector_stamp
from mdsum_udfs.models.bundle import bundle_of
from mdsum_udfs.models.manifest import Kind
from mdsum_udfs.models.runner import Runner
from mdsum_udfs.readers.source import Source
from mdsum_udfs.settings import Settings, options_of

_LIBRARIES = ("numpy", "scipy", "pandas", "pyarrow", "numba", "torch", "transformers", "onnxruntime")
# These say how the job runs, and change nothing in its result. The inputs count by the files that they name.
_OPERATIONAL = {"inputs", "output", "overwrite", "master", "conf", "jars", "format", "config"}


def fingerprint(arguments: Namespace, settings: Settings, sources: Sequence[Source]) -> str:
    """Equal for two runs only if the work of one can stand in the other."""
    given = sorted((name, value) for name, value in vars(arguments).items() if name not in _OPERATIONAL)
    options = [*given, *asdict(settings).items()]
    named = [Location.of(path) for path in _paths_among(options)]
    modules = (module for name in settings.user_functions for module in modules_named_by(str(name)))
    named += [Location.of(file) for module in modules for file in module.files]
    named += [source.partner for source in sources if source.partner]
    stamps = [(source.location.uri, source.name, source.size, source.modified) for source in sources]
    output = Location.of(arguments.output)
    stamps += [stamp for location in named for stamp in _stamps(location, output)]
    return hashlib.sha256(ascii((__version__, options, stamps)).encode()).hexdigest()


def versions(spark: SparkSession) -> dict[str, str]:
    installed = {name: found.version for name in _LIBRARIES for found in metadata.distributions(name=name)}
    return {"mdsum-spark": __version__, "python": platform.python_version(), "spark": spark.version} | installed


def models(spark: SparkSession, settings: Settings, kinds: Sequence[Kind]) -> dict[str, Any]:
    """Each model's name, with the device and precision that an executor runs it in."""

    def describe(kind: Kind) -> dict[str, str | None]:
        name = model_name(kind, settings)
        hardware = Runner(kind, bundle_of(kind, name), executors_hardware(spark, settings)).hardware
        stamp = {"stamp": vector_stamp(settings)} if kind == "encoder" else {}
        return {"name": name, "device": hardware.device, "precision": hardware.precision, **stamp}

    return {kind: describe(kind) for kind in kinds}


def _paths_among(options: Sequence[tuple[str, Any]]) -> Iterator[str]:
    """The values of options that are declared as paths, less those that name a model on a hub."""
    path_options = {name for name, option in options_of(Settings).items() if option.is_path}
    for name, value in options:
        if value and name in path_options:
            paths = value if isinstance(value, list | tuple) else [value]
            yield from (path for path in paths if is_remote(path) or os.path.exists(path.removeprefix("file://")))


def _stamps(location: Location, output: Location) -> list[tuple[str, str, int, int]]:
    entries = location.entries(recursive=True) if location.is_folder() else [location.info()]
    files = (info for info in entries if info.is_file and not output.holds(location.at(info.path)))
    return [(info.path, info.base_name, info.size, info.mtime_ns) for info in files]
