import json
import subprocess
import sys

import numpy as np
import pytest

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.models import embedder, hardware, pair_scorer, plain_embedder
from mdsum_udfs.models.bundle import bundle_of
from mdsum_udfs.models.runner import load_runner
from mdsum_udfs.settings import Settings


@pytest.fixture(scope="module")
def texts(example):
    documents = json.loads(example.read_text().splitlines()[0])["documents"]
    return [documents[0]["text"] * 3, *documents[0]["text"].split("\n\n"), *documents[1]["text"].split(". ")]


@pytest.fixture(scope="module")
def library_vectors(texts):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(Settings().encoder, device="cpu").encode(texts)


@pytest.fixture
def tiny_model(tmp_path, monkeypatch):
    """Saves a small model with random weights, of the given class."""
    import torch
    import transformers

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def save(model_class, seed=0):
        torch.manual_seed(seed)
        architecture = getattr(transformers, model_class)
        sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
        model = architecture(architecture.config_class(vocab_size=30522, initializer_range=0.2, **sizes)).eval()
        tokenizer = transformers.AutoTokenizer.from_pretrained(Settings().encoder)
        for part in (model, tokenizer):
            part.save_pretrained(tmp_path / "model")
        return str(tmp_path / "model"), model, tokenizer

    return save


@pytest.mark.parametrize(("precision", "mean", "worst"), [("float32", 0.99999, 0.9999), ("int8", 0.99, 0.97)])
def test_vectors_agree_with_sentence_transformers(texts, library_vectors, precision, mean, worst):
    cosines = (embedder(Settings(precision=precision))(texts) * library_vectors).sum(axis=1)
    assert cosines.mean() >= mean
    assert cosines.min() >= worst


def test_an_int8_vector_does_not_depend_on_its_batch(texts):
    embed = embedder(Settings(precision="int8"))
    np.testing.assert_array_equal(embed(texts), [embed([text])[0] for text in texts])


def test_a_bfloat16_vector_is_close_and_does_not_depend_on_its_batch(tiny_model):
    folder, _, _ = tiny_model("BertModel")
    texts = ["A car crashed.", "The river rose fast.", "Rain fell."]
    reduced, exact = (plain_embedder(Settings(encoder=folder, precision=name)) for name in ("bfloat16", "float32"))
    np.testing.assert_array_equal(reduced(texts)[2], reduced(texts[2:])[0])
    assert (reduced(texts) * exact(texts)).sum(axis=1).min() > 0.99


@pytest.mark.parametrize(
    "model_class", ["BertModel", "AlbertModel", "DistilBertModel", "RobertaModel", "XLMRobertaModel"]
)
def test_each_architectures_int8_graph_gives_its_own_states(tiny_model, model_class):
    folder, model, tokenizer = tiny_model(model_class)
    text = "Divers searched the river for the car on Monday."
    expected = model(tokenizer(text, return_tensors="pt").input_ids).last_hidden_state[0].mean(0).detach().numpy()
    settings = Settings(encoder=folder, precision="int8")
    assert load_runner("encoder", folder, settings).hardware.precision == "int8"
    assert plain_embedder(settings)([text])[0] @ expected / np.linalg.norm(expected) > 0.998


def test_an_architecture_with_no_int8_graph_runs_in_float32(tiny_model):
    folder, _, _ = tiny_model("MPNetModel")
    settings = Settings(encoder=folder, precision="int8")
    assert load_runner("encoder", folder, settings).hardware.precision == "float32"
    assert embedder(settings)(["Rain fell."]).shape == (1, 32)


def test_int8_leaves_telemetry_off(tmp_path):
    """With it on, ONNX Runtime stores an identifier of the machine in the user's cache."""
    bundle = str(bundle_of("encoder", Settings().encoder))
    program = f"from mdsum_udfs.models import *; embedder(Settings(encoder={bundle!r}, precision='int8'))(['Rain.'])"
    subprocess.run([sys.executable, "-B", "-c", program], env={"HOME": str(tmp_path)}, check=True)
    assert list(tmp_path.iterdir()) == []


def test_curly_and_straight_quotation_marks_score_alike(tiny_model):
    score = pair_scorer(Settings(order_model=tiny_model("BertForNextSentencePrediction")[0]))
    assert score([("“It’s shut.”", "Rain fell.")]) == score([('"It\'s shut."', "Rain fell.")])


@pytest.mark.parametrize(
    "model_class", ["BertForNextSentencePrediction", "BertForSequenceClassification", "AlbertForSequenceClassification"]
)
def test_pair_scores_are_the_checkpoints_log_odds(tiny_model, model_class):
    folder, model, tokenizer = tiny_model(model_class)
    pairs = [("A car crashed.", "Divers searched the river."), ("Divers searched the river.", "Rain fell.")]
    logits = model(**tokenizer(pairs, padding=True, return_tensors="pt")).logits.detach().numpy()
    for precision, tolerance in (("float32", 1e-4), ("int8", 0.08)):
        scores = pair_scorer(Settings(order_model=folder, precision=precision))(pairs)
        np.testing.assert_allclose(scores, logits[:, 0] - logits[:, 1], atol=tolerance)


def test_a_checkpoint_with_no_head_is_refused(tiny_model):
    with pytest.raises(UsageError, match="no trained next-sentence"):
        bundle_of("order_model", tiny_model("BertModel")[0])


def test_a_retrained_model_is_not_served_from_the_cache(tiny_model):
    first = bundle_of("encoder", tiny_model("BertModel")[0])
    assert bundle_of("encoder", tiny_model("BertModel", seed=1)[0]) != first


@pytest.mark.parametrize("kind", ["encoder", "order_model"])
def test_a_models_own_code_never_runs(tiny_model, tmp_path, kind):
    folder, _, _ = tiny_model("BertForNextSentencePrediction")
    (tmp_path / "model" / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}
    (tmp_path / "model" / "config.json").write_text(json.dumps(config))
    with pytest.raises(UsageError, match="cannot be loaded"):
        bundle_of(kind, folder)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("gpu", "bfloat16", "expected"),
    [(True, False, ("cuda:3", "float16")), (False, True, ("cpu", "bfloat16")), (False, False, ("cpu", "int8"))],
)
def test_the_device_and_precision_follow_the_hardware_and_the_task(monkeypatch, gpu, bfloat16, expected):
    monkeypatch.setattr(hardware, "_has_gpu", lambda: gpu)
    monkeypatch.setattr(hardware, "has_bfloat16_units", lambda: bfloat16)
    monkeypatch.setenv(hardware.GPU_VARIABLE, "3")
    monkeypatch.setenv("OMP_NUM_THREADS", "4")
    assert hardware.choose_hardware(Settings()) == hardware.Hardware(*expected, threads=4)
