"""Everything that needs a SparkContext, with what stands in for it under Spark Connect."""

import atexit
import contextlib
import functools
import re
import shutil
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyspark import SparkConf, SparkContext, SparkFiles
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from mdsum_spark.runtime.hadoop import SparkHadoop
from mdsum_udfs.core.stores import HadoopOptions

_SHIPPED = "shipped:"
# A process has one JVM, which outlives its sessions.
_gateways: list[Any] = []


def _context(spark: SparkSession) -> SparkContext | None:
    return None if ".connect." in type(spark).__module__ else spark.sparkContext


def is_local_master(master: str) -> bool:
    return re.fullmatch(r"local(\[.*\])?", master) is not None


def is_local(spark: SparkSession) -> bool:
    context = _context(spark)
    return context is not None and is_local_master(str(context.master))


def launch_jvm(options: dict[str, str]) -> SparkConf:
    """Start the JVM, or join the one that spark-submit started, and return the configuration that it holds."""
    if not _gateways:
        _gateways.append(launch_gateway(SparkConf(loadDefaults=False).setAll(list(options.items()))))
    held = _gateways[0].jvm.org.apache.spark.SparkConf(True).getAll()
    return SparkConf(loadDefaults=False).setAll([(pair.productElement(0), pair.productElement(1)) for pair in held])


def start_session(conf: SparkConf) -> SparkSession:
    """In the JVM of `launch_jvm`."""
    SparkContext(conf=conf, gateway=_gateways[0])
    return SparkSession.builder.getOrCreate()


def cores(spark: SparkSession) -> int:
    """How many tasks can run at once, as far as is known now."""
    context = _context(spark)
    return context.defaultParallelism if context else int(spark.conf.get("spark.default.parallelism", "16") or 16)


def hadoop_options(spark: SparkSession) -> HadoopOptions:
    """The options with which Spark reaches remote stores. Spark Connect shows a client none."""
    return SparkHadoop(spark) if _context(spark) else HadoopOptions()


def task_progress(spark: SparkSession) -> tuple[int, int]:
    """Finished and total tasks of the stages that are running."""
    context = _context(spark)
    if context is None:
        return 0, 0
    tracker = context.statusTracker()
    stages = [stage for stage in map(tracker.getStageInfo, tracker.getActiveStageIds()) if stage]
    return sum(stage.numCompletedTasks for stage in stages), sum(stage.numTasks for stage in stages)


@contextlib.contextmanager
def checkpoints_in(spark: SparkSession, uri: str | None) -> Iterator[bool]:
    """Give the session a checkpoint folder for a while, unless it has one. Yields whether there is one."""
    context: Any = _context(spark)
    has_one = bool((context and context.getCheckpointDir()) or spark.conf.get("spark.checkpoint.dir", None))
    if has_one or context is None or uri is None:
        yield has_one
        return
    context.setCheckpointDir(uri)
    try:
        yield True
    finally:
        context.setCheckpointDir(None)


@functools.cache
def ship_folder(spark: SparkSession, folder: Path) -> str:
    """Send a folder to the executors, once. There, `shipped_folder` turns the result into a path."""
    if is_local(spark):
        return str(folder)
    archive = f"{outbox()}/{folder.name}.tar"
    with tarfile.open(archive, "w") as tar:
        for entry in folder.iterdir():  # Hadoop refuses an entry for the folder itself
            tar.add(entry, entry.name)
    if context := _context(spark):
        context.addArchive(archive)
    else:
        spark.addArtifacts(archive, archive=True)
    return _SHIPPED + Path(archive).name


def shipped_folder(handle: str) -> str:
    return SparkFiles.get(handle.removeprefix(_SHIPPED)) if handle.startswith(_SHIPPED) else handle


@functools.cache
def outbox() -> Path:
    """A folder that lives as long as the driver, which serves its files to executors that join late."""
    folder = tempfile.mkdtemp(prefix="mdsum-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
