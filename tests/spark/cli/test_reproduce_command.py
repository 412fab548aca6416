import json

import numpy as np
import pandas as pd
import pytest

from mdsum_spark import cli, rouge, summarize

FLOOD = [
    "The river flooded the old town on Monday. Crews closed the bridge over the river. The mayor asked people to stay "
    "at home. Water stood a metre deep in the market. Boats took forty families to the school. No one was hurt.",
    "The river flooded the old town early on Monday. Heavy rain had fallen for three days. Crews pumped water from "
    "cellars. Schools in the valley stayed shut. Forecasters expect more rain on Friday. Insurers fear large claims.",
]
STRIKE = [
    "Dock workers went on strike at the port on Tuesday. The union wants higher pay. Twelve ships waited outside.",
    "A strike by dock workers shut the port on Tuesday. Talks about pay broke down. The union plans a march.",
]
ROWS = [
    {"id": "flood", "split": "test", "documents": FLOOD, "summary": "Rain flooded the town, and crews shut a bridge."},
    {"id": "strike", "split": "train", "documents": [*STRIKE, "Page not found."], "summary": "A strike shut a port."},
    {"id": "alone", "split": "test", "documents": ["A baker won a prize. Her loaf was rye."], "summary": "A prize."},
]  # fmt: skip


def run(command, folder, *flags):
    source = folder / "stories.jsonl"
    source.write_text("".join(json.dumps(row) + "\n" for row in ROWS))
    assert cli.main([command, str(source), "-o", str(folder / "out"), *flags]) == 0
    return folder / "out"


def test_the_paper_is_reproduced_with_the_scores_that_each_method_gets_alone(spark, tmp_path):
    out = run("reproduce", tmp_path)
    sizes, everything, test_split, *others = json.loads((out / "tables.json").read_text())
    assert sizes["header"][1:] == ["original, test", "original, train", "refined, test", "refined, train"]
    assert sizes["rows"] == [[1, 1, 0, 0, 0], [2, 1, 0, 1, 1], [3, 0, 1, 0, 0], ["Total", 2, 1, 1, 1]]
    assert "(2 refined, 3 original)" in everything["title"]
    assert [len(table["rows"]) for table in (everything, test_split, *others)] == [9, 9, 9, 4, 2, 11]

    def alone(documents, row, **options):
        summary = summarize(documents, preset="paper", order="position", **options).summary
        return 100 * rouge(summary, row["summary"], rouge="multi-news")["rouge1_f"]

    for name, options in {"N.+V.": {"parts_of_speech": "noun,verb"}, "Lead-3": {"method": "lead"}}.items():
        cells = dict(zip(everything["header"], next(row for row in everything["rows"] if row[0] == name), strict=True))
        original = [alone(row["documents"], row, **options) for row in ROWS]
        assert cells["Original R-1"] == pytest.approx(np.mean(original))
        assert cells["Original, same ids R-1"] == pytest.approx(np.mean(original[:2]))
        assert cells["Refined R-1"] == pytest.approx(np.mean([original[0], alone(STRIKE, ROWS[1], **options)]))
    assert "![Figure 3](thresholds.png)" in (out / "tables.md").read_text()


def test_the_tuned_threshold_comes_from_the_mean_over_clusters(spark, tmp_path, capsys):
    out = run("tune-threshold", tmp_path, "--thresholds", "0.7,0.3,1")
    choice = json.loads((out / "thresholds.json").read_text())
    means = pd.read_parquet(out / "validity").groupby("threshold")["silhouette"].mean()
    assert {point["threshold"]: point["silhouette"] for point in choice["curve"]} == pytest.approx(means.to_dict())
    assert list(means.index) == [0.3, 0.7, 1]
    assert f"--threshold {choice['threshold']}" in capsys.readouterr().out
    assert (out / "thresholds.png").read_bytes().startswith(b"\x89PNG")


def test_thresholds_must_be_similarities(tmp_path, capsys):
    assert cli.main(["tune-threshold", "in.jsonl", "-o", str(tmp_path), "--thresholds", "0.5,2"]) == 2
    assert "numbers from 0 to 1" in capsys.readouterr().err
