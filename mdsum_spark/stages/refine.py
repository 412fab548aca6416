"""Refinement: one pass gathers evidence, Spark counts it over the corpus, and a second pass applies the rules."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from mdsum_spark.runtime.workers import BatchFunction, map_batches
from mdsum_spark.stages import schemas
from mdsum_spark.stages.boilerplate import find_boilerplate, list_boilerplate
from mdsum_spark.stages.duplicates import with_copy_groups
from mdsum_spark.stages.store import Store
from mdsum_spark.stages.term_weights import term_weights
from mdsum_udfs.refinement import batches
from mdsum_udfs.refinement.boilerplate import Boilerplate
from mdsum_udfs.refinement.knowledge import Knowledge
from mdsum_udfs.refinement.lists import read_lists
from mdsum_udfs.settings import Settings
from mdsum_udfs.vectors.tfidf import TermWeights

# What the encoder costs a cluster, roughly. It sets how much work a run that dies can lose.
_SECONDS_A_CLUSTER = {"safe": 0.004, "paper": 0.05}


@dataclass(frozen=True)
class Refinement:
    """Every document read is in `refined` or in `removed`. The tables are described in docs/refinement.md."""

    refined: DataFrame
    removed: DataFrame
    cuts: DataFrame
    boilerplate: DataFrame
    duplicates: DataFrame
    described: DataFrame  # each story's row for the front page, if that was asked for

    @property
    def repeated(self) -> DataFrame:
        """One row for each group of copies, the most repeated first."""
        columns = "best_copy", "copies", "clusters", "splits", F.col("opening").alias("text")
        return self.duplicates.where("is_best").select(*columns).orderBy(F.desc("copies"), "best_copy")

    @property
    def shared_between_splits(self) -> DataFrame:
        return self.duplicates.where(F.size("splits") > 1)


def refine(
    clusters: DataFrame, settings: Settings | None = None, store: Store | None = None, *, describes: bool = False
) -> Refinement:
    """Remove duplicates and junk from a table of `schemas.CLUSTERS`, which is read three times."""
    settings, store = settings or Settings(), store or Store()
    lists = read_lists(settings)
    clusters = clusters.select(*schemas.CLUSTERS.names)
    is_safe = settings.rules == "safe"

    weights = term_weights(clusters, F.concat_ws(" ", "documents.text"), settings) if is_safe else TermWeights()
    gather = partial(batches.gather_evidence, weights=weights)
    evidence = map_batches(
        clusters.drop("summaries"), gather, from_arrow_schema(batches.EVIDENCE), settings, arrow=True
    )
    evidence = store.keep("evidence", evidence)
    with ThreadPoolExecutor(1) as pool:  # so that one is planned while the other runs
        listed = pool.submit(lambda: store.keep("duplicates", _list_duplicates(evidence, settings, store)))
        boilerplate = find_boilerplate(evidence, weights.total, lists.table) if is_safe else Boilerplate()
    duplicates, knowledge = listed.result(), Knowledge(boilerplate, lists.scraping_errors)

    judge = partial(batches.give_verdicts, weights=weights, knowledge=knowledge, describes=describes)
    verdicts = _verdicts(clusters, duplicates, judge, settings, store)
    removals, cuts = (verdicts.select("cluster_id", F.inline(name)) for name in ("removals", "cuts"))
    return Refinement(
        refined=verdicts.where(F.size("documents") > 0).select(*schemas.CLUSTERS.names),
        removed=removals.drop("template"),
        cuts=cuts.drop("key"),
        boilerplate=list_boilerplate(removals, cuts),
        duplicates=duplicates,
        described=verdicts.where(F.col("described").isNotNull()).select("described.*"),
    )


def _list_duplicates(evidence: DataFrame, settings: Settings, store: Store) -> DataFrame:
    """Each document that has a copy anywhere, with the facts of its group. The paper knows exact copies only."""
    texts = evidence.where(F.col("size") > 0).withColumn("key", F.xxhash64("cluster_id", "position", "text_hash"))
    if settings.rules == "safe":
        members = with_copy_groups(texts, settings, store, "duplicates")
    else:
        members = texts.withColumn("copy_group", F.col("text_hash"))
    rank = F.struct((-F.col("size")).alias("rank"), "doc_id", "key")
    groups = members.groupBy("copy_group").agg(
        F.min(rank).alias("best"),
        F.max(rank).alias("last"),
        F.count("*").alias("copies"),
        F.count_distinct("cluster_id").alias("clusters"),
        F.sort_array(F.collect_set("split")).alias("splits"),
    )
    is_best = F.col("key") == F.col("best.key")
    return members.join(groups.where(F.col("copies") > 1), "copy_group", "inner").select(
        *("cluster_id", "position", "doc_id", "split", "text_hash"),
        F.col("best.doc_id").alias("best_copy"),
        is_best.alias("is_best"),
        F.when(is_best, F.col("last.doc_id")).otherwise(F.col("best.doc_id")).alias("other_copy"),
        *("copies", "clusters", "splits", "opening"),
    )


def _verdicts(
    clusters: DataFrame, duplicates: DataFrame, judge: BatchFunction, settings: Settings, store: Store
) -> DataFrame:
    repeat = F.struct("text_hash", "clusters", "other_copy")
    repeats = duplicates.where(F.col("clusters") > 1).groupBy("cluster_id").agg(F.collect_list(repeat).alias("repeats"))
    schema = StructType([*clusters.schema.fields, *from_arrow_schema(batches.VERDICT).fields])

    def stage(part: DataFrame) -> DataFrame:
        joined = part.join(repeats, "cluster_id", "left")
        return map_batches(joined, judge, schema, settings, models=["encoder"] * settings.sbert_filter, arrow=True)

    if settings.sbert_filter:
        return store.keep_in_buckets("verdicts", clusters, stage, seconds_a_row=_SECONDS_A_CLUSTER[settings.rules])
    return store.keep("verdicts", stage(clusters))
