"""Puts loose articles into stories."""

from dataclasses import dataclass
from functools import partial

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import LongType, StringType, StructType

from mdsum_spark.runtime.workers import map_batches
from mdsum_spark.stages.duplicates import find_duplicates
from mdsum_spark.stages.read import main_language
from mdsum_spark.stages.schemas import CLUSTERS, DOCUMENT, struct
from mdsum_spark.stages.store import Store
from mdsum_spark.stages.story_blocks import story_blocks
from mdsum_spark.stages.term_weights import term_weights
from mdsum_udfs.grouping.blocks import LABELS, MOST_IN_BLOCK, label_blocks
from mdsum_udfs.grouping.outlets import HOST
from mdsum_udfs.grouping.profiles import MEANING_CHARACTERS, PROFILE, describe
from mdsum_udfs.grouping.stories import count_outlets
from mdsum_udfs.models.manifest import Kind
from mdsum_udfs.settings import Settings
from mdsum_udfs.vectors.tfidf import TermWeights

MEANINGS = struct(opening_hash=LongType(), meaning=StringType())
# A story is one row, and Spark holds no row of 2 GB. Only a flood of copies comes near this.
_MOST_CHARACTERS = 100_000_000
# A story that exists is known by its latest texts, so that it always fits a block.
_MOST_OF_A_STORY = MOST_IN_BLOCK // 2
_SECONDS_A_MEANING = 0.01


@dataclass(frozen=True)
class Placement:
    articles: DataFrame  # as they were given, each with a `cluster_id`
    meanings: DataFrame  # MEANINGS: what SBERT made of them, so that a later run need not ask again


def grouping_models(settings: Settings) -> list[Kind]:
    return ["encoder"] if settings.sbert_grouping else []


def group(
    articles: DataFrame, settings: Settings, store: Store | None = None, *, one_block: int = MOST_IN_BLOCK
) -> DataFrame:
    """ARTICLES in and CLUSTERS out, with each article in exactly one story and its `outlets` counted."""
    store = store or Store()
    return store.keep("grouped", assemble(place(articles, settings, store, one_block=one_block).articles, settings))


def place(
    articles: DataFrame,
    settings: Settings,
    store: Store,
    *,
    salt: str = "",
    meanings: DataFrame | None = None,
    one_block: int = MOST_IN_BLOCK,
) -> Placement:
    """Articles with a `story` stay in it, and it may gain others. The ids of new stories depend on `salt`.

    Up to `one_block` texts are all compared, which takes less time than finding copies and neighbours.
    """
    has_stories = "story" in articles.columns
    articles = articles if has_stories else articles.withColumn("story", F.lit(None).cast("string"))
    members = articles.withColumn("text_key", F.xxhash64(_whole_text()))
    if articles.count() > one_block:
        members = _with_near_copies(members, settings, store)
    members = members.withColumn("node", F.xxhash64("text_key", day(), "story")).drop("text_key")
    nodes = store.keep("group-nodes", _nodes(members, has_stories))
    weights = term_weights(nodes, _whole_text(), settings)
    profiles = _profiles(nodes.drop("parts"), meanings, weights, settings, store)
    if weights.total <= one_block:
        blocked = profiles.withColumns({"block": F.lit(0), "path": F.col("node")})
    else:
        blocked = profiles.join(story_blocks(profiles, settings, store), "node", "inner")
    in_order = blocked.repartition("block").sortWithinPartitions("block", "path", "node").drop("path")
    label = partial(label_blocks, archive=weights.total, salt=salt)
    labels = store.keep("group-labels", map_batches(in_order, label, from_arrow_schema(LABELS), settings, arrow=True))

    by_node = labels.where(F.col("story").isNull()).join(nodes.select("node", "parts"), "node", "inner").drop("story")
    part = F.nullif(F.pmod(F.xxhash64("doc_id"), "parts"), F.lit(0))
    placed = members.join(by_node, "node", "inner").withColumn("cluster_id", F.concat_ws("-", "cluster_id", part))
    placed = placed.drop("parts")
    if has_stories:
        by_story = labels.select("story", "cluster_id").dropna().distinct()
        placed = placed.unionByName(members.join(by_story, "story", "inner"))
    return Placement(placed.drop("node"), profiles.select("opening_hash", "meaning").dropDuplicates(["opening_hash"]))


def assemble(placed: DataFrame, settings: Settings) -> DataFrame:
    """CLUSTERS from articles with a `cluster_id`. A story lists them by date, and then by `place` if they have one."""
    order: list[Column | str] = [F.col("date").isNull(), "date", *({"place"} & set(placed.columns)), "doc_id"]
    ranked = F.collect_list(F.struct(F.struct(*order).alias("order"), F.struct(*DOCUMENT.names).alias("document")))
    stories = placed.groupBy("cluster_id").agg(F.sort_array(ranked)["document"].alias("documents"))
    clusters = stories.select(
        "cluster_id",
        "documents",
        F.array().cast("array<string>").alias("summaries"),
        F.lit(None).cast("string").alias("query"),
        main_language(F.col("documents")).alias("language"),
        F.lit(None).cast("string").alias("split"),
    )
    return map_batches(clusters.to(CLUSTERS), count_outlets, CLUSTERS, settings, arrow=True)


def day() -> Column:
    """On the publisher's calendar, counted from 1970."""
    return F.unix_date(F.try_to_timestamp(F.substring(F.coalesce("local_day", "date"), 1, 10)).cast("date"))


def outlet() -> Column:
    names = (F.lower(F.trim("source")), F.lower(F.regexp_extract("url", HOST, 1)))
    return F.coalesce(*(F.when(name != "", name) for name in names))


def _whole_text() -> Column:
    return F.concat_ws("\n", "title", "text")


def _with_near_copies(members: DataFrame, settings: Settings, store: Store) -> DataFrame:
    """Give loose near copies one `text_key`, or a page that was scraped a million times would fill many blocks."""
    texts = members.where(F.col("story").isNull()).select(
        F.col("text_key").cast("string").alias("doc_id"), _whole_text().alias("text")
    )
    copies = find_duplicates(texts.dropDuplicates(["doc_id"]), settings, store, name="group-copies")
    others = copies.where(F.col("doc_id") != F.col("best_copy"))
    keys = store.keep("group-copy-keys", others.select(F.col("doc_id").cast("long").alias("text_key"), "best_copy"))
    joined = members.join(keys, "text_key", "left")
    return joined.withColumn("text_key", F.coalesce(F.col("best_copy").cast("long"), "text_key")).drop("best_copy")


def _nodes(members: DataFrame, has_stories: bool) -> DataFrame:
    """The copies of a text that bear one day's date are one `node`, for which the earliest stands."""
    fields = "date", "doc_id", "story", "title", "text", "language", day().alias("day"), outlet().alias("outlet")
    grouped = members.groupBy("node").agg(
        F.min(F.struct(F.col("date").isNull().alias("is_undated"), *fields)).alias("earliest"),
        (1 + F.floor(F.sum(F.length("text")) / _MOST_CHARACTERS)).alias("parts"),
    )
    nodes = grouped.select("node", "parts", "earliest.*").drop("is_undated")
    if has_stories:
        story = F.coalesce("story", F.col("node").cast("string"))
        age = F.row_number().over(Window.partitionBy(story).orderBy(F.desc("date"), "node"))
        nodes = nodes.withColumn("age", age).where(F.col("age") <= _MOST_OF_A_STORY).drop("age")
    return nodes


def _profiles(
    nodes: DataFrame, meanings: DataFrame | None, weights: TermWeights, settings: Settings, store: Store
) -> DataFrame:
    nodes = nodes.withColumn("opening_hash", F.xxhash64(F.substring(_whole_text(), 1, MEANING_CHARACTERS)))
    if meanings is None:
        nodes = nodes.withColumn("meaning", F.lit(None).cast("string"))
    else:
        nodes = nodes.join(meanings, "opening_hash", "left")
    kept = nodes.drop("title", "text", "language", "meaning").schema
    schema = StructType([*kept.fields, *from_arrow_schema(PROFILE).fields])

    def stage(part: DataFrame) -> DataFrame:
        function = partial(describe, weights=weights)
        return map_batches(part, function, schema, settings, models=grouping_models(settings), arrow=True)

    if settings.sbert_grouping:
        return store.keep_in_buckets("group-profiles", nodes, stage, key="node", seconds_a_row=_SECONDS_A_MEANING)
    return store.keep("group-profiles", stage(nodes))
