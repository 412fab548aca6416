"""Sorts a day's input against the earlier articles: seen before, a new version, or new."""

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from mdsum_spark.runtime.workers import map_batches
from mdsum_spark.stages.group import day, outlet
from mdsum_spark.stages.schemas import DOCUMENT
from mdsum_udfs.grouping.versions import keep_versions
from mdsum_udfs.settings import Settings

_NO_PART_OF_ADDRESS = r"^https?://(?:www\.)?|[?&]utm_\w+=[^&#]*|/?#.*|/$"
# Of a text that refinement has cut, this much of the start shows whether another is the same.
_START_CHARACTERS = 60


def articles_of(clusters: DataFrame, *others: str) -> DataFrame:
    """One row an article, with its `story`, its `place` there, its `fingerprint`, and the `others` of its cluster."""
    exploded = clusters.select(
        F.col("cluster_id").alias("story"), *others, F.posexplode("documents").alias("place", "document")
    )
    return with_fingerprint(exploded.select("story", *others, "place", "document.*"))


def with_fingerprint(articles: DataFrame) -> DataFrame:
    """An article is the same whatever its id. With an address, it is also the same whenever it was fetched."""
    text = F.trim(F.regexp_replace(F.concat_ws(" ", "title", "text"), r"\s+", " "))
    return articles.withColumn("fingerprint", F.xxhash64(text, F.coalesce(_url(), F.concat_ws(" ", outlet(), "date"))))


def unseen(given: DataFrame, earlier: DataFrame, seen: DataFrame) -> DataFrame:
    """Earlier articles that are `is_cut` have lost their fingerprint, and are known by their story, id and start."""
    cut = earlier.where("is_cut").select("story", "doc_id", F.substring("text", 1, _START_CHARACTERS).alias("start"))
    left = given.join(seen, "fingerprint", "left_anti").alias("given")
    is_same = [F.col(f"given.{name}") == F.col(f"cut.{name}") for name in ("story", "doc_id")]
    return left.join(cut.alias("cut"), [*is_same, F.col("given.text").contains(F.col("start"))], "left_anti")


def find_versions(fresh: DataFrame, earlier: DataFrame, settings: Settings) -> DataFrame:
    """For each new version: its `fingerprint`, its `story`, the `earlier` and `later` article, and if it `replaces`."""
    document = F.struct(*DOCUMENT.names)
    known = earlier.select(_address().alias("address"), "date", "place", "story", document.alias("earlier")).dropna(
        subset="address"
    )
    latest = known.groupBy("address").agg(F.max(F.struct("date", "place", "story", "earlier")).alias("latest"))
    later = fresh.select(
        _address().alias("address"), "fingerprint", F.col("story").alias("given"), document.alias("later")
    )
    pairs = later.join(latest, "address", "inner").where(
        F.coalesce(F.col("given") == F.col("latest.story"), F.lit(True))
    )
    pairs = pairs.select("fingerprint", "latest.story", "latest.earlier", "later").dropDuplicates(["fingerprint"])
    versions = map_batches(pairs, keep_versions, pairs.schema, settings, arrow=True)
    later_time, earlier_time = (F.coalesce(f"{side}.updated", f"{side}.date") for side in ("later", "earlier"))
    return versions.withColumn("replaces", F.coalesce(later_time >= earlier_time, F.lit(True)))


def with_own_ids(fresh: DataFrame, earlier: DataFrame) -> DataFrame:
    """Daily files often number their rows from 1, so a new article may bear an earlier one's id."""
    taken = earlier.select("doc_id", F.lit(True).alias("is_taken")).distinct()
    renamed = F.concat("doc_id", F.lit("@"), F.lower(F.substring(F.hex("fingerprint"), -8, 8)))
    joined = fresh.join(taken, "doc_id", "left")
    return joined.withColumn("doc_id", F.when(F.col("is_taken"), renamed).otherwise(F.col("doc_id"))).drop("is_taken")


def _url() -> Column:
    return F.nullif(F.regexp_replace(F.trim("url"), _NO_PART_OF_ADDRESS, ""), F.lit(""))


def _address() -> Column:
    """With no URL, an id stands for one within a day and an outlet."""
    return F.coalesce(_url(), F.concat_ws(" ", "doc_id", outlet(), day()))
