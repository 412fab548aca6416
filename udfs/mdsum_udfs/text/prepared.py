"""A cluster split and tokenized once, for every method and orderer to share."""

import functools
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import distinct
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.text.candidate import Candidate


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str  # the document's [start:end], with white space and encoding repaired
    document: int  # index into the cluster's documents
    start: int
    end: int
    position: int  # among its document's sentences, from 0
    paragraph: int  # within its document, from 0
    needs: int | None = None  # the sentence that this one leans on
    doubt: float = -math.inf  # the sentence model's log-odds of furniture, where 0 would have left it out


@dataclass(frozen=True, slots=True)
class LeftOut:
    """A document that the summary may not quote, or with `text`, one sentence of it."""

    doc_id: str
    reason: str
    in_favour_of: str | None = None
    text: str | None = None


@dataclass(frozen=True)
class Prose:
    """All of the articles' own sentences, as evidence of what matters.

    The first rows are the cluster's `sentences`. The rest are unfit to stand in a summary, such as the middle of a
    long quotation or a second outlet's copy of a sentence.
    """

    document: NDArray[np.int64]
    position: NDArray[np.int64]  # among its document's prose, from 0
    offsets: NDArray[np.int64]  # row i has the tokens offsets[i]:offsets[i + 1]
    row: NDArray[np.int64]  # for each token
    stem: NDArray[np.int64]  # for each token, as an index into `stem_names`
    is_content: NDArray[np.bool_]  # for each token: not a stop word
    is_quoted: NDArray[np.bool_]  # for each token
    is_title: NDArray[np.bool_]  # for each row
    stem_names: list[str]

    @functools.cached_property
    def content_sets(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Each row's distinct content stems, as sorted pairs of row and stem."""
        stems = max(len(self.stem_names), 1)
        return np.divmod(distinct((self.row * stems + self.stem)[self.is_content]), stems)


@dataclass(frozen=True, slots=True)
class PreparedCluster:
    source: Cluster
    language: str  # the cluster's own, else the settings', else a guess from the script
    query: str | None  # the cluster's own, else the settings'
    sentences: list[Sentence]  # in reading order, document by document
    lengths: NDArray[np.int32]  # each sentence's words, as --words counts them
    tokens: NDArray[np.int32]  # all sentences' tokens in a row, as indices into `words`
    offsets: NDArray[np.int64]  # sentence i has tokens[offsets[i]:offsets[i + 1]]
    words: list[str]  # the cluster's distinct tokens, in lower case
    word_numbers: Mapping[str, int]  # the place of each in `words`; a word of the other prose has one past the end
    stems: NDArray[np.int32]  # for each of `words`, its stem's number, from 0
    is_stop_word: NDArray[np.bool_]  # for each of `words`
    prose: Prose
    left_out: tuple[LeftOut, ...]
    conflicts: tuple[tuple[Candidate, Candidate], ...]  # the sentence that may be told, and one that disagrees
    apart: frozenset[int]  # documents that fill one template with different facts
    remembered: dict[str, NDArray[np.float64]] = field(default_factory=dict, init=False, repr=False, compare=False)

    def values_of_words(self, table: Mapping[str, int]) -> NDArray[np.int64]:
        """For each of `words`, its value in a small table, or 0."""
        values = np.zeros(len(self.words), np.int64)
        for word in table:
            if (number := self.word_numbers.get(word, len(values))) < len(values):
                values[number] = table[word]
        return values


SentenceScores = Callable[[PreparedCluster], NDArray[np.float64]]


def once_a_cluster(scores: SentenceScores) -> SentenceScores:
    """For scores that both the method and the orderer ask for. They share the array, so it is read-only."""

    @functools.wraps(scores)
    def remembering(cluster: PreparedCluster) -> NDArray[np.float64]:
        if scores.__name__ not in cluster.remembered:
            cluster.remembered[scores.__name__] = scores(cluster)
            cluster.remembered[scores.__name__].flags.writeable = False
        return cluster.remembered[scores.__name__]

    return remembering
