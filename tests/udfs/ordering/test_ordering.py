import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import kendalltau

from mdsum_spark import rouge
from mdsum_udfs.core.batching import run_together
from mdsum_udfs.core.cluster import Cluster, Document
from mdsum_udfs.evaluation.coherence import adjacent_accuracy, kendall_tau, mark_clusters
from mdsum_udfs.evaluation.puzzles import closest_sources, shuffled_reference
from mdsum_udfs.evaluation.statistics import paired_test
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.methods.summarizer import summarize_clusters
from mdsum_udfs.ordering import needs_pair_model, order_name, orderer_of
from mdsum_udfs.ordering.best_order import best_order
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.opening import opening_scores
from order_models import DAYS, week

UNFILTERED = Settings(filters=False)
ORDERS = ("position", "date", "random", "chain", "search")
LEAD = "A storm closed the Alder Bay Bridge on Monday and cut the only road between Port Merrin and Skerry Island."


def prepared(*documents):
    fields = (document if isinstance(document, dict) else {"text": " ".join(document)} for document in documents)
    return prepare(Cluster("story", tuple(Document(str(at), **each) for at, each in enumerate(fields))), UNFILTERED)


def next_day(pairs):
    """A model that knows that each day is followed by the next."""
    days = [[DAYS.index(text.split()[-1][:-1]) for text in pair] for pair in pairs]
    return np.array(
        [5.0 if second == first + 1 else -abs(second - first) - 3 * (second < first) for first, second in days]
    )


def ordered(cluster, picks, model=next_day, **options):
    settings = Settings(**options)
    picks = picks if isinstance(picks, dict) else dict.fromkeys(picks, 0.0)
    return run_together([orderer_of(settings).order(cluster, picks, settings)], model)[0]


def test_position_takes_every_first_sentence_before_any_second():
    assert ordered(prepared(week(1), week(2)), [6, 1, 5, 3], order="position") == [5, 1, 6, 3]


def test_date_goes_article_by_article_with_the_undated_last():
    dates = (None, "2020-05-02T00:00:00Z", "2020-05-01T00:00:00Z")
    cluster = prepared(*({"text": " ".join(week(seed)), "date": date} for seed, date in enumerate(dates)))
    assert ordered(cluster, [0, 5, 14, 11], order="date") == [11, 14, 5, 0]


def test_random_order_follows_the_seed_and_not_the_order_of_the_picks():
    cluster, picks = prepared(week(1), week(2)), list(range(10))
    first = ordered(cluster, picks, order="random")
    assert first == ordered(cluster, picks[::-1], order="random") != ordered(cluster, picks, order="random", seed=1)


def test_the_chain_starts_at_the_best_of_the_earliest_and_follows_the_model():
    monday, tuesday, wednesday, thursday, friday = week(1)
    cluster = prepared([thursday, wednesday], [monday, friday, tuesday])
    asked = []

    def model(pairs):
        asked.append(len(pairs))
        return next_day(pairs)

    assert ordered(cluster, {0: 0.1, 1: 0.9, 2: 0.2, 3: 0.9, 4: 0.9}, model, order="chain") == [2, 4, 1, 0, 3]
    assert asked == [4, 3, 2]


@pytest.mark.parametrize("options", [*({"order": name} for name in ORDERS), {"order_model": "any"}])
@given(picks=st.sets(st.integers(0, 29)), leaning=st.sets(st.integers(0, 29).filter(lambda index: index % 5)))
def test_every_pick_stands_once_and_straight_after_the_one_it_needs(options, picks, leaning):
    cluster = prepared(*map(week, range(6)))
    for index in leaning:
        cluster.sentences[index] = replace(cluster.sentences[index], needs=index - 1)
    order = ordered(cluster, picks, **options)
    assert sorted(order) == sorted(picks)
    assert {(index - 1, index) for index in leaning & picks if index - 1 in picks} <= set(itertools.pairwise(order))


@pytest.mark.parametrize("seed", range(12))
def test_the_search_finds_the_best_of_all_orders(seed):
    random, count = np.random.default_rng(seed), 1 + seed % 6
    before, link, start = (
        random.normal(size=(count, count)),
        random.normal(size=(count, count)),
        random.normal(size=count),
    )

    def total(order):
        far = sum(before[pair] for pair in itertools.combinations(order, 2))
        return start[order[0]] + far + sum(link[pair] for pair in itertools.pairwise(order))

    assert tuple(best_order(before, link, start)) == max(itertools.permutations(range(count)), key=total)


def test_the_search_opens_with_the_sentence_that_tells_the_story():
    other = ["Nobody expected it.", "The storm closed the road to Skerry Island.", "The bridge at Port Merrin is old."]
    cluster = prepared(other, ["Morning came.", LEAD])
    assert opening_scores(cluster).argmax() == 4
    assert ordered(cluster, [0, 2, 4])[0] == 4


@given(st.sets(st.integers(0, 39), min_size=2))
def test_the_search_keeps_the_order_of_each_article(picks):
    cluster = prepared(*map(week, range(8)))
    order = ordered(cluster, picks)
    assert sorted(order, key=lambda index: cluster.sentences[index].document) == sorted(picks)


def test_a_pick_between_a_sentence_and_its_antecedent_stays_between_them():
    cluster = prepared(week(1), week(2))
    cluster.sentences[3] = replace(cluster.sentences[3], needs=0)
    assert ordered(cluster, [0, 2, 3, 5, 6], order="position") == [0, 2, 3, 5, 6]


@pytest.mark.parametrize("flip", [1, -1])
def test_the_search_gives_a_name_in_full_before_it_is_shortened(flip):
    texts = ["Repairs worry engineer Odile Varga.", "Costs alarm engineer Varga greatly."][::flip]
    cluster = prepared([LEAD], *([text] for text in texts))
    assert "Odile" in cluster.sentences[ordered(cluster, range(3))[1]].text


@pytest.mark.parametrize("flip", [1, -1])
def test_the_search_puts_the_earlier_report_first(flip):
    reports = [
        {"text": "Divers found cracks.", "date": "2020-05-01"},
        {"text": "Crews poured cement.", "date": "2020-05-03"},
    ]
    cluster = prepared([LEAD], *reports[::flip])
    assert cluster.sentences[ordered(cluster, range(3))[1]].text == "Divers found cracks."


def test_a_model_improves_the_search():
    clusters = [Cluster.from_texts(week(seed), str(seed), references=(" ".join(week(seed)),)) for seed in range(20)]
    marks = mark_clusters(clusters, {"alone": Settings(), "helped": Settings(order_model="any")}, Settings(), next_day)
    alone, helped = (
        np.mean([mark.value for mark in marks if mark[1:4] == ("shuffled", name, "adjacent")])
        for name in ("alone", "helped")
    )
    assert helped > alone + 0.2


@pytest.mark.parametrize(
    ("options", "name", "needs_model"),
    [
        ({}, "search", False),
        ({"preset": "fast"}, "search", False),
        ({"preset": "paper"}, "chain", True),
        ({"order_model": "any"}, "search", True),
        ({"method": "paragraph-clusters"}, "date", False),
        ({"method": "paragraph-clusters", "order": "position"}, "position", False),
    ],
)
def test_which_orderer_runs(options, name, needs_model):
    assert (order_name(Settings(**options)), needs_pair_model(Settings(**options))) == (name, needs_model)


@given(st.permutations(range(7)))
def test_tau_equals_scipys(order):
    answer = [3, 1, 4, 0, 5, 2, 6]
    assert kendall_tau(order, answer) == pytest.approx(kendalltau(np.argsort(order), np.argsort(answer)).statistic)


def test_adjacent_accuracy_counts_only_neighbours_the_right_way_round():
    assert adjacent_accuracy([2, 3, 1, 0, 4], [0, 1, 2, 3, 4]) == 1 / 4


def test_each_reference_sentence_finds_its_closest_source_once():
    cluster = prepared(["Divers found cracks in a pier.", "Crews poured cement."], ["Ferries will sail hourly."])
    reference = "A ferry sails hourly. Nothing matches here. Cracks were found. Hourly ferries are new."
    assert closest_sources(cluster, reference).answer == [2, 0]


def test_a_shuffled_reference_hides_its_order_from_position():
    puzzle = shuffled_reference(prepared(week(1)), "– " + " ".join(week(2)), Settings())
    assert [puzzle.cluster.sentences[index].text for index in puzzle.answer] == week(2)
    assert {sentence.position for sentence in puzzle.cluster.sentences} == {0}
    assert puzzle.answer != sorted(puzzle.answer)


def test_the_search_beats_position_on_real_news(dev):
    clusters = [Cluster.from_texts(row["documents"], row["id"], references=(row["summary"],)) for row in dev]
    marks = mark_clusters(clusters, {name: Settings(order=name) for name in ("search", "position")}, Settings())
    search, position = (
        [mark.value for mark in marks if mark[1:4] == ("sources", name, "tau")] for name in ("search", "position")
    )
    assert paired_test(search, position).low > 0


def test_a_real_summary_opens_nearer_to_its_reference_than_an_article_does(dev):
    summaries = summarize_clusters([Cluster.from_texts(row["documents"]) for row in dev], Settings(preset="fast"))
    leads = summarize_clusters(
        [Cluster.from_texts(row["documents"]) for row in dev], Settings(preset="fast", method="lead", sentences=1)
    )
    tops = [" ".join(row["summary"].split()[:50]) for row in dev]
    ours, theirs = (
        rouge([each.summary.partition("\n")[0] for each in system], tops, metrics=("rouge1",))["rouge1_f"]
        for system in (summaries, leads)
    )
    assert paired_test(ours, theirs).low > 0
