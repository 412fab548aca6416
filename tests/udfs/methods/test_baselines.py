import itertools
import math
from collections import Counter

import networkx as nx
import numpy as np
import pytest

from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.core.errors import LimitError
from mdsum_udfs.evaluation.rouge import rouge
from mdsum_udfs.methods import baselines, method_of
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.methods.selection import Budget
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.language import get_language

METHODS = ("lead", "lexrank", "textrank", "sumbasic", "klsum", "oracle")
DOCUMENTS = [
    "The river flooded the old town on Monday. Crews closed the bridge over the river. A baker sold rye all day. "
    "The mayor asked the town to stay at home. She spoke for an hour about the flood.",
    "Heavy rain flooded the town and closed a bridge. Schools in the valley stayed shut. Crews pumped river water from "
    "cellars in the old town. Forecasters expect more rain on Friday.",
]
REFERENCE = "Forecasters expect more rain on Friday. Crews closed the bridge over the river."
NO_BUDGET = Budget()


def select(method, budget=NO_BUDGET, texts=DOCUMENTS, references=(REFERENCE,), filters=False):
    settings = Settings(method=method, filters=filters)
    cluster = prepare(Cluster.from_texts(texts, references=references), settings)
    return cluster, method_of(settings).select(cluster, budget, settings)


def bags_of(cluster):
    return [Counter(get_language("en").content_stems(sentence.text)) for sentence in cluster.sentences]


def assert_ranks_equal_networkx(selection, size, weight):
    graph = nx.empty_graph(size)
    pairs = itertools.combinations(range(size), 2)
    graph.add_weighted_edges_from((a, b, weight(a, b)) for a, b in pairs if weight(a, b))
    expected = nx.pagerank(graph, tol=1e-12, max_iter=1000)
    total = sum(selection.scores.values())
    assert {index: score / total for index, score in selection.scores.items()} == pytest.approx(expected, abs=1e-6)


def test_lead_takes_three_sentences_of_each_document_in_turn():
    assert list(select("lead")[1].scores) == [0, 5, 1, 6, 2, 7]
    assert list(select("lead", Budget(sentences=7))[1].scores) == [0, 5, 1, 6, 2, 7, 3]


def test_lexrank_is_pagerank_over_close_sentences():
    cluster, selection = select("lexrank")
    counts = bags_of(cluster)
    idf = {stem: math.log(10 / sum(stem in bag for bag in counts)) for bag in counts for stem in bag}
    vectors = np.array([[bag[stem] * weight for stem, weight in idf.items()] for bag in counts])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    assert_ranks_equal_networkx(selection, 9, lambda a, b: int(vectors[a] @ vectors[b] > 0.1))


def test_textrank_is_pagerank_over_shared_words():
    cluster, selection = select("textrank")
    counts = bags_of(cluster)
    lengths = [math.log(bag.total()) for bag in counts]
    assert_ranks_equal_networkx(selection, 9, lambda a, b: len(counts[a] & counts[b]) / (lengths[a] + lengths[b]))


def test_sumbasic_turns_away_from_words_that_it_has_used():
    texts = ["Flood hits town. Flood hits port. Flood hits farm. Prices rise. Prices rise fast."]
    assert list(select("sumbasic", Budget(sentences=2), texts)[1].scores) == [0, 3]


def test_klsum_adds_the_sentence_that_leaves_the_least_divergence():
    cluster, selection = select("klsum", Budget(sentences=4))
    counts = bags_of(cluster)
    source = sum(counts, Counter())

    def divergence(picks):
        summary = sum((counts[pick] for pick in picks), Counter())
        total = summary.total() + 0.5 * len(source)
        return sum(n * math.log(n / source.total() / ((summary[stem] + 0.5) / total)) for stem, n in source.items())

    picks = []
    for _ in range(4):
        picks.append(min(set(range(9)) - set(picks), key=lambda pick: round(divergence([*picks, pick]), 9)))
    assert list(selection.scores) == picks


def test_the_oracle_finds_the_reference_and_stops():
    assert set(select("oracle")[1].scores) == {1, 8}
    with pytest.raises(LimitError, match="needs a reference"):
        select("oracle", references=())


@pytest.mark.parametrize("method", METHODS)
def test_budgets_hold_and_a_leaning_sentence_never_comes_alone(method):
    for budget in (
        Budget(words=3),
        Budget(words=25),
        Budget(characters=120),
        Budget(sentences=3),
        Budget(sentences=50),
    ):
        cluster, selection = select(method, budget, filters=True)
        picks = [cluster.sentences[index] for index in selection.scores]
        text = "\n".join(sentence.text for sentence in picks)
        assert len(text.split()) <= (budget.words or math.inf)
        assert len(text) <= (budget.characters or math.inf)
        assert bool(picks) == (budget.words != 3)
        assert not budget.sentences or len(picks) == min(budget.sentences, len(cluster.sentences))
        assert {sentence.needs for sentence in picks} <= {None, *selection.scores}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("texts", [["Rain."], ["It is. So it was."], ["Cats purr.", "Oil fell."], ["東京で地震。雨。"]])
def test_odd_clusters_get_a_summary_with_finite_scores(method, texts):
    scores = select(method, texts=texts)[1].scores
    assert scores
    assert np.isfinite(list(scores.values())).all()


@pytest.mark.parametrize("method", ["lexrank", "textrank"])
def test_a_large_cluster_is_ranked_on_a_short_list_and_says_so(method, monkeypatch):
    monkeypatch.setattr(baselines, "MOST_GRAPH_SENTENCES", 4)
    selection = select(method, Budget(sentences=5))[1]
    assert "4 of 9 sentences" in selection.note
    assert len(selection.scores) == 5
    assert 2 not in selection.scores


def test_on_real_news_the_oracle_is_far_above_every_baseline_and_those_above_chance(dev):
    rows = dev[:40]
    references = [row["summary"] for row in rows]

    def mean_score(summaries):
        return rouge(summaries, references, metrics="rouge2")["rouge2_f"].mean()

    scores = {}
    for method in METHODS:
        outcomes = [select(method, texts=row["documents"], references=(row["summary"],)) for row in rows]
        scores[method] = mean_score(
            ["\n".join(cluster.sentences[index].text for index in chosen.scores) for cluster, chosen in outcomes]
        )
    last_nine = mean_score(["\n".join(each.text for each in cluster.sentences[-9:]) for cluster, _ in outcomes])
    assert scores.pop("oracle") > 1.8 * max(scores.values())
    assert min(scores.values()) > last_nine
