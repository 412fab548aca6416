"""Runs that released versions wrote. Each must open whole in every later version, so these files never change."""

import json
import shutil

import pytest

import mdsum_spark
from conftest import ROOT
from mdsum_spark.report import render_report
from mdsum_spark.runs.folder import FORMAT_VERSION
from running import mdsum

STORED = ROOT / "tests" / "data"


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_stored_run_opens_whole(spark, version, tmp_path, capsys):
    folder = STORED / f"run-format-{version}"
    run = mdsum_spark.open_run(folder)
    rows = {table: list(run.rows(table)) for table in run.record["tables"]}
    assert [len(rows[table]) for table in ("summaries", "refined", "scores", "rejected")] == [6, 6, 6, 1]
    assert len(rows["removed"]) == sum(run.record["counts"]["removed"].values()) > 0
    assert "could not find the page" in render_report(run)

    assert mdsum("show", folder, "whale-rescue") == 0
    assert "Gannet Sands" in capsys.readouterr().out
    assert mdsum_spark.read(spark, folder).counts["documents"] == run.record["counts"]["kept"]
    assert mdsum("evaluate", folder, "-o", tmp_path) == 0
    assert mdsum_spark.open_run(tmp_path).metrics["means"] == pytest.approx(run.metrics["means"])


def test_a_run_from_a_later_version_asks_for_an_upgrade(tmp_path):
    shutil.copytree(STORED / "run-format-1", tmp_path, dirs_exist_ok=True)
    record = json.loads((tmp_path / "run.json").read_text())
    (tmp_path / "run.json").write_text(json.dumps(record | {"format_version": FORMAT_VERSION + 1}))
    with pytest.raises(mdsum_spark.UsageError, match="upgrade"):
        mdsum_spark.open_run(tmp_path)
