import json

import pandas as pd
import pytest
from pyspark.sql import functions as F

from conftest import ROOT
from mdsum_spark import __version__, aggregate, cli, evaluate, open_run, rouge, rouge_column

REFERENCES = [
    "The river flooded the town.\nCrews closed the bridge.",
    "Prices rose again in May.",
    "東京で地震があった",
]
GOOD = ["Crews closed the bridge.\nThe river flooded.", "Prices rose in May.", "東京で地震"]
POOR = ["A bridge stood there.", "", "大阪で雨"]
IDS = ["flood", "prices", "quake"]


def write_rows(path, **columns):
    pd.DataFrame(columns).to_json(path, orient="records", lines=True)
    return path


def write_lines(path, texts, separator="<n>"):
    path.write_text("".join(text.replace("\n", separator) + "\r\n" for text in texts), encoding="utf-8")
    return path


def run(tmp_path, *arguments):
    assert cli.main(["evaluate", *map(str, arguments), "-o", str(tmp_path / "out")]) == 0
    return json.loads((tmp_path / "out" / "metrics.json").read_text()), pd.read_parquet(tmp_path / "out" / "scores")


def refusal(tmp_path, capsys, *arguments):
    assert cli.main(["evaluate", *map(str, arguments), "-o", str(tmp_path / "refused")]) == 2
    return capsys.readouterr().err.strip().splitlines()[-1]


def test_dataframe_scores_equal_those_in_process_on_any_partitions(spark):
    rows = [*zip(IDS, [GOOD[0], None, GOOD[2]], REFERENCES, strict=True), ("unreferenced", "Text.", None)]
    frame = spark.createDataFrame(rows, "id string, prediction string, summary string")
    expected = pd.DataFrame({"cluster_id": IDS, **rouge([GOOD[0], None, GOOD[2]], REFERENCES)})
    scores = evaluate(frame).cache()
    pd.testing.assert_frame_equal(scores.toPandas(), expected)
    metrics = aggregate(scores)
    assert metrics == aggregate(evaluate(frame.repartition(3)))
    assert (metrics["count"], metrics["empty"], metrics["tokenizers"]) == (3, 1, {"ascii": 2, "unicode": 1})

    several = rouge_column("prediction", F.array(F.lit("Snow."), "summary"), languages=F.lit("fr"), metrics="rouge1")
    rows = frame.select(rouge_column("prediction", "summary").alias("one"), several.alias("several")).collect()
    assert [row.one.rouge2_f for row in rows] == [*expected["rouge2_f"], None]
    assert [row.several.rouge1_f > 0 for row in rows] == [True, False, True, False]
    assert {row.several.tokenizer for row in rows} == {"unicode"}


def test_a_table_with_its_own_references_is_scored(spark, tmp_path, capsys):
    table = tmp_path / "system.csv"
    cells = {"ID": [*IDS, "new"], "Prediction": [*POOR, "Text."], "Summary": [*REFERENCES, None]}
    pd.DataFrame(cells).to_csv(table, sep=";", index=False)
    metrics, scores = run(tmp_path, table, "--rouge", "perl")
    assert metrics["means"]["rouge1_f"] == pytest.approx(rouge(POOR, REFERENCES, rouge="perl")["rouge1_f"].mean())
    assert (sorted(scores["cluster_id"]), metrics["empty"]) == (IDS, 1)
    printed = capsys.readouterr().out
    assert "not scored" in printed
    assert "tokenizer:ascii+unicode" in printed


def test_a_table_alone_scores_as_it_does_when_joined(spark, tmp_path, capsys):
    table = write_rows(tmp_path / "system.jsonl", id=IDS, prediction=[*POOR[:2], GOOD[2]], summary=REFERENCES)
    alone, joined = run(tmp_path / "alone", table), run(tmp_path / "joined", table, "--references", table)
    assert alone[0] == joined[0]
    pd.testing.assert_frame_equal(*(each[1].set_index("cluster_id").sort_index() for each in (alone, joined)))
    twice = write_rows(tmp_path / "twice.jsonl", id=["a", "a", "b"], prediction=GOOD, summary=[None, *REFERENCES[1:]])
    assert "repeats the id 'a'" in refusal(tmp_path, capsys, twice)


def test_systems_are_joined_by_id_or_by_line_and_compared(spark, tmp_path):
    references = write_rows(tmp_path / "gold.jsonl", id=IDS, summary=REFERENCES)
    second_references = write_lines(tmp_path / "more.tgt", ["", "", POOR[2]])
    poor = write_rows(tmp_path / "poor.jsonl", id=IDS[::-1], summary=POOR[::-1])
    good = write_lines(tmp_path / "good.txt", GOOD)
    flags = "--references", references, second_references, "--sentence-separator", "<n>", "--split", "lines"
    metrics, scores = run(tmp_path, poor, good, *flags)
    both = [REFERENCES[0], REFERENCES[1], [REFERENCES[2], POOR[2]]]
    expected = {str(poor): rouge(POOR, both)["rougeLsum_f"], str(good): rouge(GOOD, both)["rougeLsum_f"]}
    assert "|sentences:lines|" in metrics["signature"]
    for name, table in scores.sort_values("cluster_id").groupby("system"):
        assert table["rougeLsum_f"].tolist() == expected[name].tolist()
    difference = metrics["comparisons"][str(good)]["rougeLsum_f"]["difference"]
    assert difference == pytest.approx((expected[str(good)] - expected[str(poor)]).mean())


def test_a_comparison_is_fair_and_counts_each_systems_gaps(spark, tmp_path, capsys):
    lines, one_line, gaps = (
        ROOT / f"tests/cases/meaning/system-{name}.jsonl" for name in ("lines", "one-line", "gaps")
    )
    skipping = tmp_path / "[bold]skipping.jsonl"
    skipping.write_text("".join(gaps.read_text().splitlines(keepends=True)[:-2]))
    metrics, _ = run(tmp_path, lines, one_line, gaps, skipping)
    assert {(test["difference"], test["p_value"]) for test in metrics["comparisons"][str(one_line)].values()} == {
        (0, 1)
    }
    assert metrics["signature"].endswith(f"|sentences:resplit|limit:none|references:best|nrefs:1|version:{__version__}")
    assert [system["means"]["rougeLsum_f"] for system in metrics["systems"].values()] == pytest.approx([1, 1, 0.7, 0.6])

    counts = open_run(tmp_path / "out").record["counts"]
    assert (counts["empty_predictions"], counts["missing_predictions"]) == (5, 2)
    assert [list(counts[f"{kind}_by_system"].values()) for kind in ("empty", "missing")] == [[0, 0, 3, 2], [0, 0, 0, 2]]
    assert f"{skipping} (2 empty, 2 missing)" in capsys.readouterr().out
    assert f"{gaps}: 3 empty and 0 missing of 10 predictions" in (tmp_path / "out/report.html").read_text()


@pytest.fixture(scope="module")
def lead_run(spark, example, tmp_path_factory):
    """A run that has dropped some stories, on an input whose ids are not in alphabetical order."""
    stories = tmp_path_factory.mktemp("lead") / "news.jsonl"
    stories.write_text(example.read_text())
    flags = "--preset", "fast", "--method", "lead", "--min-documents", "3", "--format", "csv"
    assert cli.main(["run", str(stories), "-o", str(stories.parent / "run"), *flags]) == 0
    assert open_run(stories.parent / "run").record["counts"]["summaries"]["removed"]
    return stories.parent / "run"


def test_a_run_is_scored_again_from_its_folder_alone(lead_run, tmp_path):
    assert run(tmp_path, lead_run)[0] == open_run(lead_run).metrics


def test_a_file_of_lines_is_compared_with_a_run_in_the_order_of_its_input(lead_run, tmp_path, capsys):
    stories = lead_run.with_name("news.jsonl")
    ids = [json.loads(line)["id"] for line in stories.read_text().splitlines()[:6]]
    summaries = {row["cluster_id"]: row["summary"] for row in open_run(lead_run).rows("summaries")}
    lines = write_lines(tmp_path / "lines.txt", [summaries[each] for each in ids], separator=" ")
    metrics, _ = run(tmp_path, lines, lead_run)
    assert metrics["count"] == open_run(lead_run).metrics["count"]
    assert {test["difference"] for test in metrics["comparisons"][str(lead_run)].values()} == {0}
    stories.unlink()
    assert "give that input as --references" in refusal(tmp_path, capsys, lead_run, lines)


def test_answers_are_scored_without_references(spark, tmp_path):
    system = write_rows(tmp_path / "system.jsonl", id=IDS, prediction=GOOD)
    answers = write_rows(tmp_path / "answers.jsonl", id=["flood", "prices"], answer=["the bridge", "June"])
    metrics, _ = run(tmp_path, system, "--answers", answers)
    assert (metrics["count"], metrics["means"]["responsiveness_exact"]) == (2, 0.5)
    assert "rouge1_f" not in metrics["means"]


def test_mismatches_are_named(spark, tmp_path, capsys):
    references = write_rows(tmp_path / "gold.jsonl", id=IDS, summary=REFERENCES)
    wrong = write_rows(tmp_path / "wrong.jsonl", id=["flood", "flood", "storm"], prediction=GOOD)
    message = refusal(tmp_path, capsys, wrong, "--references", references)
    assert all(part in message for part in ("repeats the id 'flood'", "lacks 2 ids (such as 'prices')", "'storm' not"))
    short = write_lines(tmp_path / "short.txt", GOOD[:2])
    assert f"has 2 lines, but {references} has 3" in refusal(tmp_path, capsys, short, "--references", references)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", '{"id": 1, "output": "A.", "summary": "B."}', "no column 'prediction', only id, output, summary"),
        ("a.jsonl", '{"id": 1, "prediction": "A."}', "holds no references"),
        ("a.jsonl", '{"id": 1, "prediction": "A.", "summary": "B."}\n{"id": 2,', "a.jsonl, row 2"),
        ("a.txt", "", "has no rows"),
    ],
)
def test_a_wrong_file_is_refused_before_spark_starts(tmp_path, capsys, name, content, cause):
    (tmp_path / name).write_text(content)
    assert cause in refusal(tmp_path, capsys, tmp_path / name)
    assert not (tmp_path / "refused").exists()
