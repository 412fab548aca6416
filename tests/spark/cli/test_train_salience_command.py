import json

import pytest

from invented_references import story_with_reference
from mdsum_spark import open_run
from mdsum_spark.cli import main

pytestmark = pytest.mark.usefixtures("spark")


def write(path, stories, references=True):
    rows = (
        {"id": story.cluster_id, "documents": [story.documents[0].text], "summary": story.references[0] * references}
        for story in stories
    )
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


def test_a_trained_model_learns_what_references_prefer_and_reaches_executors(tmp_path):
    taught = write(tmp_path / "taught.jsonl", map(story_with_reference, range(40)))
    assert main(["train-salience", taught, "-o", str(tmp_path / "model"), "--max-clusters", "30"]) == 0
    assert open_run(tmp_path / "model").record["counts"]["learned_from"] == 30

    story = story_with_reference("unseen")
    new = write(tmp_path / "new.jsonl", [story], references=False)
    options = ["--salience-model", str(tmp_path / "model"), "--sentences", "3", "--order", "position"]
    assert main(["summarize", new, "-o", str(tmp_path / "run"), *options]) == 0
    (row,) = open_run(tmp_path / "run").rows("summaries")
    assert " ".join(row["summary"].splitlines()[1:]) == story.references[0]


def test_input_without_references_is_refused(tmp_path, capsys):
    bare = write(tmp_path / "bare.jsonl", [story_with_reference(0)], references=False)
    assert main(["train-salience", bare, "-o", str(tmp_path / "model")]) != 0
    assert "no cluster has a reference" in capsys.readouterr().err
