"""Gives each record that was read an id of its own."""

from collections.abc import Callable

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from mdsum_spark.stages.schemas import CLUSTERS
from mdsum_udfs.readers.corpus import PROVISIONAL

REPEATED = "repeated id: "
RENAMED = "renamed"  # the `reason` of a record that is kept under a new id


def article_id() -> Column:
    return F.when(F.col("kind") == "article", F.get("documents", 0)["doc_id"])


def renumber(records: DataFrame, shift: Column) -> DataFrame:
    """Count rows, and the ids that were made from them, from the start of the file and not of its stripe."""

    def final(name: Column) -> Column:
        rest = F.substring_index(name, PROVISIONAL, -1)
        return F.when(name.startswith(PROVISIONAL), F.concat(_place(), rest)).otherwise(name)

    shifted = records.withColumn("row", F.col("row") + shift)
    return shifted.withColumns({"cluster_id": final(F.col("cluster_id")), "documents": _with_doc_ids(final)})


def settle_repeated_ids(records: DataFrame) -> DataFrame:
    """The first record keeps an id. A later one is rejected if it says the same, and else gets an id of its own."""
    is_read = F.col("kind").isin("cluster", "article")
    marked = _mark_repeats(records.where(is_read))
    repeats = marked.where("is_repeat").select(
        F.lit("rejected").alias("kind"),
        "file",
        "row",
        F.concat(F.lit(REPEATED), F.concat_ws(" / ", "cluster_id", article_id())).alias("reason"),
        F.to_json(F.struct(*CLUSTERS.names)).alias("raw"),
    )
    kept = _rename(marked.where(~F.col("is_repeat"))).select(records.columns)
    return kept.unionByName(records.where(~is_read)).unionByName(repeats, allowMissingColumns=True)


def _mark_repeats(records: DataFrame) -> DataFrame:
    """A loose article is a repeat too if a cluster holds it, as when a day's input overlaps an earlier run."""
    in_clusters = records.where(F.col("kind") == "cluster").select(F.inline("documents"))
    held = in_clusters.select(F.xxhash64("doc_id", "text").alias("article"), F.lit(True).alias("is_held")).distinct()
    article = F.when(F.col("cluster_id").isNull(), F.xxhash64(article_id(), F.get("documents", 0)["text"]))
    content = F.xxhash64(
        "documents.text", "documents.title", "documents.date", "documents.source", "summaries", "split"
    )
    same = Window.partitionBy("cluster_id", article_id(), content).orderBy("file", "row")
    joined = records.withColumn("article", article).join(held, "article", "left")
    return joined.withColumn("is_repeat", (F.row_number().over(same) > 1) | F.col("is_held").isNotNull())


def _rename(records: DataFrame) -> DataFrame:
    """Articles cannot join a cluster that came whole, so they form one beside it."""
    is_cluster, old = F.col("kind") == "cluster", F.col("cluster_id")
    whole = records.where(is_cluster).select("cluster_id", F.lit(True).alias("came_whole")).distinct()
    same_id = Window.partitionBy("cluster_id", article_id()).orderBy("file", "row")
    suffix = F.when(F.row_number().over(same_id) > 1, F.concat(F.lit("@"), _place())).otherwise("")
    is_beside = ~is_cluster & F.col("came_whole").isNotNull()

    def new_doc_id(doc_id: Column) -> Column:
        was_made = doc_id.startswith(F.concat(old, F.lit("/")))
        in_cluster = F.concat(old, "suffix", doc_id.substr(F.length(old) + 1, F.length(doc_id)))
        return F.when(~is_cluster, F.concat(doc_id, "suffix")).when(was_made, in_cluster).otherwise(doc_id)

    ending = F.when(is_cluster, F.col("suffix")).when(is_beside, "@articles").otherwise("")
    return (
        records.join(whole, "cluster_id", "left")
        .withColumn("suffix", suffix)
        .withColumn("documents", _with_doc_ids(new_doc_id))
        .withColumn("reason", F.when((F.col("suffix") != "") | is_beside, RENAMED))
        .withColumn("cluster_id", F.concat(old, ending))
    )


def _place() -> Column:
    return F.concat("file", F.lit(":"), F.col("row").cast("string"))


def _with_doc_ids(change: Callable[[Column], Column]) -> Column:
    return F.transform("documents", lambda document: document.withField("doc_id", change(document["doc_id"])))
