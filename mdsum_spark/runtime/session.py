"""Starts Spark with defaults that suit text and models. Whatever the user configured wins."""

import contextlib
import os
import shutil
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal

import psutil
import pyspark
from pyspark.sql import SparkSession

from mdsum_spark.runtime import context, graphframes
from mdsum_spark.runtime.class_archive import class_archive_options
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import use_hadoop_options
from mdsum_udfs.settings import Settings

_PARTITIONS = "spark.sql.shuffle.partitions"
_SIZES_SHUFFLES = "spark.mdsum.sizesShuffles"
# Input may be compressed, and grouping shuffles more than it reads. Spark joins partitions that turn out small.
_INPUT_BYTES_A_PARTITION = 8 << 20
_MOST_PARTITIONS = 20_000
_DEFAULTS = {
    "spark.log.level": "ERROR",
    "spark.ui.showConsoleProgress": "false",
    # A row is a whole story, so Spark's batch sizes, made for narrow rows, would fill the memory.
    "spark.sql.execution.arrow.maxRecordsPerBatch": "1024",
    "spark.sql.execution.arrow.maxBytesPerBatch": "32m",
    "spark.sql.parquet.columnarReaderBatchSize": "512",
    "spark.hadoop.parquet.block.size": str(16 << 20),
    "spark.sql.files.maxPartitionBytes": "32m",
    "spark.sql.execution.arrow.pyspark.enabled": "true",
    "spark.sql.session.timeZone": "UTC",
    # It tells the JVM where each column was made, which triples the calls that build a plan.
    "spark.python.sql.dataFrameDebugging.enabled": "false",
}
_LOCAL_DEFAULTS = {
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.host": "127.0.0.1",
    "spark.ui.enabled": "false",
    # A kept table has its own marker, and Hadoop starts a process for each local file that it makes.
    "spark.hadoop.mapreduce.fileoutputcommitter.marksuccessfuljobs": "false",
    # Each batch of texts is small, and the tokenizer's own threads would fight the other tasks.
    "spark.executorEnv.TOKENIZERS_PARALLELISM": "false",
    "spark.executorEnv.OPENBLAS_NUM_THREADS": "1",
}
# For some hundred stories, planning anew and compiling take longer than the work.
_SMALL_DEFAULTS = {
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
}
_TASK_ATTEMPTS = 3

# A brief run is too short to repay the JVM's optimizing compiler, and a tiny one a second worker's imports.
Size = Literal["tiny", "small", "brief", "long"]
_MOST_BYTES: dict[Size, int] = {"tiny": 512 << 10, "small": 8 << 20, "brief": 128 << 20}


def is_submitted() -> bool:
    return "PYSPARK_GATEWAY_PORT" in os.environ


def size_of(input_bytes: int, is_slow: bool) -> Size:
    """Work that `is_slow` takes seconds a story, so no input is small to it."""
    size: Size = next((size for size, most in _MOST_BYTES.items() if input_bytes < most), "long")
    return "brief" if is_slow and size != "long" else size


def start_spark(
    master: str | None = None, options: Mapping[str, str] | None = None, *, size: Size = "long", log: Path | None = None
) -> SparkSession:
    """The active session, or a new one."""
    spark = SparkSession.getActiveSession() or _new_session(master, dict(options or {}), size, log)
    use_hadoop_options(context.hadoop_options(spark))
    return spark


def size_shuffles(spark: SparkSession, input_bytes: int) -> None:
    """Only in a session that mdsum started, and where the user has not chosen."""
    if spark.conf.get(_SIZES_SHUFFLES, None) == "True":
        by_size = min(input_bytes // _INPUT_BYTES_A_PARTITION, _MOST_PARTITIONS)
        spark.conf.set(_PARTITIONS, max(by_size, 4 * context.cores(spark)))


@contextlib.contextmanager
def session_for(arguments: Namespace, settings: Settings, size: Size) -> Iterator[SparkSession]:
    """The session of one command. One that was already running is used as it is, and left running."""
    if SparkSession.getActiveSession():
        yield start_spark()
        return
    options = dict(arguments.conf)
    if arguments.jars:
        options["spark.jars"] = arguments.jars
    elif settings.components == "graphframes" and not is_submitted():
        packages = (options.get("spark.jars.packages"), graphframes.packages(pyspark.__version__))
        options["spark.jars.packages"] = ",".join(filter(None, packages))
    descriptor, log = tempfile.mkstemp(prefix="mdsum-spark-", suffix=".log")
    os.close(descriptor)
    keeps_log = False
    try:
        with start_spark(arguments.master, options, size=size, log=Path(log)) as spark:
            yield spark
    except Exception as error:
        keeps_log = not isinstance(error, UsageError) and not is_submitted()
        if keeps_log:
            error.add_note(f"Spark's log is {log}")
        raise
    finally:
        if not keeps_log:
            os.remove(log)


def _new_session(master: str | None, options: dict[str, str], size: Size, log: Path | None) -> SparkSession:
    if master:
        options["spark.master"] = master
    if is_submitted():
        conf = context.launch_jvm({})
    else:
        with _errors_to(log):
            # These go on a command line, which other users can read. Hadoop's may be keys, and can wait.
            early = {key: value for key, value in options.items() if not key.startswith("spark.hadoop.")}
            conf = context.launch_jvm(_jvm_options(size) | early)
    conf.setAll(list(options.items()))
    defaults = dict(_DEFAULTS)
    master = conf.get("spark.master") or "local[*]"
    if context.is_local_master(master):
        threads = master.removeprefix("local").strip("[]") or "1"
        if size == "tiny" and threads == "*":
            threads = "1"
        # Plain local mode gives up at the first lost Python worker.
        conf.setMaster(master if "," in threads else f"local[{threads},{_TASK_ATTEMPTS}]")
        defaults |= _LOCAL_DEFAULTS
        if size in ("tiny", "small"):
            defaults |= _SMALL_DEFAULTS | {_PARTITIONS: threads if threads.isdigit() else str(os.cpu_count() or 1)}
        if os.environ.setdefault("PYSPARK_PYTHON", sys.executable) == sys.executable and not is_submitted():
            defaults["spark.python.daemon.module"] = "mdsum_spark.runtime.daemon"
    for key, value in defaults.items():
        conf.setIfMissing(key, value)
    conf.set(_SIZES_SHUFFLES, str(not conf.contains(_PARTITIONS)))
    spark = context.start_session(conf)
    size_shuffles(spark, 0)
    return spark


def _jvm_options(size: Size) -> dict[str, str]:
    gigabytes = min(max(psutil.virtual_memory().total // 4 >> 30, 1), 32)
    flags = ["-XX:+UseParallelGC", *class_archive_options(_java())]
    if size != "long":
        flags.append("-XX:TieredStopAtLevel=1")
    return {
        "spark.app.name": "mdsum",
        "spark.driver.memory": f"{gigabytes}g",
        "spark.driver.defaultJavaOptions": " ".join(flags),
    }


def _java() -> str:
    home = os.environ.get("JAVA_HOME")
    if not (java := shutil.which("java", path=f"{home}/bin" if home else None)):
        raise UsageError(
            "Spark needs Java 17 or 21: install it (apt install openjdk-17-jre-headless, or brew install openjdk@17), "
            "or point JAVA_HOME at it"
        )
    return java


@contextlib.contextmanager
def _errors_to(log: Path | None) -> Iterator[None]:
    """A process started inside this block writes its standard error to `log` for life."""
    if log is None:
        yield
        return
    original = os.dup(2)
    try:
        with log.open("ab") as file:
            os.dup2(file.fileno(), 2)
        yield
    finally:
        os.dup2(original, 2)
        os.close(original)
