"""Puts loose articles into stories."""

from functools import partial

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from mdsum_spark.runtime.workers import map_batches
from mdsum_spark.stages.duplicates import find_duplicates
from mdsum_spark.stages.schemas import DOCUMENT
from mdsum_spark.stages.store import Store
from mdsum_spark.stages.story_blocks import story_blocks
from mdsum_spark.stages.term_weights import term_weights
from mdsum_udfs.grouping.linkage import label_blocks
from mdsum_udfs.grouping.profiles import describe
from mdsum_udfs.models.manifest import Kind
from mdsum_udfs.settings import Settings
from mdsum_udfs.vectors.tfidf import TermWeights

# Up to this many different articles are one block: comparing them all takes less time than finding neighbours.
ONE_BLOCK = 3000
_PROFILE = "node long, day int, terms binary, keys array<long>, strengths array<float>, meaning binary"
_HOST = r"(?i)^(?:[a-z]+://)?(?:[^/@]*@)?(?:www\.|m\.|amp\.)?([^/:?#]+)"


def grouping_models(settings: Settings) -> list[Kind]:
    return ["encoder"] if settings.sbert_grouping else []


def group(
    articles: DataFrame, settings: Settings, store: Store | None = None, *, one_block: int = ONE_BLOCK
) -> DataFrame:
    """ARTICLES in and CLUSTERS out, with each article in exactly one story and its `outlets` counted."""
    store = store or Store()
    members = store.keep("group-members", _members(articles, settings, store))
    leaders = members.where(F.col("node") == F.xxhash64("doc_id")).select("doc_id", "node", "day")
    texts = articles.join(leaders, "doc_id", "inner").select(
        "node", "day", F.concat_ws("\n", "title", "text").alias("text"), "language"
    )
    weights = term_weights(texts, "text", settings)
    profiles = _profiles(texts, weights, settings, store)
    if weights.total <= one_block:
        blocked = profiles.withColumns({"block": F.lit(0), "path": F.col("node")})
    else:
        blocked = profiles.join(story_blocks(profiles, settings, store), "node", "inner")
    in_order = blocked.drop("keys", "strengths").repartition("block").sortWithinPartitions("block", "path").drop("path")
    labels = map_batches(in_order, label_blocks, "node long, story long", settings, arrow=True)
    placed = _place(members.join(labels, "node", "inner"), settings)
    return store.keep("stories", _assemble(articles.drop("outlets").join(placed, "doc_id", "inner")))


def _members(articles: DataFrame, settings: Settings, store: Store) -> DataFrame:
    """The copies of a text that bear one day's date are one `node`, named after the copy that stands for them."""
    day = F.unix_date(F.try_to_timestamp(F.substring("date", 1, 10)).cast("date"))
    facts = articles.select(
        "doc_id", "date", day.alias("day"), _outlet().alias("outlet"), F.col("outlets").alias("given")
    )
    copies = facts.join(find_duplicates(articles, settings, store, name="group-copies"), "doc_id", "inner")
    copies = store.keep("group-copies-found", copies.withColumn("edition", F.xxhash64("best_copy", "day")))
    leader = F.min(F.struct(F.col("doc_id") != F.col("best_copy"), "doc_id"))["doc_id"]
    nodes = copies.groupBy("edition").agg(F.xxhash64(leader).alias("node"))
    outlets = copies.groupBy("best_copy").agg(
        F.greatest(F.count_distinct("outlet"), F.max("given")).cast("int").alias("outlets")
    )
    joined = copies.join(nodes, "edition", "inner").join(outlets, "best_copy", "inner")
    return joined.select("doc_id", "date", "day", "node", "outlets")


def _outlet() -> Column:
    """An article that names neither a source nor a URL counts as an outlet of its own."""
    names = (F.lower(F.trim("source")), F.lower(F.regexp_extract("url", _HOST, 1)))
    return F.coalesce(*(F.when(name != "", name) for name in names), F.concat(F.lit("\0"), "doc_id"))


def _profiles(texts: DataFrame, weights: TermWeights, settings: Settings, store: Store) -> DataFrame:
    def stage(part: DataFrame) -> DataFrame:
        function = partial(describe, weights=weights)
        return map_batches(part, function, _PROFILE, settings, models=grouping_models(settings), arrow=True)

    if settings.sbert_grouping:
        return store.keep_in_buckets("group-profiles", texts, stage, key="node", seconds_a_row=0.03)
    return store.keep("group-profiles", stage(texts))


def _place(labelled: DataFrame, settings: Settings) -> DataFrame:
    """Name each story after its earliest article, so that its id stays when later ones arrive."""
    by_date = Window.partitionBy("story").orderBy(F.asc_nulls_last("date"), "doc_id")
    ranked = labelled.withColumn("rank", F.row_number().over(by_date) - 1)
    starts_part = F.when(F.col("rank") % settings.story_articles == 0, F.col("doc_id"))
    earliest = F.last(starts_part, ignorenulls=True).over(by_date.rowsBetween(Window.unboundedPreceding, 0))
    cluster_id = F.concat(F.lit("story-"), F.substring(F.sha2(earliest, 256), 1, 16))
    return ranked.select("doc_id", "outlets", "rank", cluster_id.alias("cluster_id"))


def _assemble(placed: DataFrame) -> DataFrame:
    ranked = F.collect_list(F.struct("rank", F.struct(*DOCUMENT.names).alias("document")))
    has_one_language = F.min("language") == F.max("language")
    return placed.groupBy("cluster_id").agg(
        F.sort_array(ranked)["document"].alias("documents"),
        F.array().cast("array<string>").alias("summaries"),
        F.lit(None).cast("string").alias("query"),
        F.when(has_one_language, F.min("language")).alias("language"),
        F.lit(None).cast("string").alias("split"),
    )
