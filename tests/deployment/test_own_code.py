"""Users' own methods and rules on a standalone cluster."""

import shutil
import tempfile
from pathlib import Path

import pytest
from test_cluster import cluster  # noqa: F401

from conftest import ROOT
from running import finish, table
from user_modules import OWN_CODE, write_own_code

pytestmark = pytest.mark.slow

PROGRAM = """
import functools, sys
from pyspark.sql import SparkSession
import mdsum_spark
import newsroom_rules

@functools.cache
def model():
    return "From the script."

def method(stories):
    return [model()] * len(stories)

spark = SparkSession.builder.getOrCreate()
clusters = mdsum_spark.read(spark, sys.argv[1]).clusters
refinement = mdsum_spark.refine(clusters, preset="fast", rule=lambda document: newsroom_rules.no_sport(document))
assert "<b>sport" in {row.reason for row in refinement.removed.collect()}
assert {row.summary for row in mdsum_spark.summarize_clusters(clusters, method=method).collect()} == {model()}
"""


def test_users_own_code_reaches_executors_that_cannot_see_it(cluster, example, tmp_path, monkeypatch):  # noqa: F811
    _, submit = cluster
    example = shutil.copy(example, tmp_path)
    with tempfile.TemporaryDirectory(dir=ROOT) as hidden:
        monkeypatch.chdir(write_own_code(Path(hidden)))
        job = submit("run.py", example, "-o", tmp_path / "out", "--preset", "fast", *OWN_CODE)
        assert "2 of 6 stories failed" in job.communicate(timeout=1200)[0]
        Path("program.py").write_text(PROGRAM)
        finish(submit(Path(hidden, "program.py"), example))
    rows = {row["cluster_id"]: row for row in table(tmp_path / "out")}
    assert rows["bridge-closure"]["summary"].startswith("Here is the news.\n")
    assert rows["garden-comet"]["note"].endswith('(methods.py, line 8, in announce: raise LookupError("no comets"))')
    assert "<b>sport" in {row["reason"] for row in table(tmp_path / "out", "removed")}
