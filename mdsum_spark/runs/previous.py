"""The run that `--previous` names, as tables. It is only ever read."""

from argparse import Namespace
from dataclasses import asdict

import msgspec
import pyarrow.parquet as pq
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from mdsum_spark.runs.folder import RunFolder
from mdsum_spark.runs.job import Job
from mdsum_spark.runs.kept_tables import read_parquet
from mdsum_spark.stages.continuation import SEEN, Earlier
from mdsum_spark.stages.group import MEANINGS
from mdsum_spark.stages.schemas import CLUSTERS, DOCUMENT
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location, is_remote
from mdsum_udfs.models import vector_stamp

# An unchanged story keeps its summary unless one of these has changed.
_DECISIVE = (
    *("preset", "method", "words", "sentences", "characters", "query", "order", "order_model", "language", "filters"),
    *("rules", "rule", "min_documents"),
)
# An earlier run with more articles than this is too much for the lean session of a small input.
_MANY_ARTICLES = 5000


def check_previous(arguments: Namespace) -> bool:
    """Refuse a wrong `--previous` before Spark starts, and say whether it is large."""
    # The credentials for a remote one are in Spark's configuration.
    if arguments.previous is None or is_remote(arguments.previous):
        return arguments.previous is not None
    run = _open(arguments)
    # Unfinished work is resumed only with the same arguments, so not if another run has taken this one's place.
    arguments.previous_record = run.record["started"], run.record["seconds"]
    return bool(run.record["counts"].get("documents", 0) > _MANY_ARTICLES)


class Previous:
    def __init__(self, job: Job) -> None:
        self.run, self._job = _open(job.arguments), job

    def table(self, name: str, schema: StructType) -> DataFrame:
        """With nulls in the columns that the run lacks, and empty if it lacks the table."""
        if not self.run.has(name):
            return self._job.spark.range(0).select(
                *(F.lit(None).cast(each.dataType).alias(each.name) for each in schema)
            )
        folder = self.run.folder / name if self.run.record["format"] == "parquet" else self._as_parquet(name)
        return read_parquet(self._job.spark, schema, folder)

    def earlier(self) -> Earlier:
        clusters = self.table("clusters", CLUSTERS).withColumn("is_cut", F.lit(False))
        if self.run.has("refined") and not self.run.has("seen"):
            # A first run keeps the clusters that its input gave only as refinement left them.
            given = self._rejoined().join(clusters, "cluster_id", "left_anti")
            clusters = clusters.unionByName(given.withColumn("is_cut", F.lit(True)))
        seen = self.table("seen", SEEN) if self.run.has("seen") else None
        meanings = self.table("meanings", MEANINGS)
        return Earlier(clusters, seen, meanings if self._has_same_vectors else meanings.limit(0))

    @property
    def has_same_results(self) -> bool:
        """Whether it refined and summarized as this job would."""
        return self.run.has("refined") and self.run.has("summaries") and self._agrees_on(*_DECISIVE)

    @property
    def _has_same_vectors(self) -> bool:
        settings, stamp = self._job.settings, self.run.record["models"].get("encoder", {}).get("stamp")
        return self._agrees_on("encoder") and (not settings.sbert_grouping or stamp == vector_stamp(settings))

    def _agrees_on(self, *options: str) -> bool:
        then, now = self.run.record["settings"], asdict(self._job.settings)
        plain = msgspec.json.decode(msgspec.json.encode([now[name] for name in options], enc_hook=repr))
        return all((then.get(name) or None) == (value or None) for name, value in zip(options, plain, strict=True))

    def _rejoined(self) -> DataFrame:
        known = StructType([CLUSTERS["cluster_id"], DOCUMENT["doc_id"], DOCUMENT["text"]])
        fields = (
            each.name if each.name in known.names else F.lit(None).cast(each.dataType).alias(each.name)
            for each in DOCUMENT
        )
        gone = F.sort_array(F.collect_list(F.struct(*fields)))
        removed = self.table("removed", known).groupBy("cluster_id").agg(gone.alias("gone"))
        joined = self.table("refined", CLUSTERS).join(removed, "cluster_id", "outer")
        documents = F.flatten(F.array_compact(F.array("documents", "gone")))
        references = F.coalesce("summaries", F.array().cast("array<string>"))
        return joined.withColumns({"documents": documents, "summaries": references}).select(CLUSTERS.names)

    def _as_parquet(self, name: str) -> Location:
        """A table of JSON Lines or CSV, streamed into the job's own folder."""
        folder = self._job.work / "previous" / name
        done = folder / "_SUCCESS"
        if not done.exists():
            with (folder / "part.parquet").created() as file, pq.ParquetWriter(file, self.run.schema(name)) as writer:
                for batch in self.run.batches(name):
                    writer.write_batch(batch)
            done.write_bytes(b"")
        return folder


def _open(arguments: Namespace) -> RunFolder:
    run, output = RunFolder(arguments.previous), Location.of(arguments.output)
    if run.folder.holds(output) or output.holds(run.folder):
        raise UsageError(f"the earlier run {run.folder} is never changed: give -o a folder beside it")
    if run.stories is None:
        raise UsageError(f"--previous {run.folder} is a run with no stories in it")
    return run
