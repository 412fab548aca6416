"""Sets orderers the puzzles of a cluster, and marks their answers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.batching import Asking, finished, run_together
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.core.errors import LimitError
from mdsum_udfs.evaluation.puzzles import LEAST_SENTENCES, Puzzle, closest_sources, shuffled_reference
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.models import PairScorer
from mdsum_udfs.ordering import orderer_of
from mdsum_udfs.ordering.pairs import source_pairs
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.opening import opening_scores
from mdsum_udfs.text.prepared import PreparedCluster

TextPair = tuple[str, str]
PAIRS_A_CLUSTER = 8


class Mark(NamedTuple):
    cluster_id: str
    task: str  # sources, shuffled or pairs
    orderer: str | None  # none for the task that asks the model directly
    measure: str  # tau, adjacent or accuracy
    value: float


def kendall_tau(order: Sequence[int], answer: Sequence[int]) -> float:
    """The share of pairs in the answer's order, less the share that are inverted."""
    place = {item: number for number, item in enumerate(answer)}
    places = np.array([place[item] for item in order])
    first, second = np.triu_indices(len(places), 1)
    return float(np.sign(places[second] - places[first]).mean())


def adjacent_accuracy(order: Sequence[int], answer: Sequence[int]) -> float:
    """The share of the answer's consecutive pairs that are consecutive in `order` too, the same way round."""
    return len(set(pairwise(order)) & set(pairwise(answer))) / (len(answer) - 1)


def mark_clusters(
    clusters: Sequence[Cluster], orderers: Mapping[str, Settings], settings: Settings, scorer: PairScorer | None = None
) -> list[Mark]:
    """With a `scorer`, its choice between the two orders of consecutive source sentences is marked as well."""
    known: dict[TextPair, float] = {}

    def score_once(pairs: list[TextPair]) -> NDArray[Any]:
        assert scorer, "only an orderer that was given a model asks for scores"
        new = [pair for pair in pairs if pair not in known]
        known.update(zip(new, scorer(new).tolist(), strict=True))
        return np.array([known[pair] for pair in pairs])

    tasks = [_mark_cluster(cluster, orderers, settings, scorer is not None) for cluster in clusters]
    marked: list[list[Mark]] = run_together(tasks, score_once)
    return [mark for marks in marked for mark in marks]


def _mark_cluster(
    cluster: Cluster, orderers: Mapping[str, Settings], settings: Settings, has_model: bool
) -> Asking[TextPair, list[Mark]]:
    try:
        prepared = prepare(cluster, settings)
    except LimitError:
        return []
    values: dict[tuple[str, str | None, str], list[float]] = defaultdict(list)
    for reference in cluster.references:
        puzzles = {
            "sources": closest_sources(prepared, reference),
            "shuffled": shuffled_reference(prepared, reference, settings),
        }
        for task, puzzle in puzzles.items():
            if len(puzzle.answer) < LEAST_SENTENCES:
                continue
            for name, its_settings in orderers.items():
                order = yield from _solve(puzzle, its_settings)
                values[task, name, "tau"].append(kendall_tau(order, puzzle.answer))
                values[task, name, "adjacent"].append(adjacent_accuracy(order, puzzle.answer))
    if has_model:
        values["pairs", None, "accuracy"] = yield from _prefers_true_order(prepared, settings)
    return [Mark(cluster.cluster_id, *key, fmean(found)) for key, found in values.items() if found]


def _solve(puzzle: Puzzle, settings: Settings) -> Asking[TextPair, list[int]]:
    # No method chose these sentences, so the opening score stands in for its score. Sorting hides the answer.
    scores = opening_scores(puzzle.cluster)
    outcome = orderer_of(settings).order(puzzle.cluster, {at: scores[at] for at in sorted(puzzle.answer)}, settings)
    return (yield from finished(outcome))


def _prefers_true_order(cluster: PreparedCluster, settings: Settings) -> Asking[TextPair, list[float]]:
    random = Random(f"{settings.seed} {cluster.source.cluster_id}")
    pairs = [(pair.first, pair.second) for pair in source_pairs(cluster, random)]
    pairs = random.sample(pairs, min(len(pairs), PAIRS_A_CLUSTER))
    scores = yield pairs + [(second, first) for first, second in pairs]
    return ((1 + np.sign(scores[: len(pairs)] - scores[len(pairs) :])) / 2).tolist()
