"""Cuts an archive into blocks that hold whole stories, without comparing all pairs. No text is shuffled."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from mdsum_spark.runtime.workers import map_batches
from mdsum_spark.stages.components import connected_components
from mdsum_spark.stages.store import Store
from mdsum_udfs.grouping.neighbours import KEYED, LINKS, find_links, list_keys
from mdsum_udfs.settings import Settings

# Each round at least doubles a block that has a neighbour, and as a rule makes it five times as large.
_ROUNDS = 4
# A block of this size seeks no neighbour, though smaller ones may still join it.
_FULL_BLOCK = 500


def story_blocks(profiles: DataFrame, settings: Settings, store: Store) -> DataFrame:
    """For each `node`, its `block`, and a `path` by which near articles sort together within the block.

    The nodes of one `story` start as one block. In each round every block joins its strongest neighbour, as in
    Borůvka's algorithm. Unlike the components of all links, such blocks stay small in an archive where
    everything is linked to something.
    """
    has_story = F.col("story").isNotNull()
    start = F.when(has_story, F.xxhash64("story")).otherwise(F.col("node"))
    blocks = profiles.select("node", start.alias("block"), F.array(start).alias("path"))
    links = store.keep(
        "group-links", _contract(_links(profiles, settings), profiles.where(has_story).select("node", start))
    )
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
    """`src`, `dst`, and as `strength` the cosine of their strongest terms."""
    keyed = map_batches(
        profiles.select("node", "day", "terms"), list_keys, from_arrow_schema(KEYED), settings, arrow=True
    )
    in_order = keyed.repartition("key").sortWithinPartitions("key", "day", "beside", "node")
    return map_batches(in_order, find_links, from_arrow_schema(LINKS), settings, arrow=True)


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
