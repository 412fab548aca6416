"""Finds the picks that say in other words what another says. Only those that share some words are embedded."""

import math
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.batching import Asking
from mdsum_udfs.methods.coverage.search import MOST_EXCHANGED, Problem
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.prepared import PreparedCluster

# Between sets of content stems. The search itself keeps out pairs with much more in common.
_SUSPECT_COSINE = 0.17
_PARAPHRASE_COSINE = 0.7


def needs_encoder(settings: Settings) -> bool:
    return settings.sbert_repeats


class Paraphrases:
    def __init__(self, cluster: PreparedCluster, problem: Problem) -> None:
        self._cluster, self._problem = cluster, problem
        self._vectors: dict[int, NDArray[np.float32]] = {}

    def among(self, picks: list[int], gains: list[float], seeds: list[int]) -> Asking[str, set[int]]:
        """Of each pair, the one that adds less. A seed stays."""
        problem = self._problem
        stems = {
            pick: set(problem.content[slice(*problem.content_offsets[pick : pick + 2])].tolist())
            for pick in picks[:MOST_EXCHANGED]
        }
        pairs = [
            (first, second)
            for first, second in combinations(stems, 2)
            if len(stems[first] & stems[second]) > _SUSPECT_COSINE * math.sqrt(len(stems[first]) * len(stems[second]))
        ]
        if new := sorted({pick for pair in pairs for pick in pair} - self._vectors.keys()):
            vectors = yield [self._cluster.sentences[pick].text for pick in new]
            self._vectors.update(zip(new, vectors, strict=True))
        worth = dict(zip(picks, gains, strict=True)) | dict.fromkeys(seeds, math.inf)
        repeats: set[int] = set()
        for pair in pairs:
            if repeats.isdisjoint(pair) and self._vectors[pair[0]] @ self._vectors[pair[1]] >= _PARAPHRASE_COSINE:
                repeats.add(min(pair, key=worth.__getitem__))
        return repeats.difference(seeds)

    def without(self, repeats: set[int]) -> Problem:
        """The problem in which these no longer fit, even for a sentence that needs one."""
        costs = self._problem.costs.copy()
        costs[list(repeats)] = costs.sum() + 1
        self._problem = self._problem._replace(costs=costs)
        return self._problem
