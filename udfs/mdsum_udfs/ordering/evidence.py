"""What the articles themselves say about the order of some of their sentences.

Precedence is in log-odds that one sentence stands anywhere before another. The weights are rounded from a logistic
regression on the order of reference summaries.
"""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import Floats, Integers, owners_of
from mdsum_udfs.text.prepared import PreparedCluster
from mdsum_udfs.vectors.idf import idf


class Weights(NamedTuple):
    position: float = 0.15  # for the logarithm of a sentence's position
    depth: float = 0.4  # for the share of its article that lies before it
    main_source: float = 0.5  # for the share of the summary that its article gives
    lead_words: float = 0.8  # for its likeness to the tops of all articles
    other_articles: float = 0.8  # when the others tell the same things in this order
    introduction: float = 0.6  # when one gives in full a name that the other shortens
    # The rest reward a sentence for standing straight after another.
    next_in_article: float = 0.5
    same_source: float = 0.1
    shared_words: float = 0.5
    shared_name: float = 0.05


WEIGHTS = Weights()
_NAME = re.compile(r"\b(?!(?:The|A|An|In|On|At|But|And|Mr|Ms|Mrs|Dr)\b)[A-Z][a-z]+(?: (?:[A-Z]\. )?[A-Z][a-z]+)*")


class Evidence:
    def __init__(self, cluster: PreparedCluster) -> None:
        self._cluster = cluster
        self._position = np.array([sentence.position for sentence in cluster.sentences])
        self._starts = np.flatnonzero(self._position == 0)
        self._article = owners_of(np.append(self._starts, len(self._position)))
        # Unit vectors, as an entry for each sentence and stem: SciPy would take longer to set up than they take to use.
        row, stem = cluster.prose.content_sets
        self._row, self._stem = row[row < len(self._position)], stem[row < len(self._position)]
        rarity = idf(np.bincount(self._stem), len(self._position))[self._stem]
        self._value = rarity / np.sqrt(np.bincount(self._row, rarity**2))[self._row]

    def _likeness_to(self, weights: Floats) -> Floats:
        """Each sentence's product with a weighted sum of all the sentences."""
        total = np.bincount(self._stem, self._value * weights[self._row])
        return np.bincount(self._row, self._value * total[self._stem], len(weights)).astype(np.float64, copy=False)

    def earliness(self, heads: Integers) -> Floats:
        """The part of precedence that each sentence has on its own."""
        position, article = self._position[heads], self._article[heads]
        lead_words = self._likeness_to((1.0 + self._position) ** -1.5)[heads]
        return (
            WEIGHTS.lead_words * lead_words / max(lead_words.max(), 1e-9)
            + WEIGHTS.main_source * np.bincount(article)[article] / len(heads)
            - WEIGHTS.position * np.log1p(position)
            - WEIGHTS.depth * position / np.bincount(self._article)[article]
        )

    def between(self, heads: Integers, tails: Integers) -> tuple[Floats, Floats]:
        """For runs that start at `heads` and end at `tails`: the rest of precedence, and the worth of each seam."""
        documents = [self._cluster.source.documents[self._cluster.sentences[head].document] for head in heads]
        outlets = np.array([document.source or "" for document in documents])
        in_one_article = self._article[heads, None] == self._article[heads]
        likeness = np.array(
            [self._likeness_to(each) for each in 1.0 * (heads[:, None] == np.arange(len(self._position)))]
        )
        introduces, shares_name = self._names(heads, tails)
        is_earlier = (
            WEIGHTS.other_articles * self._votes(likeness, heads, in_one_article) + WEIGHTS.introduction * introduces
        )
        seams = (
            WEIGHTS.next_in_article * (in_one_article & (tails[:, None] + 1 == heads))
            + WEIGHTS.same_source * (in_one_article | ((outlets[:, None] == outlets) & (outlets != "")))
            + WEIGHTS.shared_words * likeness[:, tails].T
            + WEIGHTS.shared_name * shares_name
        )
        return is_earlier - is_earlier.T, seams

    def _votes(self, likeness: Floats, heads: Integers, in_one_article: NDArray[np.bool_]) -> Floats:
        """Each article votes with its nearest sentences to the two, as in majority ordering (Barzilay et al. 2002)."""
        nearness = np.maximum.reduceat(likeness, self._starts, axis=1)
        is_nearest = likeness == nearness[:, self._article]
        place = np.minimum.reduceat(np.where(is_nearest, self._position, len(self._position)), self._starts, axis=1)
        votes = (place[:, None] < place) * np.minimum(nearness[:, None], nearness)
        first, second = np.nonzero(in_one_article)
        votes[first, second, self._article[heads[first]]] = 0
        # A hundred articles are not a hundred times as sure as one.
        return votes.sum(axis=2) / max(1, len(self._starts) / 4)

    def _names(self, heads: Integers, tails: Integers) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        in_full, shortened = [], []
        for head, tail in zip(heads, tails, strict=True):
            names = _NAME.findall(" ".join(self._cluster.sentences[index].text for index in (head, tail)))
            in_full.append({name.rpartition(" ")[2] for name in names if " " in name})
            shortened.append({name for name in names if " " not in name} - in_full[-1])
        named = [full | short for full, short in zip(in_full, shortened, strict=True)]
        return (
            np.array([[not full.isdisjoint(short) for short in shortened] for full in in_full]),
            np.array([[not first.isdisjoint(second) for second in named] for first in named]),
        )
