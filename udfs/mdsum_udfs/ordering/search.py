"""Searches whole orders for the one that best fits position, source, date, names and, given a model, pair scores."""

import math
from itertools import permutations

import numpy as np

from mdsum_udfs.core.arrays import Floats, Integers
from mdsum_udfs.core.batching import Asking
from mdsum_udfs.ordering.best_order import MOST_ITEMS, best_order
from mdsum_udfs.ordering.evidence import Evidence
from mdsum_udfs.ordering.runs import Picks, Run, joined, runs_of, seam
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.opening import opening_scores
from mdsum_udfs.text.prepared import PreparedCluster

# Small, since positions say more. Five times the weight on seams puts source sentences in a worse order than no model.
_MODEL_SEAM_WEIGHT = 0.1
_MODEL_PRECEDENCE_WEIGHT = 0.1
# A sentence with this opening score opens the summary, whatever else speaks for another.
_TELLS_THE_STORY = 0.9
# More than all other evidence can make up: sentences of one article keep their order, and days theirs.
_FORBIDDEN = -1e6


def order(cluster: PreparedCluster, picks: Picks, settings: Settings) -> Asking[tuple[str, str], list[int]]:
    runs = runs_of(cluster, picks)
    if len(runs) < 2:
        return joined(runs)
    evidence = Evidence(cluster)
    heads, tails = np.array([run[0] for run in runs]), np.array([run[-1] for run in runs])
    earliness = evidence.earliness(heads)
    opening = opening_scores(cluster)[heads]
    articles = np.array([cluster.sentences[head].document for head in heads])
    is_swapped = (articles[:, None] == articles) & (heads[:, None] > heads)
    opening = np.where(is_swapped.any(axis=1), -np.inf, opening)
    opener = int(np.argmax(opening if opening.max() >= _TELLS_THE_STORY else opening + earliness))
    days = _days(cluster, articles, opener)
    is_swapped |= days[:, None] > days
    ranked = _in_article_order(np.lexsort((-earliness, days)), articles)
    ranked.remove(opener)
    chosen = [opener]
    # A long summary is cut into parts by earliness. Each is searched whole, as the sequel to what stands before it.
    for part in np.array_split(ranked, math.ceil(len(ranked) / MOST_ITEMS)):
        members = np.array([chosen[-1], *part])
        precedence, seams = evidence.between(heads[members], tails[members])
        precedence += earliness[members, None] - earliness[members]
        if settings.order_model is not None:
            follows = yield from _pair_scores(cluster, [runs[member] for member in members])
            seams += _MODEL_SEAM_WEIGHT * follows
            precedence += _MODEL_PRECEDENCE_WEIGHT * (follows - follows.T)
        # Tau gains 2p - 1 for a pair that is in the right order with probability p.
        gains = np.where(is_swapped[np.ix_(members, members)], _FORBIDDEN, np.tanh(precedence / 2))
        chosen += part[best_order(gains[1:, 1:].copy(), seams[1:, 1:].copy(), seams[0, 1:].copy())].tolist()
    return joined(runs[member] for member in chosen)


def _days(cluster: PreparedCluster, articles: Integers, opener: int) -> Integers:
    """The rank of each run's day. An undated article counts as of the opening's day."""
    days = [cluster.source.documents[article].day for article in articles]
    return np.unique([day or days[opener] or "" for day in days], return_inverse=True)[1]


def _in_article_order(ranked: Integers, articles: Integers) -> list[int]:
    """Give each article's places in the ranking to its runs, first to last."""
    result = np.empty_like(ranked)
    result[np.argsort(articles[ranked], kind="stable")] = np.argsort(articles, kind="stable")
    return result.tolist()


def _pair_scores(cluster: PreparedCluster, runs: list[Run]) -> Asking[tuple[str, str], Floats]:
    """The first run is already placed, so nothing is tried before it."""
    pairs = [(first, second) for first, second in permutations(range(len(runs)), 2) if second]
    log_odds = yield [seam(cluster, runs[first], runs[second]) for first, second in pairs]
    scores = np.zeros((len(runs), len(runs)))
    # Bounded, since a pretrained head is all but certain of everything.
    scores[tuple(zip(*pairs, strict=True))] = 2 * np.tanh(log_odds / 2)
    return scores
