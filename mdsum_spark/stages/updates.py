"""What the new articles add to each story that had some before."""

from functools import partial

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import StringType

from mdsum_spark.runtime.workers import map_batches, spread
from mdsum_spark.stages.schemas import SUMMARIES, struct
from mdsum_udfs.methods.update import add_updates
from mdsum_udfs.settings import Settings

_UPDATES = struct(cluster_id=StringType(), update=SUMMARIES["sentences"].dataType)


def with_updates(summaries: DataFrame, refined: DataFrame, additions: DataFrame, settings: Settings) -> DataFrame:
    """Fill in `update` for the stories in `additions`, which has their `new_ids` and `earlier_texts`."""
    stories = spread(refined.join(additions, "cluster_id", "inner"))
    function = partial(add_updates, schema=to_arrow_schema(_UPDATES))
    updates = map_batches(stories, function, _UPDATES, settings, arrow=True).withColumnRenamed("update", "found")
    joined = summaries.join(updates, "cluster_id", "left")
    return joined.withColumn("update", F.coalesce("found", "update")).drop("found")
