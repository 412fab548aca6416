"""Continues the stories of an earlier run with a day's articles."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import accumulate

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import IntegerType, LongType

from mdsum_spark.stages.arrivals import articles_of, find_versions, unseen, with_fingerprint, with_own_ids
from mdsum_spark.stages.group import assemble, day, place
from mdsum_spark.stages.read import Corpus
from mdsum_spark.stages.schemas import CLUSTERS, DOCUMENT, struct
from mdsum_spark.stages.store import Store
from mdsum_udfs.settings import Settings

SEEN = struct(fingerprint=LongType(), run=IntegerType())
_MEMBER = ("story", "place", "is_new", *DOCUMENT.names)
_AFTER_ALL_EARLIER = 1 << 30


@dataclass(frozen=True)
class Earlier:
    clusters: DataFrame  # CLUSTERS, and `is_cut` where the texts are left only as they were refined
    seen: DataFrame | None  # SEEN, unless the earlier run was the first
    meanings: DataFrame


@dataclass(frozen=True)
class Continued:
    clusters: DataFrame  # the stories that are open or got an article
    changes: DataFrame  # `cluster_id` and `change`, for each of them
    additions: DataFrame  # `cluster_id`, `new_ids` and `earlier_texts`, for the updated ones
    merged: DataFrame
    replaced: DataFrame
    seen: DataFrame
    meanings: DataFrame
    new_articles: int


def continue_stories(corpus: Corpus, earlier: Earlier, settings: Settings, store: Store) -> Continued:
    old = store.keep("earlier-articles", articles_of(earlier.clusters, "is_cut"))
    loose = with_fingerprint(corpus.articles).withColumns({"story": F.lit(None).cast("string"), "place": F.lit(0)})
    given = loose.unionByName(articles_of(corpus.clusters)) if corpus.counts["clusters"] else loose
    seen = old.select("fingerprint", F.lit(0).alias("run")).distinct() if earlier.seen is None else earlier.seen
    fresh = store.keep("fresh", unseen(given, old, seen))
    last_run = seen.agg(F.max("run").alias("run"))
    days = fresh.groupBy(day().alias("day")).count().crossJoin(last_run).collect()
    run = (days[0]["run"] or 0) + 1 if days else 0
    counts = {row["day"]: row["count"] for row in days if row["day"] is not None}

    versions = store.keep("versions", find_versions(fresh, old, settings))
    replacing = versions.where("replaces")
    staying = old.join(replacing.select("story", "earlier.doc_id"), ["story", "doc_id"], "left_anti")
    arrived = fresh.join(versions.select("fingerprint", F.col("story").alias("known")), "fingerprint", "left")
    arrived = with_own_ids(arrived, staying).withColumns(
        {"story": F.coalesce("story", "known"), "place": F.col("place") + _AFTER_ALL_EARLIER, "is_new": F.lit(True)}
    )
    arrived = store.keep("arrived", arrived)

    ages = old.select("story", "fingerprint", day().alias("day")).join(seen, "fingerprint", "left")
    ages = ages.groupBy("story").agg(F.max("day").alias("last_day"), F.max("run").alias("last_run"))
    ages = store.keep("ages", ages.withColumn("is_open", _is_open(counts, run, settings)))
    # A story that has closed by today may still get an article that comes late.
    is_near = F.col("last_day") >= min(counts) - settings.story_days if counts else F.lit(False)
    within_reach = ages.where(F.col("is_open") | is_near).select("story").union(arrived.select("story"))
    members = staying.join(within_reach, "story", "left_semi").withColumn("is_new", F.lit(False))
    members = members.select(*_MEMBER).unionByName(arrived.select(*_MEMBER))
    if days:
        placement = place(store.keep("members", members), settings, store, salt=f"{run}/", meanings=earlier.meanings)
        placed, meanings = store.keep("placed", placement.articles), placement.meanings
    else:
        placed, meanings = members.withColumn("cluster_id", F.col("story")), earlier.meanings

    moves = placed.select("story", "cluster_id").dropna().distinct()
    changes = store.keep("changes", _changes(placed, ages))
    successors = arrived.groupBy("fingerprint").agg(F.min("doc_id").alias("replaced_by"))
    replaced = replacing.join(moves, "story", "inner").join(successors, "fingerprint", "inner")
    replaced = replaced.select("cluster_id", "earlier.doc_id", "replaced_by", "earlier.url", "earlier.text")
    newly_seen = given.select("fingerprint").distinct().join(seen, "fingerprint", "left_anti")
    return Continued(
        clusters=_clusters(placed, changes, earlier.clusters.drop("is_cut"), corpus.clusters, settings),
        changes=changes,
        additions=_additions(placed, replaced, changes),
        merged=moves.where(F.col("story") != F.col("cluster_id")).toDF("cluster_id", "merged_into"),
        replaced=replaced,
        seen=seen.unionByName(newly_seen.withColumn("run", F.lit(run))),
        meanings=meanings,
        new_articles=sum(row["count"] for row in days),
    )


def _is_open(articles_by_day: dict[int, int], run: int, settings: Settings) -> Column:
    """An undated story counts runs in place of days."""
    by_runs = F.coalesce(F.col("last_run") >= run - settings.story_days, F.lit(True))
    if not articles_by_day:
        return F.col("last_day").isNotNull() | by_runs
    days = sorted(articles_by_day)
    passed = list(accumulate(articles_by_day[each] for each in days))
    # One wrong date in the future must not close every story.
    median = days[bisect_left(passed, passed[-1] / 2)]
    today = max(each for each in days if each <= median + settings.story_days)
    return F.coalesce(F.col("last_day") >= today - settings.story_days, by_runs)


def _changes(placed: DataFrame, ages: DataFrame) -> DataFrame:
    stories = placed.select("cluster_id", "story", "is_new").join(ages, "story", "left").groupBy("cluster_id")
    states = stories.agg(F.max("is_new").alias("has_new"), F.max("is_open").alias("is_open"))
    change = F.when(F.col("is_open").isNull(), "new").when(F.col("has_new"), "updated").otherwise("unchanged")
    return states.where(F.col("has_new") | F.col("is_open")).select("cluster_id", change.alias("change"))


def _clusters(
    placed: DataFrame, changes: DataFrame, earlier: DataFrame, given: DataFrame, settings: Settings
) -> DataFrame:
    """A story keeps the references, query, language and split that it was last given."""
    unchanged = changes.where(F.col("change") == "unchanged")
    grown = assemble(placed.join(changes.where(F.col("change") != "unchanged"), "cluster_id", "left_semi"), settings)
    fields = "summaries", "query", "language", "split"
    for name, source in (("before", earlier), ("now", given)):
        stated = source.withColumn("summaries", F.when(F.size("summaries") > 0, F.col("summaries")))
        grown = grown.join(stated.select("cluster_id", F.struct(*fields).alias(name)), "cluster_id", "left")
    grown = grown.withColumns({name: F.coalesce(f"now.{name}", f"before.{name}", name) for name in fields})
    return grown.select(CLUSTERS.names).unionByName(earlier.join(unchanged, "cluster_id", "left_semi"))


def _additions(placed: DataFrame, replaced: DataFrame, changes: DataFrame) -> DataFrame:
    columns = "cluster_id", "doc_id", "text", "is_new"
    articles = placed.select(*columns).unionByName(replaced.withColumn("is_new", F.lit(False)).select(*columns))
    updated = articles.join(changes.where(F.col("change") == "updated"), "cluster_id", "left_semi")
    return updated.groupBy("cluster_id").agg(
        F.collect_list(F.when(F.col("is_new"), F.col("doc_id"))).alias("new_ids"),
        F.sort_array(F.collect_set(F.when(~F.col("is_new"), F.col("text")))).alias("earlier_texts"),
    )
