"""Cuts an archive into blocks that hold whole stories, without comparing all pairs. Only ids and keys are shuffled."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from mdsum_spark.stages.components import connected_components
from mdsum_spark.stages.store import Store
from mdsum_udfs.settings import Settings

# Among the articles that share a key, each is a candidate for this many next ones. A key of any frequency thus
# costs a linear number of pairs.
_NEIGHBOURS = 3
_LEAST_STRENGTH = 0.02
# Each round at least doubles a block that has a neighbour, and as a rule makes it five times as large.
_ROUNDS = 4
# A block of this size seeks no neighbour, though smaller ones may still join it.
_FULL_BLOCK = 500


def story_blocks(profiles: DataFrame, settings: Settings, store: Store) -> DataFrame:
    """For each `node`, its `block`, and a `path` by which near articles sort together within the block.

    In each round every block joins its strongest neighbour, as in Borůvka's algorithm. Unlike the components of
    all links, such blocks stay small in an archive where everything is linked to something.
    """
    links = store.keep("group-links", _links(profiles, settings))
    blocks = profiles.select("node", F.col("node").alias("block"), F.array("node").alias("path"))
    for number in range(_ROUNDS):
        strongest = _strongest_links(links, blocks)
        merged = connected_components(strongest, settings, store, name=f"group-merge-{number}").toDF("block", "merged")
        block = F.coalesce("merged", "block")
        grown = blocks.join(merged, "block", "left").select(
            "node", block.alias("block"), F.concat(F.array(block), "path").alias("path")
        )
        blocks = store.keep(f"group-blocks-{number}", grown)
        if number + 1 < _ROUNDS:
            links = store.keep(f"group-links-{number}", _contract(links, merged))
    return blocks


def _links(profiles: DataFrame, settings: Settings) -> DataFrame:
    """`src`, `dst`, and as `strength` the part of their cosine that their keys show."""
    entries = profiles.select(
        "node", "day", F.get("keys", 0).alias("top_key"), F.inline(F.arrays_zip("keys", "strengths"))
    )
    bucket = Window.partitionBy("keys").orderBy("day", "top_key", "node")
    this = F.struct("node", "day", "strengths")
    before = F.array(*(F.lag(this, step).over(bucket) for step in range(1, _NEIGHBOURS + 1)))
    pairs = entries.withColumn("before", before).withColumn("other", F.explode("before"))
    is_in_time = F.coalesce(F.abs(F.col("day") - F.col("other.day")), F.lit(0)) <= settings.story_days
    # In whole numbers, since the sum of floats would depend on the partitions.
    product = (1e6 * F.col("strengths") * F.col("other.strengths")).cast("long")
    links = (
        pairs.where(F.col("other").isNotNull() & is_in_time)
        .groupBy(F.col("node").alias("src"), F.col("other.node").alias("dst"))
        .agg(F.sum(product).alias("strength"))
    )
    return links.where(F.col("strength") >= 1e6 * _LEAST_STRENGTH)


def _strongest_links(links: DataFrame, blocks: DataFrame) -> DataFrame:
    both_ways = links.union(links.select("dst", "src", "strength"))
    strongest = both_ways.groupBy("src").agg(F.max(F.struct("strength", "dst"))["dst"].alias("dst"))
    full = blocks.groupBy(F.col("block").alias("src")).count().where(F.col("count") >= _FULL_BLOCK)
    return strongest.join(full, "src", "left_anti")


def _contract(links: DataFrame, merged: DataFrame) -> DataFrame:
    for end in ("src", "dst"):
        links = links.join(merged.toDF(end, "merged"), end, "left")
        links = links.withColumn(end, F.coalesce("merged", end)).drop("merged")
    return links.where(F.col("src") != F.col("dst")).groupBy("src", "dst").agg(F.max("strength").alias("strength"))
