"""Encoders other than the default: sentence-transformers is the oracle for vectors, and the default for the scale."""

import json

import numpy as np
import pytest

from mdsum_udfs.core.cluster import Cluster, Document
from mdsum_udfs.models import embedder, plain_embedder, vector_stamp
from mdsum_udfs.refinement.small_corpus import refine_stories
from mdsum_udfs.settings import Settings

E5 = "intfloat/e5-small-v2"
TEXTS = ["Divers searched the river for the car on Monday.", "Rain fell.", "The Mayor of Köln resigned. " * 9]


@pytest.fixture(scope="module")
def body(tmp_path_factory):
    """A small BERT with random weights."""
    import torch
    import transformers

    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("body")
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    transformers.BertModel(transformers.BertConfig(initializer_range=0.2, **sizes)).save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(Settings().encoder).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def saved(body, tmp_path, monkeypatch):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Dense, Pooling, Transformer

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def save(name="model", pooling="mean", include_prompt=True, prompt=None, dense=False, truncate_dim=None):
        layers = [Transformer(body, max_seq_length=24), Pooling(32, pooling, include_prompt=include_prompt)]
        prompts = {"prompts": {"own": prompt}, "default_prompt_name": "own"} if prompt else {}
        model = SentenceTransformer(modules=layers + [Dense(32, 16)] * dense, device="cpu", **prompts)
        model.save(str(tmp_path / name), create_model_card=False)
        config = tmp_path / name / "config_sentence_transformers.json"
        config.write_text(json.dumps(json.loads(config.read_text()) | {"truncate_dim": truncate_dim}))
        return str(tmp_path / name)

    return save


def assert_agrees_with_the_library(name, least_in_int8, **options):
    from sentence_transformers import SentenceTransformer

    expected = SentenceTransformer(name, device="cpu").encode(TEXTS, normalize_embeddings=True, **options)
    exact, reduced = (plain_embedder(Settings(encoder=name, precision=each))(TEXTS) for each in ("float32", "int8"))
    np.testing.assert_allclose(exact, expected, atol=1e-5)
    assert (reduced * expected).sum(axis=1).min() > least_in_int8
    return exact


@pytest.mark.parametrize(
    "options",
    [
        {"pooling": "cls"},
        {"pooling": "max"},
        {"dense": True},
        {"prompt": "Find the news: "},
        {"prompt": "Find the news: ", "include_prompt": False},
        {"prompt": "Find the news: ", "include_prompt": False, "pooling": "cls"},
    ],
    ids=str,
)
def test_vectors_follow_the_models_own_configuration(saved, options):
    assert_agrees_with_the_library(saved(**options), 0.998)


def test_vectors_are_cut_to_the_models_truncate_dim(saved):
    assert assert_agrees_with_the_library(saved(truncate_dim=12), 0.998).shape == (len(TEXTS), 12)


@pytest.mark.parametrize(
    ("name", "prompt"), [("multilingual-e5-large", "query: "), ("multilingual-e5-large-instruct", "")]
)
def test_e5_gets_the_prompt_that_it_does_not_declare(saved, name, prompt):
    folder = saved(name)
    assert_agrees_with_the_library(folder, 0.998, prompt=prompt)


def test_a_calibrated_vector_does_not_depend_on_its_batch_and_has_a_stamp(saved):
    settings = Settings(encoder=saved(), precision="int8")
    embed = embedder(settings)
    assert not np.allclose(embed(TEXTS), plain_embedder(settings)(TEXTS), atol=0.01)
    np.testing.assert_array_equal(embed(TEXTS), [embed([text])[0] for text in TEXTS])
    assert vector_stamp(settings) not in (None, vector_stamp(Settings(encoder=saved("other", prompt="News: "))))


def test_the_default_encoder_is_used_as_it_comes():
    np.testing.assert_array_equal(embedder(Settings())(TEXTS), plain_embedder(Settings())(TEXTS))
    assert vector_stamp(Settings()) is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "prompt"),
    [
        (E5, "query: "),
        ("sentence-transformers/all-mpnet-base-v2", ""),
        ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", ""),
    ],
)
def test_published_models_agree_with_the_library(name, prompt):
    assert_agrees_with_the_library(name, 0.97, prompt=prompt)


@pytest.mark.slow
def test_the_papers_filter_tells_one_story_from_two_with_e5(example):
    stories = [json.loads(line)["documents"] for line in example.read_text().splitlines()[0:4:3]]
    bridge, other = ([each["text"] for each in story] for story in stories)
    for texts, kept in ((bridge[:2], 2), ([bridge[0], other[0]], 0)):
        cluster = Cluster("story", tuple(Document(str(number), text) for number, text in enumerate(texts)))
        (story,) = refine_stories([cluster], Settings(preset="paper", encoder=E5))
        assert len(story.kept) == kept
