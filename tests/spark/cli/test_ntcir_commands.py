import json

import pytest

from mdsum_spark import cli
from mdsum_spark.explorer.explorer import Explorer
from mdsum_spark.runs.folder import RunFolder
from mdsum_spark.stages.extract_scores import score_extracts
from mdsum_udfs.core.errors import UsageError


def write_rows(path, *rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    return str(path)


def test_evaluate_scores_systems_against_extracts_and_answers_with_no_references(spark, tmp_path):
    burst, moved = "The dam burst.", "Police moved 400 people."
    first = write_rows(tmp_path / "first.jsonl", {"id": 1, "prediction": burst}, {"id": 2, "prediction": ""})
    second = write_rows(
        tmp_path / "b.jsonl", {"id": 1, "prediction": f"{burst}\n{moved}"}, {"id": 2, "prediction": "Orley"}
    )
    extracts = write_rows(tmp_path / "extracts.jsonl", {"id": 1, "extracts": [burst, moved]})
    (tmp_path / "answers.csv").write_text("id,question,answer\n1,How many?,400\n2,Where?,Orley\n")
    given = ["--extracts", extracts, "--answers", str(tmp_path / "answers.csv")]
    assert cli.main(["evaluate", first, second, "-o", str(tmp_path / "out"), *given]) == 0
    means = [system["means"] for system in RunFolder(tmp_path / "out").metrics["systems"].values()]
    assert [(each["coverage"], each["precision"], each["responsiveness_exact"]) for each in means] == [
        (0.5, 1, 0),
        (1, 1, 1),
    ]
    report = (tmp_path / "out" / "report.html").read_text()
    assert "Responsiveness, exact" in report
    assert "+50.00, p =" in report


def test_answers_for_an_id_with_no_summary_are_an_error(spark, tmp_path):
    summaries = spark.createDataFrame([("a", "The dam burst.")], "cluster_id string, summary string")
    with pytest.raises(UsageError, match="'b' has extracts or answers, but no summary"):
        score_extracts(summaries, answers=write_rows(tmp_path / "answers.jsonl", {"id": "b", "answer": "dam"}))


def test_the_tables_are_rebuilt_and_summarize_scores_the_same_against_the_derived_answers(spark, example, tmp_path):
    assert cli.main(["reproduce-ntcir", str(example), "-o", str(tmp_path / "tables")]) == 0
    tables = {
        table["title"].split(".")[0]: table for table in json.loads((tmp_path / "tables/tables.json").read_text())
    }
    assert [len(tables[f"Table {number}"]["rows"]) for number in (6, 7, 8, 9)] == [4, 10, 4, 6]
    assert tables["Table 10"]["rows"][-1][0].endswith("in all")
    assert "derived from the reference summaries" in (tmp_path / "tables/tables.md").read_text()

    options = ["--preset", "fast", "--method", "paragraph-clusters", "--answers", str(tmp_path / "tables/answers")]
    assert cli.main(["summarize", str(example), "-o", str(tmp_path / "out"), "--format", "csv", *options]) == 0
    run = RunFolder(tmp_path / "out")
    _, rouge1, _, exact, _ = tables["Methods at their default length"]["rows"][1]
    means = run.metrics["means"]
    assert (100 * means["rouge1_f"], 100 * means["responsiveness_exact"]) == pytest.approx((rouge1, exact))

    # A run in CSV, with no refinement, opens in the explorer too.
    story = Explorer(run).story("bridge-closure")
    sentence = story["summary"]["sentences"][0]
    assert story["documents"][sentence["place"]].text[sentence["start"] : sentence["end"]] == sentence["text"]
