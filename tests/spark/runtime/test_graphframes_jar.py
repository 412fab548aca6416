"""The real JAR, from Maven Central. A JAR cannot join a running session, so this one has its own process."""

import json
import subprocess
import sys

import pytest

from invented_stories import tangle

PROGRAM = """
import json, sys
import pyspark
from mdsum_spark.runtime import graphframes
from mdsum_spark.runs.progress import Progress
from mdsum_spark.runtime.session import start_spark
from mdsum_spark.stages.components import connected_components
from mdsum_spark.runs.kept_tables import FolderStore
from mdsum_udfs.settings import Settings
from mdsum_udfs.core.storage import Location

options = {"spark.jars.packages": graphframes.packages(pyspark.__version__), "spark.sql.shuffle.partitions": "2"}
spark = start_spark("local[2]", options, size="brief")
edges = spark.createDataFrame(json.load(sys.stdin), "src long, dst long")
folder = FolderStore(Location.of(sys.argv[1]), Progress(lambda: (0, 0)))
requested = Settings(components="graphframes")
cases = {
    "scipy": lambda: connected_components(edges, Settings()),
    "outgrown": lambda: connected_components(edges, Settings(), folder, driver_edges=10),
    "on request, with no folder": lambda: connected_components(edges, requested),
    "no edges": lambda: connected_components(edges.limit(0), requested, folder, name="none"),
}
print(json.dumps([sorted(cases[name]().collect()) for name in sys.argv[2:]]))
"""


def components(folder, *cases):
    command = [sys.executable, "-c", PROGRAM, folder, *cases]
    done = subprocess.run(command, input=json.dumps(tangle()), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout.splitlines()[-1])


@pytest.mark.slow
def test_graphframes_takes_over_when_edges_outgrow_the_driver_and_equals_scipy(tmp_path):
    scipy, outgrown = components(tmp_path, "scipy", "outgrown")
    assert len(scipy) > 250
    assert outgrown == scipy
    assert not (tmp_path / "components-leaders").exists(), "the graph was contracted, and not given to GraphFrames"


@pytest.mark.slow
def test_graphframes_on_request_needs_no_folder_and_no_edges(tmp_path):
    scipy, requested, none = components(tmp_path, "scipy", "on request, with no folder", "no edges")
    assert requested == scipy
    assert none == []
