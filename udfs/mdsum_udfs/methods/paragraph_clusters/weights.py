"""How paragraph clusters rank, and what each sentence weighs in its cluster."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from mdsum_udfs.core.arrays import Floats
from mdsum_udfs.methods.paragraph_clusters.terms import Terms, divide, inverse_frequency
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.prepared import PreparedCluster
from mdsum_udfs.vectors.bags import count_pairs

Labels = NDArray[np.int64]

CLUE_WEIGHTS = {"question": 3.0, "heading": 0.5, "frequency": 1.0, "position": 1.0}


def add_rows(counts: csr_array, labels: Labels) -> csr_array:
    """A row for each label: the sum of the rows that carry it."""
    return count_pairs(labels, np.arange(len(labels)), int(labels.max()) + 1, len(labels)) @ counts


def rank_rows(frequencies: csr_array, terms: Terms) -> Labels:
    """Rows by their cosine, as TF x inverse row frequency, to the questions, and then to the total frequencies."""
    rarity = inverse_frequency(frequencies)
    lengths = np.sqrt(frequencies.power(2) @ rarity**2)
    to_questions = divide(frequencies @ (rarity * terms.questions.sum(axis=0)), lengths)
    to_totals = divide(frequencies @ (rarity * terms.nouns.sum(axis=0)), lengths)
    return np.lexsort((-to_totals, -to_questions))


def weigh_sentences(
    cluster: PreparedCluster, terms: Terms, labels: Labels, frequencies: csr_array, settings: Settings
) -> Floats:
    """The sum of the clues, each scaled to at most 1 within a paragraph cluster."""
    documents = np.array([sentence.document for sentence in cluster.sentences])
    weights = np.zeros(len(labels))
    for clue in dict.fromkeys(settings.clues):
        if clue == "question":
            values = terms.question_match
        elif clue == "heading":
            drawn_on = count_pairs(labels, documents, frequencies.shape[0], terms.headings.shape[0])
            values = _sum_over_terms(terms.content, (drawn_on @ terms.headings).sign(), labels)
        elif clue == "frequency":
            values = _sum_over_terms(terms.nouns, frequencies, labels)
        else:
            values = 1 / (1 + np.array([sentence.position for sentence in cluster.sentences]))
        highest = np.zeros(frequencies.shape[0])
        np.maximum.at(highest, labels, values)
        weights += CLUE_WEIGHTS[clue] * divide(values, highest[labels])
    return weights


def _sum_over_terms(counts: csr_array, values: csr_array, labels: Labels) -> Floats:
    """Add up, over each sentence's distinct terms, their values in its own cluster."""
    rows, columns = counts.nonzero()
    if not len(rows):
        return np.zeros(len(labels))
    return np.bincount(rows, values[labels[rows], columns], len(labels)).astype(np.float64)
