"""Summarizes each cluster in one Arrow UDF."""

from collections.abc import Iterator

import msgspec
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import to_arrow_schema

from mdsum_spark.runtime import context
from mdsum_spark.runtime.parcels import with_parcels
from mdsum_spark.runtime.workers import map_batches
from mdsum_spark.stages.schemas import SUMMARIES
from mdsum_spark.stages.store import Store
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.core.user_code import RULE_FAILED, is_user_code
from mdsum_udfs.methods.summarizer import models_needed, summarize_clusters
from mdsum_udfs.models import model_name
from mdsum_udfs.models.bundle import bundle_of
from mdsum_udfs.models.manifest import read_manifest
from mdsum_udfs.settings import Settings

# Rough costs, which size the buckets that a run resumes from: a story's sentences, and a chain's pairs.
_SECONDS_A_STORY = 0.008
_TOKENS_A_CLUSTER = {"encoder": 2500, "order_model": 2200}
_SHARE_EMBEDDED_LAZILY = 0.1
_OPERATIONS_A_SECOND = 1.5e11
# Nothing tells what a user's method costs. It is taken for a large model, which gives a core one batch in a bucket,
# but for at most an hour in all, since every bucket costs a quick method a Spark job.
_USER_METHOD_SECONDS_A_STORY = 4
_USER_METHOD_SECONDS = 3600


def summarize(clusters: DataFrame, settings: Settings, store: Store | None = None) -> DataFrame:
    """A row of `schemas.SUMMARIES` for each row of `schemas.CLUSTERS`."""
    store = store or Store()
    models = models_needed(settings)
    settings = with_parcels(clusters.sparkSession, settings)  # once, so that an edit does not reach later buckets

    def stage(frame: DataFrame) -> DataFrame:
        return map_batches(frame, _summarize_batches, SUMMARIES, settings, models=models, arrow=True)

    if is_user_code(settings.method) and store.folder:
        stories_a_core = max(1, clusters.count() / context.cores(clusters.sparkSession))
        seconds = min(_USER_METHOD_SECONDS_A_STORY, _USER_METHOD_SECONDS / stories_a_core)
        return store.keep_in_buckets("summaries", clusters, stage, seconds_a_row=seconds)
    manifests = {kind: read_manifest(bundle_of(kind, model_name(kind, settings))) for kind in models}
    is_lazy = settings.shortcuts and settings.clustering == "hierarchical"
    shares = {"encoder": _SHARE_EMBEDDED_LAZILY if is_lazy else 1, "order_model": 1}
    operations = sum(
        shares[kind] * _TOKENS_A_CLUSTER[kind] * manifest.operations_a_token for kind, manifest in manifests.items()
    )
    seconds = _SECONDS_A_STORY + operations / _OPERATIONS_A_SECOND
    return store.keep_in_buckets("summaries", clusters, stage, seconds_a_row=seconds)


def with_removed(summaries: DataFrame, clusters: DataFrame, removed: DataFrame | None = None) -> DataFrame:
    """Add a row for each of `clusters` that refinement dropped. Those on which a rule failed are in `removed`."""
    dropped = clusters.join(summaries.select("cluster_id"), "cluster_id", "left_anti")
    if removed is None:
        dropped = dropped.withColumn("failure", F.lit(None).cast("string"))
    else:
        failures = removed.where(F.col("reason") == RULE_FAILED).groupBy("cluster_id")
        dropped = dropped.join(failures.agg(F.min("note").alias("failure")), "cluster_id", "left")
    rows = dropped.select(
        "cluster_id",
        F.when(F.col("failure").isNull(), "removed").otherwise("failed").alias("status"),
        F.lit("").alias("summary"),
        *(F.array().cast(SUMMARIES[name].dataType).alias(name) for name in ("sentences", "left_out")),
        F.coalesce("failure", F.lit("refinement left too few documents")).alias("note"),
        F.col("summaries").alias("references"),
        "language",
    )
    return summaries.unionByName(rows, allowMissingColumns=True)


def _summarize_batches(batches: Iterator[pa.RecordBatch], settings: Settings) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        clusters = [Cluster.from_row(row) for row in batch.to_pylist()]
        rows = [
            msgspec.to_builtins(summary)
            | {"references": list(cluster.references), "language": cluster.language or settings.language}
            for cluster, summary in zip(clusters, summarize_clusters(clusters, settings), strict=True)
        ]
        yield pa.RecordBatch.from_pylist(rows, to_arrow_schema(SUMMARIES))
