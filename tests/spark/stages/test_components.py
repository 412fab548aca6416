import networkx as nx
import pytest

from invented_stories import tangle
from mdsum_spark.runtime import graphframes
from mdsum_spark.stages.components import connected_components
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.settings import Settings

EDGES = "src long, dst long"


def expected(edges):
    return {node: min(group) for group in nx.connected_components(nx.Graph(edges)) for node in group}


def test_components_on_the_driver_equal_networkx(spark):
    found = connected_components(spark.createDataFrame(tangle(), EDGES), Settings())
    assert dict(found.collect()) == expected(tangle())


def test_edges_that_outgrow_the_driver_are_contracted_when_there_is_no_jar(spark):
    found = connected_components(spark.createDataFrame(tangle(), EDGES), Settings(), driver_edges=150)
    assert dict(found.collect()) == expected(tangle())


def test_no_edges_give_no_components(spark):
    assert connected_components(spark.createDataFrame([], EDGES), Settings()).collect() == []


def test_asking_for_graphframes_without_its_jar_names_the_package(spark):
    with pytest.raises(UsageError, match=r"--packages io\.graphframes:graphframes-spark"):
        connected_components(spark.createDataFrame([], EDGES), Settings(components="graphframes"))


def test_coordinates_follow_the_spark_version():
    assert "spark3_2.12" in graphframes.packages("3.5.10")
    assert "spark4_2.13" in graphframes.packages("4.3.0")
    with pytest.raises(UsageError, match="--jars"):
        graphframes.packages("5.0.0")
