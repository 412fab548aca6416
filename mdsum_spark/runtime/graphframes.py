"""GraphFrames: where its JAR comes from, and its connected components."""

from pyspark.sql import DataFrame, SparkSession

from mdsum_spark.runtime import context
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location

_COORDINATES = {
    "3": "io.graphframes:graphframes-spark3_2.12:0.11.0",
    "4": "io.graphframes:graphframes-spark4_2.13:0.12.3",
}


def packages(spark_version: str) -> str:
    """The value of `--packages` that brings GraphFrames from Maven Central."""
    major = spark_version.partition(".")[0]
    if major not in _COORDINATES:
        raise UsageError(f"no GraphFrames release is known for Spark {spark_version}: pass its JAR with --jars")
    return _COORDINATES[major]


def is_available(spark: SparkSession) -> bool:
    """Whether the session was started with the JAR. It cannot be added later."""
    from graphframes import GraphFrame

    nothing = spark.range(0).selectExpr("id", "id AS src", "id AS dst")
    try:
        # Under Spark Connect, nothing reaches the server until a result is asked for.
        _ = GraphFrame(nothing.select("id"), nothing.select("src", "dst")).triplets.schema
    except Exception as error:
        if "ClassNotFoundException" in str(error) or "No handler found" in str(error):
            return False
        raise
    return True


def require(spark: SparkSession) -> None:
    if not is_available(spark):
        raise UsageError(
            f"--components graphframes needs its JAR: start Spark with --packages {packages(spark.version)}"
        )


def components(vertices: DataFrame, edges: DataFrame, folder: Location | None) -> DataFrame:
    """`id` and `component`. Checkpoints, which survive a lost executor, go in the session's folder or `folder`."""
    from graphframes import GraphFrame

    graph = GraphFrame(vertices, edges)
    with context.checkpoints_in(vertices.sparkSession, (folder / "checkpoints").uri if folder else None) as has_folder:
        if has_folder:
            return graph.connectedComponents(algorithm="randomized_contraction")
    # The slower algorithm can do with the executors' own disks.
    return graph.connectedComponents(use_local_checkpoints=True, broadcastThreshold=-1)
