"""Spark Connect, served on loopback by the test itself, and GraphFrames from Maven Central."""

import json
import os
import sys
from pathlib import Path

import pyspark
import pytest

from running import MDSUM, finish, mdsum, start, table

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def local_run(spark, example, tmp_path_factory):
    output = tmp_path_factory.mktemp("local")
    assert mdsum("run", example, "-o", output) == 0
    return output


@pytest.mark.skipif(pyspark.__version__ < "4", reason="PyPI's pyspark 3.5 has no Connect server")
def test_the_dataframe_functions_work_through_spark_connect(local_run, example, tmp_path):
    environment = os.environ | {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    finish(
        start(
            sys.executable,
            Path(__file__).with_name("connect_client.py"),
            example,
            tmp_path / "result",
            env=environment,
            cwd=tmp_path,
        )
    )
    result = json.loads((tmp_path / "result").read_text())
    assert result["summaries"] == {row["cluster_id"]: row["summary"] for row in table(local_run)}
    expected = json.loads((local_run / "metrics.json").read_text())["means"]["rouge1_f"]
    assert result["rouge"] == pytest.approx([expected, expected])
    assert result["grouped"][0] == result["grouped"][1] > 0


def test_a_run_that_asks_for_graphframes_gives_the_same_result(local_run, example, tmp_path):
    finish(start(*MDSUM, "run", example, "-o", tmp_path, "--components", "graphframes"))
    for name in ("duplicates", "removed", "summaries"):
        assert table(tmp_path, name) == table(local_run, name)
