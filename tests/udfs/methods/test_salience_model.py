import json
from pathlib import Path

import pytest

from invented_references import story_with_reference
from mdsum_spark import UsageError, summarize
from mdsum_udfs.methods.coverage.salience.model import (
    MODEL_FILE,
    load_model,
    local_copy,
)

STORED = Path(__file__).parents[2] / "data" / "salience-model"


def test_the_stored_example_of_format_1_still_prefers_what_it_learned():
    story = story_with_reference("unseen")
    trained = summarize(story.documents[0].text, salience_model=STORED, sentences=3, order="position")
    assert " ".join(trained.summary.splitlines()[1:]) == story.references[0]


def test_a_model_sets_the_default_length_from_its_references():
    text = story_with_reference("unseen").documents[0].text
    assert 0 < len(summarize(text, salience_model=STORED).sentences) < 4 < len(summarize(text).sentences)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda model: model | {"format_version": 99}, "format is 99"),
        (lambda model: model | {"left": [0] * len(model["left"])}, "do not fit"),
        (lambda model: model | {"feature": [500] * len(model["feature"])}, "do not fit"),
        (lambda model: model | {"value": model["value"][:-1]}, "do not fit"),
        (lambda model: ["not", "a", "model"], "Expected `object`"),
    ],
)
def test_a_damaged_model_is_refused_with_its_cause(tmp_path, change, cause):
    (tmp_path / MODEL_FILE).write_text(json.dumps(change(json.loads((STORED / MODEL_FILE).read_text()))))
    with pytest.raises(UsageError, match=cause):
        load_model(str(tmp_path))


def test_a_missing_model_is_named(tmp_path):
    with pytest.raises(UsageError, match="no salience model at"):
        summarize("The ferry sank on Monday.", salience_model=tmp_path)


def test_a_retrained_model_is_not_served_from_a_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    model, copies = json.loads((STORED / MODEL_FILE).read_text()), []
    for tokens in (20, 300):
        (tmp_path / MODEL_FILE).write_text(json.dumps(model | {"reference_tokens": tokens}))
        copies.append(local_copy(str(tmp_path)))
    assert [load_model(str(copy)).reference_tokens for copy in copies] == [20, 300]
