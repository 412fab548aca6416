import json

import networkx
import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.methods import synonym_graph
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.methods.summarizer import summarize_clusters
from mdsum_udfs.methods.synonym_graph.graph import sentence_ranks, synonym_matrix
from mdsum_udfs.methods.synonym_graph.sentence_groups import hierarchical_groups
from mdsum_udfs.models.runner import Runner
from mdsum_udfs.settings import Settings
from mdsum_udfs.text import lexicon

PAPER = Settings(preset="paper", order="position")
REPEATS = [
    "A car crashed into the river on Monday night. Divers searched for the driver. Rain slowed the work.",
    "On Monday night a car crashed into the river. The mayor promised a new fence. Schools stayed open.",
]


def summary_lines(texts, **options):
    (summary,) = summarize_clusters([Cluster.from_texts(texts)], Settings.of(PAPER, **options))
    return summary.summary.split("\n")


def edges(text, **options):
    settings = Settings.of(PAPER, **options)
    holds = synonym_matrix(prepare(Cluster.from_texts([text]), settings), settings)
    return (holds @ holds.T).toarray()


@pytest.fixture
def embedded(monkeypatch):
    texts, run = [], Runner.run
    monkeypatch.setattr(Runner, "run", lambda self, batch: texts.extend(batch) or run(self, batch))
    return texts


def test_an_edge_weighs_the_synonyms_that_two_sentences_share():
    weights = edges("The cars vanished. An automobile rusted. A goose vanished.")
    assert weights[0, 1] == len({"car", "auto", "automobile", "machine", "motorcar"})
    assert weights[0, 2] == 0
    assert edges("The cars vanished. A goose vanished.", parts_of_speech="noun,verb")[0, 1] > 0


def test_the_lexicon_agrees_with_nltk(nltk_data, example):
    from nltk.corpus import wordnet

    for word in sorted({word for word in example.read_text().lower().split() if word.isalpha()}):
        for part, tag in (("noun", "n"), ("verb", "v"), ("adjective", "a")):
            expected = {name.lower() for synset in wordnet.synsets(word, tag) for name in synset.lemma_names()}
            assert lexicon.synonyms(word, part) == expected, word


def test_nltks_tagger_tells_a_noun_from_the_same_word_as_a_verb(nltk_data):
    text = "They will name it. She lost the name."
    assert edges(text)[0, 1] > 0
    assert edges(text, tagger="nltk")[0, 1] == 0


def test_pagerank_equals_networkx(example):
    for line in example.read_text().splitlines()[:6]:
        cluster = prepare(Cluster.from_texts([item["text"] for item in json.loads(line)["documents"]]), PAPER)
        holds = synonym_matrix(cluster, PAPER)
        weights = (holds @ holds.T).toarray()
        np.fill_diagonal(weights, 0)
        expected = networkx.pagerank(networkx.from_numpy_array(weights), alpha=0.85, tol=1e-12, max_iter=1000)
        ranks = sentence_ranks(cluster, PAPER)
        np.testing.assert_allclose(ranks / ranks.sum(), list(expected.values()), rtol=1e-5)
        assert ranks[weights.sum(axis=1) == 0] == pytest.approx(0.15)


@pytest.mark.parametrize("similarity", [0.3, 0.6, 0.9])
def test_groups_equal_scikit_learns(similarity):
    vectors = np.random.default_rng(0).normal(size=(80, 4)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    expected = AgglomerativeClustering(None, metric="cosine", linkage="average", distance_threshold=1 - similarity)
    assert adjusted_rand_score(expected.fit_predict(vectors), hierarchical_groups(vectors, similarity)) == 1


@pytest.mark.parametrize("options", [{}, {"shortcuts": False}, {"clustering": "kmeans"}])
def test_a_paraphrase_is_not_picked_twice(options):
    lines = summary_lines(REPEATS, sentences=5, **options)
    assert len(lines) == 5
    assert sum("crashed" in line for line in lines) == 1


def test_without_clustering_the_best_ranked_sentences_are_picked_and_nothing_is_embedded(embedded):
    assert [("crashed" in line) for line in summary_lines(REPEATS, sentences=2, clustering="none")] == [True, True]
    assert not embedded


def test_position_picks_among_more_groups_than_are_wanted():
    assert not {"Rain slowed the work.", "Schools stayed open."}.intersection(summary_lines(REPEATS, sentences=3))


def test_only_picks_with_a_lexical_neighbour_are_embedded(embedded):
    summary_lines(REPEATS)
    assert sorted(embedded) == sorted(text.partition(" Divers")[0].partition(" The mayor")[0] for text in REPEATS)


def test_a_document_in_another_language_turns_the_shortcut_off(embedded):
    summary_lines([REPEATS[0], "Une voiture est tombée dans la rivière lundi soir. Des plongeurs cherchent encore."])
    assert len(embedded) == 5


def test_a_cluster_past_the_short_list_says_so(monkeypatch):
    monkeypatch.setattr(synonym_graph, "MOST_SENTENCES", 4)
    (summary,) = summarize_clusters([Cluster.from_texts(REPEATS)], PAPER)
    assert summary.note == "grouped the 4 earliest of 6 sentences"


def test_shortcuts_keep_the_summaries_of_real_clusters(dev):
    clusters = [Cluster.from_texts(row["documents"]) for row in dev if sum(map(len, row["documents"])) < 4000][:10]
    exact = Settings.of(PAPER, shortcuts=False, precision="float32")
    assert summarize_clusters(clusters, PAPER) == summarize_clusters(clusters, exact)
