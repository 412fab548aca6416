"""Groups of exact and near copies, from signatures alone: no text is shuffled."""

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from mdsum_spark.runtime.workers import map_batches
from mdsum_spark.stages.components import connected_components
from mdsum_spark.stages.store import Store
from mdsum_udfs.refinement import batches
from mdsum_udfs.settings import Settings

# A text is compared with the longest in its bucket and with this many next longer ones. A bucket of any size
# thus costs a linear number of pairs, and a small one has all its pairs compared.
_NEIGHBOURS = 3


def find_duplicates(
    documents: DataFrame, settings: Settings | None = None, store: Store | None = None, *, name: str = "copies"
) -> DataFrame:
    """For each row of `documents` (a distinct `doc_id`, and `text`): `doc_id`, `best_copy` and `copies`.

    `best_copy` is the id of the longest text in the document's group, the least id among equals, and `copies`
    is the group's size. A document with no copy is its own best copy.
    """
    settings, store = settings or Settings(), store or Store()
    texts = documents.select("doc_id", "text")
    signed = map_batches(texts, batches.sign_documents, from_arrow_schema(batches.SIGNED), settings, arrow=True)
    signatures = store.keep(f"{name}-signatures", signed).withColumn("key", F.xxhash64("doc_id"))
    members = with_copy_groups(signatures, settings, store, name).select("doc_id", "size", "copy_group")
    best = F.min(F.struct(-F.col("size"), "doc_id"))["doc_id"]
    groups = members.groupBy("copy_group").agg(best.alias("best_copy"), F.count("*").alias("copies"))
    return members.join(groups, "copy_group", "inner").select("doc_id", "best_copy", "copies")


def with_copy_groups(signatures: DataFrame, settings: Settings, store: Store, name: str) -> DataFrame:
    """Add `copy_group` to a kept table of MinHash signatures, each with a distinct long `key`."""
    pairs = _verified(_candidates(signatures), signatures, settings)
    components = connected_components(_edges(pairs), settings, store, name=name)
    grouped = signatures.join(components.toDF("text_hash", "copy_group"), "text_hash", "left")
    return grouped.withColumn("copy_group", F.coalesce("copy_group", "text_hash"))


def _candidates(signatures: DataFrame) -> DataFrame:
    """`longer` and `shorter`, the keys of two texts that share a band."""
    # Exact copies collapse before the shuffle, so a page repeated a million times makes one row.
    texts = signatures.groupBy("text_hash", "size", "bands").agg(F.min("key").alias("key"))
    members = texts.select(F.explode("bands").alias("band"), "size", "text_hash", "key")
    bucket = Window.partitionBy("band").orderBy(F.desc("size"), "text_hash")
    longest = F.first("key").over(bucket.rowsBetween(Window.unboundedPreceding, Window.currentRow))
    neighbours = [F.lag("key", step).over(bucket).alias(f"before{step}") for step in range(1, _NEIGHBOURS + 1)]
    placed = members.select("key", longest.alias("longest"), *neighbours).where(F.col("key") != F.col("longest"))
    pairs = placed.select(F.explode(F.array(*placed.columns[1:])).alias("longer"), F.col("key").alias("shorter"))
    return pairs.dropna().distinct()


def _verified(candidates: DataFrame, signatures: DataFrame, settings: Settings) -> DataFrame:
    ends = candidates.withColumn("key", F.explode(F.array("longer", "shorter")))
    sketched = ends.join(signatures.select("key", "text_hash", "size", "sketch", "facts"), "key", "inner")

    def of(end: str, column: str) -> Column:
        return F.first(F.when(F.col("key") == F.col(end), F.col(column)), ignorenulls=True).alias(f"{end}_{column}")

    columns = [of(end, column) for end in ("longer", "shorter") for column in ("text_hash", "size", "sketch", "facts")]
    pairs = sketched.groupBy("longer", "shorter").agg(*columns).drop("longer", "shorter")
    return map_batches(pairs, batches.verify_pairs, from_arrow_schema(batches.COPIES), settings, arrow=True)


def _edges(pairs: DataFrame) -> DataFrame:
    """An excerpt joins only the text that holds most of it, or it would chain all that quote it into one group."""
    rank = F.row_number().over(Window.partitionBy("dst").orderBy(F.desc("is_close"), F.desc("shared"), "src"))
    return pairs.withColumn("rank", rank).where(F.col("is_close") | (F.col("rank") == 1))
