import csv
import itertools
import json

import pytest

from mdsum_spark.api.frames import read
from mdsum_spark.runs.folder import RunFolder
from mdsum_spark.stages.order_pairs import order_pairs
from mdsum_udfs.models import pair_scorer
from mdsum_udfs.settings import Settings
from order_models import STORED_MODEL, week, write_untrained_bert
from running import mdsum

pytestmark = pytest.mark.usefixtures("spark")


def write_weeks(path, count, with_references=False):
    rows = [{"id": str(seed), "documents": [" ".join(week(seed))]} for seed in range(count)]
    path.write_text("\n".join(json.dumps(row | {"summary": row["documents"][0] * with_references}) for row in rows))
    return path


def test_pairs_are_split_by_cluster_and_the_same_on_any_partitions(spark, tmp_path):
    clusters = read(spark, write_weeks(tmp_path / "weeks.jsonl", 200)).clusters
    one, five = (
        order_pairs(clusters.repartition(count), Settings(validation_share=0.3)).orderBy("shuffle").collect()
        for count in (1, 5)
    )
    assert one == five
    assert len({(row.first, row.second) for row in one}) == len(one) > 700
    train, validation = ({row.cluster_id for row in one if row.split == split} for split in ("train", "validation"))
    assert train.isdisjoint(validation)
    assert 40 < len(validation) < 80
    told = {(row.split, row.second, row.cluster_id) for row in one}
    drawn = [row for row in one if row.unrelated]
    assert len(drawn) > 200
    for row in drawn:
        assert any(entry[:2] == (row.split, row.unrelated) and entry[2] != row.cluster_id for entry in told)


def test_train_order_needs_no_references_and_writes_a_model_that_order_model_takes(tmp_path, capsys):
    options = ["--base-model", write_untrained_bert(tmp_path / "bert"), "--learning-rate", 0.01, "--epochs", 3]
    out = tmp_path / "model"
    assert mdsum("train-order", write_weeks(tmp_path / "weeks.jsonl", 300), "-o", out, *options) == 0
    assert "held-out pairs" in capsys.readouterr().out
    assert json.loads((out / "training.json").read_text())["validation_accuracy"]["mean"] > 0.9
    assert (out / "model.safetensors").is_file()
    pairs = list(itertools.pairwise(week(5000)))
    score = pair_scorer(Settings(order_model=str(out)))
    assert (score(pairs) > score([pair[::-1] for pair in pairs])).all()


@pytest.mark.slow
@pytest.mark.parametrize("recipe", ["compact", "paper"])
def test_each_recipe_learns_from_its_own_pretrained_base(tmp_path, recipe):
    weeks, out = write_weeks(tmp_path / "weeks.jsonl", 120), tmp_path / "model"
    # The paper's rate is meant for thousands of steps, and here there are eighty.
    options = ("--recipe", recipe, "--epochs", 2, "--learning-rate", 1e-4, "--validation-share", 0.15)
    assert mdsum("train-order", weeks, "-o", out, *options) == 0
    assert json.loads((out / "training.json").read_text())["validation_accuracy"]["low"] > 0.5


def test_coherence_compares_orderers_and_models(tmp_path, capsys):
    weeks, out = write_weeks(tmp_path / "weeks.jsonl", 40, with_references=True), tmp_path / "out"
    assert mdsum("coherence", weeks, "-o", out, "--order-model", STORED_MODEL, "--no-pretrained", "--sample", 30) == 0
    results = json.loads((out / "coherence.json").read_text())
    found = {(row["task"], row["measure"], row["orderer"], bool(row["model"])): row for row in results}
    assert found["sources", "tau", "position", False]["mean"] == 1
    assert found["sources", "tau", "random", False]["over_position"]["high"] < -0.5
    assert found["shuffled", "tau", "position", False]["low"] < 0.2
    assert found["shuffled", "tau", "search", True]["mean"] > found["shuffled", "tau", "search", False]["mean"]
    assert found["pairs", "accuracy", None, True]["mean"] > 0.9
    assert {row["count"] for row in results} == {30}
    assert "Shuffled reference summaries (30 stories" in capsys.readouterr().out


def test_coherence_without_references_says_so(tmp_path, capsys):
    assert mdsum("coherence", write_weeks(tmp_path / "weeks.jsonl", 3), "-o", tmp_path / "out", "--preset", "fast") == 2
    assert "needs reference summaries" in capsys.readouterr().err


@pytest.fixture(scope="module")
def study(spark, tmp_path_factory):
    """Two runs of other orders, and their sheet. Each article starts as a formula does."""
    folder = tmp_path_factory.mktemp("study")
    rows = ({"id": str(seed), "documents": ["=1+1 " + " ".join(week(seed)) + " Café."]} for seed in range(12))
    (folder / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for order in ("position", "random"):
        options = ("--order", order, "--method", "lead", "--sentences", 5, "--no-filters")
        assert mdsum("summarize", folder / "in.jsonl", "-o", folder / order, *options) == 0
    assert mdsum("rating", "export", folder / "position", folder / "random", "-o", folder, "--stories", 10) == 0
    return folder


def filled(study):
    """The sheet of a reader who likes the summaries of the position run."""
    liked = {row["summary"] for row in RunFolder(study / "position").rows("summaries")}
    with (study / "sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    return [header, *([*row[:5], *((5, 1) if row[4].removeprefix("'") in liked else (2, 2))] for row in rows)]


def save(path, rows, encoding="utf-8-sig", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def test_the_sheet_is_blind_holds_no_formula_and_is_never_overwritten(study, capsys):
    _, *rows = filled(study)
    assert len(rows) == 20
    assert {row[2] for row in rows if row[5] == 5} == {"A", "B"}
    assert "position" not in (study / "sheet.csv").read_text()
    assert not any(str(cell).startswith("=") for row in rows for cell in row)
    assert mdsum("rating", "export", study / "position", study / "random", "-o", study) == 2
    assert "already holds" in capsys.readouterr().err


def test_sheets_are_tallied_however_they_were_saved(study, tmp_path, capsys):
    header, *rows = filled(study)
    plain = save(tmp_path / "plain.csv", [header, *rows])
    untidy = [["My ratings"], [name.upper() for name in header], [], *reversed(rows)]
    assert (
        mdsum("rating", "tally", study / "key.json", plain, save(tmp_path / "b.csv", untidy, "cp1252", delimiter=";"))
        == 0
    )
    _, position, random = (line.split()[1:] for line in capsys.readouterr().out.splitlines())
    assert (position[:7], position[10]) == (["20", "0%", "0%", "0%", "0%", "100%", "5.00"], "2.00")
    assert (random[:7], random[10]) == (["20", "0%", "100%", "0%", "0%", "0%", "2.00"], "1.00")


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        (5, "6", "rating must be"),
        (5, "good", "rating must be"),
        (6, "3", "rank must be"),
        (0, "item-1", "another export"),
    ],
)
def test_a_wrong_cell_is_named(study, tmp_path, capsys, column, cell, cause):
    rows = filled(study)
    rows[3][column] = cell
    assert mdsum("rating", "tally", study / "key.json", save(tmp_path / "sheet.csv", rows)) == 2
    message = capsys.readouterr().err
    assert "row 3" in message
    assert cause in message


def test_an_unfilled_sheet_is_refused(study, capsys):
    assert mdsum("rating", "tally", study / "key.json", study / "sheet.csv") == 2
    assert "no rating" in capsys.readouterr().err


def test_an_empty_sheet_among_filled_ones_is_refused(study, tmp_path, capsys):
    sheets = save(tmp_path / "filled.csv", filled(study)), save(tmp_path / "empty.csv", [])
    assert mdsum("rating", "tally", study / "key.json", *sheets) == 2
    assert "empty.csv: the file has no records" in capsys.readouterr().err
