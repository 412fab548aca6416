"""The greedy oracle: reads the references, and so shows roughly how high an extract can score."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import Floats, owners_of
from mdsum_udfs.core.errors import LimitError
from mdsum_udfs.evaluation.rouge.tokenizer import stemmer
from mdsum_udfs.methods.baselines import choose_greedily
from mdsum_udfs.methods.selection import Budget, Selection
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.prepared import PreparedCluster
from mdsum_udfs.text.words import words
from mdsum_udfs.vectors.bags import count_pairs, row_of

_USUAL_LENGTH = Budget(words=260)


def select(cluster: PreparedCluster, budget: Budget, settings: Settings) -> Selection:
    if not cluster.source.references:
        raise LimitError("the oracle method needs a reference summary, and this cluster has none")
    objective = _RougeGain(cluster, stem=settings.stem and cluster.language == "en", fills=bool(budget.sentences))
    return choose_greedily(cluster, budget.otherwise(_USUAL_LENGTH), objective)


class _RougeGain:
    """How far each sentence would raise ROUGE-1 F1 + ROUGE-2 F1, averaged over the references.

    Unless it `fills` a number of sentences, the summary ends when no sentence raises that.
    """

    def __init__(self, cluster: PreparedCluster, *, stem: bool, fills: bool) -> None:
        reduce = stemmer(False, False) if stem else str
        stems = list(map(reduce, cluster.words))
        tokens = [stems[token] for token in cluster.tokens.tolist()]
        owners = owners_of(cluster.offsets)
        self._overlaps = []
        for reference in cluster.source.references:
            wanted = list(map(reduce, words(reference)))
            self._overlaps.append(_Overlap(tokens, owners, wanted, cluster))
            within_sentence = np.where(owners[1:] == owners[:-1], owners[1:], -1)
            self._overlaps.append(_Overlap(list(pairwise(tokens)), within_sentence, list(pairwise(wanted)), cluster))
        self._fills = fills
        self._is_empty = True

    def merits(self) -> Floats:
        gains = 2 * np.mean([overlap.gains() for overlap in self._overlaps], axis=0)
        return gains if self._fills or self._is_empty else np.where(gains > 0, gains, -np.inf)

    def add(self, sentence: int) -> None:
        self._is_empty = False
        for overlap in self._overlaps:
            overlap.add(sentence)


class _Overlap:
    """The F1 of a growing summary against one reference, on one kind of n-gram."""

    def __init__(
        self, grams: Sequence[Hashable], owners: NDArray[np.int64], wanted: Sequence[Hashable], cluster: PreparedCluster
    ) -> None:
        unmatched = Counter(wanted)
        numbers = {gram: number for number, gram in enumerate(unmatched)}
        terms = np.array([numbers.get(gram, -1) for gram in grams], np.int64)
        counted = (terms >= 0) & (owners >= 0)
        self._counts = count_pairs(owners[counted], terms[counted], len(cluster.sentences), len(numbers))
        self._owners = owners_of(self._counts.indptr)
        self._lengths = np.diff(cluster.offsets)
        self._unmatched = np.array(list(unmatched.values()), np.float64)
        self._hits = 0.0
        self._both_lengths = max(len(wanted), 1)

    def gains(self) -> Floats:
        matches = np.minimum(self._counts.data, self._unmatched[self._counts.indices])
        hits = self._hits + np.bincount(self._owners, matches, len(self._lengths))
        return 2 * hits / (self._both_lengths + self._lengths) - 2 * self._hits / self._both_lengths

    def add(self, sentence: int) -> None:
        terms, counts = row_of(self._counts, sentence)
        matches = np.minimum(counts, self._unmatched[terms])
        self._unmatched[terms] -= matches
        self._hits += matches.sum()
        self._both_lengths += self._lengths[sentence]
