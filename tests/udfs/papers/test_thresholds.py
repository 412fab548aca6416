import numpy as np
import pytest
from sklearn.metrics import davies_bouldin_score, silhouette_score

from mdsum_udfs.core.batching import run_together
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.methods.synonym_graph.sentence_groups import cut_tree, linkage_tree
from mdsum_udfs.papers.huang.thresholds import choose_threshold, judge_thresholds, validity
from mdsum_udfs.settings import Settings


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("threshold", [0.2, 0.5, 0.8, 0.999])
def test_both_indices_equal_those_of_scikit_learn(seed, threshold):
    vectors = np.random.default_rng(seed).normal(size=(40, 5))
    vectors = np.r_[vectors, vectors[:3]]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    labels = cut_tree(linkage_tree(vectors), threshold)
    ours = validity(vectors @ vectors.T, labels)
    assert ours["silhouette"] == pytest.approx(silhouette_score(vectors, labels), abs=1e-6)
    assert ours["davies_bouldin"] == pytest.approx(davies_bouldin_score(vectors, labels), abs=1e-6)


def test_merging_nothing_scores_zero_and_merging_everything_is_left_out():
    angles = np.array([0, 0.3, 1.2, 1.5])
    clusters = [Cluster.from_texts([text]) for text in ("Rain fell. It poured. Oil rose. It soared.", "Rain fell.")]
    tasks = [judge_thresholds(prepare(cluster, Settings(filters=False)), [0, 0.7, 0.99]) for cluster in clusters]
    four_sentences, one_sentence = run_together(tasks, lambda texts: np.c_[np.cos(angles), np.sin(angles)])
    assert [(row["threshold"], row["alone"]) for row in four_sentences] == [(0.7, 0), (0.99, 1)]
    assert (four_sentences[1]["silhouette"], four_sentences[1]["davies_bouldin"]) == (0, 0)
    assert one_sentence == []


def test_the_choice_weighs_both_indices_alike():
    points = [(0.3, 0.10, 90.0), (0.5, 0.09, 20.0), (0.9, 0.01, 10.0)]
    choice = choose_threshold(
        [dict(zip(("threshold", "silhouette", "davies_bouldin"), p, strict=True)) for p in points]
    )
    assert (choice["best_silhouette"], choice["threshold"], choice["best_davies_bouldin"]) == (0.3, 0.5, 0.9)
