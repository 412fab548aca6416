"""Jobs that once filled the driver, under spark-submit's default heap of 1 GB."""

import json
import sys

import pytest

from conftest import ROOT
from mdsum_spark.runs.folder import RunFolder
from running import SPARK_SUBMIT, finish, start

pytestmark = pytest.mark.slow
SUBMIT = (SPARK_SUBMIT, "--driver-memory", "1g", "--conf", f"spark.pyspark.python={sys.executable}")
SCORING = """
import json, resource, sys
import mdsum_spark
from mdsum_spark.runtime.session import start_spark

columns = "id", "if(id % 4 = 0, 'Prices rose.', 'Prices fell.') AS prediction", "'Prices fell.' AS summary"
pairs = start_spark().range(10_000_000, numPartitions=16).selectExpr(*columns)
metrics = mdsum_spark.aggregate(mdsum_spark.evaluate(pairs))
json.dump(metrics | {"kilobytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss}, open(sys.argv[1], "w"))
"""


def test_ten_million_pairs_are_scored(tmp_path):
    (tmp_path / "score.py").write_text(SCORING)
    finish(start(*SUBMIT, tmp_path / "score.py", tmp_path / "metrics.json"))
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    assert (metrics["count"], metrics["means"]["rouge1_f"]) == (10_000_000, 0.875)
    low, high = metrics["intervals"]["rouge1_f"]
    assert high - low == pytest.approx(2 * 1.96 * 0.5 * (0.25 * 0.75 / 10_000_000) ** 0.5, rel=0.15)
    assert metrics["kilobytes"] < 1 << 20


def test_two_hundred_thousand_small_files_are_read(tmp_path):
    for folder in range(200):
        (tmp_path / f"in/{folder}").mkdir(parents=True)
        for number in range(1000):
            row = {"cluster_id": f"{folder}-{number // 100}", "text": f"The bridge in town {folder} closed on Monday."}
            (tmp_path / f"in/{folder}/{number}.json").write_text(json.dumps(row))
    finish(start(*SUBMIT, ROOT / "jobs/refine.py", tmp_path / "in", "-o", tmp_path / "out", "--preset", "fast"))
    run = RunFolder(tmp_path / "out")
    assert (run.record["counts"]["documents"], run.record["counts"]["kept"]) == (200_000, 2000)
    assert len(run.files("removed")) <= 16
