"""One run of one command: its Spark session, input, work folder and record. Every Spark command works through it."""

import contextlib
import json
import logging
import time
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import to_arrow_schema

from mdsum_spark.runs import provenance
from mdsum_spark.runs.claim import claimed
from mdsum_spark.runs.folder import FORMAT_VERSION, REPORT_FILE, encode_schema
from mdsum_spark.runs.inputs import corpus_paths, other_inputs
from mdsum_spark.runs.kept_tables import FolderStore
from mdsum_spark.runs.output import Output
from mdsum_spark.runs.progress import Progress
from mdsum_spark.runs.text_tables import write_text_table
from mdsum_spark.runtime import context
from mdsum_spark.runtime.session import session_for, size_of, size_shuffles
from mdsum_spark.runtime.workers import executors_hardware, fetch_models
from mdsum_udfs.core.storage import Location, is_remote
from mdsum_udfs.models.manifest import Kind
from mdsum_udfs.readers.files import find_sources
from mdsum_udfs.readers.first_look import check_sources
from mdsum_udfs.readers.run_folders import PRODUCT, SCHEMA_FILES
from mdsum_udfs.readers.source import Source
from mdsum_udfs.settings import Settings

_log = logging.getLogger(__name__)


class Job:
    def __init__(
        self, spark: SparkSession, arguments: Namespace, settings: Settings, sources: list[Source], output: Output
    ) -> None:
        self.spark, self.arguments, self.settings, self.sources = spark, arguments, settings, sources
        self._given_settings = settings
        self.output = output.folder
        self.work = output.work / "scratch"  # the command's own, kept for a run that resumes
        self.counts: dict[str, Any] = {}
        self.losses: list[str] = []  # inputs of which nothing could be read, each with its cause
        self.tables: dict[str, DataFrame] = {}  # as `publish` returned them
        self.models: dict[str, Any] = {}
        self._progress = Progress(lambda: context.task_progress(spark))
        self.stage = self._progress.stage
        self.store = FolderStore(output.work / "tables", self._progress)
        self._output = output
        self._table_files: dict[str, dict[str, Location | bytes]] = {}
        self._files: dict[str, Location | bytes] = {}

    def publish(self, name: str, frame: DataFrame, *, is_empty: bool = False) -> DataFrame:
        """Make `frame` a table of the output. Use the returned frame from here on: it is computed only once.

        A table that is known to be empty needs no Spark action.
        """
        schema = to_arrow_schema(frame.schema)
        frame = frame.limit(0) if is_empty else frame
        if is_empty and self.arguments.format == "parquet":
            file = pa.BufferOutputStream()
            pq.ParquetWriter(file, schema).close()
            self._table_files[name], self.tables[name] = {"part-00000.parquet": file.getvalue().to_pybytes()}, frame
            return frame
        frame = self.store.in_few_files(f"published-{name}", frame)
        folders, table_format = self.store.folders_of(frame), self.arguments.format
        if table_format != "parquet":
            folders = [self.store.folder / f"{name}.{table_format}"]
            write_text_table(frame, folders[0], table_format)
        parts = (part for folder in folders for part in folder.data_files())
        files: dict[str, Location | bytes] = {
            f"part-{number:05}.{table_format}": part for number, part in enumerate(parts)
        }
        if table_format != "parquet":
            files[SCHEMA_FILES[FORMAT_VERSION]] = encode_schema(schema)
        self._table_files[name], self.tables[name] = files, frame
        return frame

    def write_bytes(self, name: str, data: bytes) -> None:
        """Add a file to the output. Like a table, it appears when the job has succeeded."""
        self._files[name] = data

    def write_json(self, name: str, content: Any) -> None:
        self.write_bytes(name, json.dumps(content, indent=2, ensure_ascii=False).encode())

    def write_folder(self, folder: Path) -> None:
        """Add every file of a local folder to the output."""
        for file in filter(Path.is_file, folder.rglob("*")):
            self.write_bytes(file.relative_to(folder).as_posix(), file.read_bytes())

    def _settle_precision(self) -> None:
        """A run that resumes on other hardware goes on as it began."""
        record = self.work / "precision"
        if not record.exists():
            record.write_bytes(executors_hardware(self.spark, self.settings).precision.encode())
        chosen: Any = record.read_bytes().decode()
        self.settings = replace(self.settings, precision=chosen)

    def _finish(self, started: float) -> None:
        record = {
            "product": PRODUCT,
            "format_version": FORMAT_VERSION,
            "job": self.arguments.command,
            "inputs": self.arguments.inputs,
            "input_locations": [str(Location.of(path)) for path in self.arguments.inputs],
            "format": self.arguments.format,
            "tables": sorted(self._table_files),
            "started": datetime.fromtimestamp(started, UTC).isoformat(timespec="seconds"),
            "seconds": round(time.time() - started, 3),
            "timings": self._progress.timings,
            "counts": self.counts,
            "losses": self.losses,
            "settings": asdict(self._given_settings),
            "models": self.models,
            "versions": provenance.versions(self.spark),
        }
        tables = {f"{table}/{name}": part for table, files in self._table_files.items() for name, part in files.items()}
        self._output.commit(tables | self._files, record, later=[REPORT_FILE])


@contextlib.contextmanager
def running_job(
    arguments: Namespace,
    settings: Settings,
    *,
    models: Sequence[Kind] = (),
    reads_corpus: bool = True,
    is_slow: bool = False,
) -> Iterator[Job]:
    """Check everything that can be checked, start Spark, and commit the output if the block succeeds.

    `models` are fetched now, so that a wrong name fails before hours of work. With `reads_corpus` off, the command
    reads `arguments.inputs` in its own way. A command that `is_slow` takes seconds a story, whatever the input's size.
    """
    started = time.time()
    with contextlib.ExitStack() as stack:
        spark = None
        if any(map(is_remote, [*arguments.inputs, arguments.output])):
            # The credentials for remote paths are in Spark's configuration.
            spark = stack.enter_context(session_for(arguments, settings, "long"))
        output = Output(Location.of(arguments.output))
        sources = find_sources(corpus_paths(arguments.inputs) if reads_corpus else arguments.inputs, output.folder)
        output.check(other_inputs(arguments, sources), arguments.overwrite)
        column_uses = check_sources(sources, settings) if reads_corpus else []
        fetch_models(settings, models)
        stack.enter_context(claimed(output.folder))
        output.check([], arguments.overwrite)  # another run may have finished meanwhile
        if output.begin(provenance.fingerprint(arguments, settings, sources)):
            _log.warning(f"resuming the unfinished run in {output.folder}")
        input_bytes = sum(source.size for source in sources)
        size = size_of(input_bytes, is_slow or "order_model" in models or bool(settings.user_functions))
        spark = spark or stack.enter_context(session_for(arguments, settings, size))
        size_shuffles(spark, input_bytes)
        # Only now, so that a mistake found above is the one line that the user sees.
        for use in column_uses:
            _log.info(f"columns of {use}")
        job = Job(spark, arguments, settings, sources, output)
        if models:
            job._settle_precision()
        yield job
        job.models = provenance.models(spark, job.settings, models)
        job._finish(started)
