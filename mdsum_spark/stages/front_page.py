"""One row a story, which says what it is and how it ranks."""

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from mdsum_spark.runtime.workers import map_batches
from mdsum_udfs.grouping.front_page import DESCRIBED, RANKED_BY, describe_stories
from mdsum_udfs.settings import Settings


def describe(clusters: DataFrame, settings: Settings, removed: DataFrame | None = None) -> DataFrame:
    """DESCRIBED. `removed` is refinement's table."""
    clusters = clusters.select("cluster_id", "documents", "language")
    if removed is None:
        clusters = clusters.withColumn("removed", F.lit(None).cast("array<string>"))
    else:
        by_story = removed.groupBy("cluster_id").agg(F.collect_list(F.struct("doc_id", "reason")).alias("removed"))
        clusters = clusters.join(by_story, "cluster_id", "left")
    return map_batches(clusters, describe_stories, from_arrow_schema(DESCRIBED), settings, arrow=True)


def front_page(stories: DataFrame, changes: DataFrame | None = None) -> DataFrame:
    """Rank the described `stories`. `changes` has each one's `change`, and without it all are new."""
    if changes is None:
        stories = stories.withColumn("change", F.lit("new"))
    else:
        stories = stories.join(changes.select("cluster_id", "change"), "cluster_id", "inner")
    # One executor sorts these short rows. A constant that Spark cannot fold spares the user its warning about that.
    everything = Window.partitionBy(F.col("articles") < 0)
    rank = F.row_number().over(everything.orderBy(*map(F.desc_nulls_last, RANKED_BY), "cluster_id"))
    return stories.select(*DESCRIBED.names, rank.alias("rank"), "change")
