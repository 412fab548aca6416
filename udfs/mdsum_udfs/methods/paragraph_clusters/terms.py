"""A story's sentences, questions and headings as counts of the same terms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from mdsum_udfs.core.arrays import Floats, owners_of
from mdsum_udfs.text import japanese
from mdsum_udfs.text.language import get_language
from mdsum_udfs.text.lexicon import commonest_part_of_speech
from mdsum_udfs.text.prepared import PreparedCluster
from mdsum_udfs.vectors.bags import count_pairs
from mdsum_udfs.vectors.idf import idf


@dataclass(frozen=True)
class Terms:
    """Each matrix has a row for each text and a column for each content word of the story."""

    content: csr_array  # sentences
    nouns: csr_array  # sentences, counting only nouns and unknown words
    questions: csr_array
    headings: csr_array  # documents
    note: str | None = None

    @cached_property
    def question_match(self) -> Floats:
        """The largest share of one question that each sentence holds, rare words counting for more."""
        if not self.questions.nnz:
            return np.zeros(self.content.shape[0])
        questions = self.questions.sign().multiply(inverse_frequency(self.content))
        shares = questions.multiply(divide(np.ones(questions.shape[0]), questions.sum(axis=1))[:, None])
        return (self.content.sign() @ shares.T).max(axis=1).toarray().ravel()


def count_terms(cluster: PreparedCluster) -> Terms:
    if cluster.language == "ja" and japanese.is_installed():
        return _count_japanese(cluster)
    language = get_language(cluster.language)
    is_content = ~cluster.is_stop_word
    is_noun = is_content.copy()
    if cluster.language == "en":  # In other languages every word is an unknown word.
        is_noun &= np.array([commonest_part_of_speech(word) in ("noun", None) for word in cluster.words], np.bool_)
    columns = dict(zip(language.stems(cluster.words), cluster.stems.tolist(), strict=True))
    rows = owners_of(cluster.offsets)

    def counts(is_counted: NDArray[np.bool_]) -> csr_array:
        counted = is_counted[cluster.tokens]
        return count_pairs(rows[counted], cluster.stems[cluster.tokens[counted]], len(cluster.sentences), len(columns))

    note = "Japanese was read by character: the `japanese` extra is not installed" if cluster.language == "ja" else None
    return Terms(counts(is_content), counts(is_noun), *_given(cluster, language.content_stems, columns), note)


def inverse_frequency(counts: csr_array) -> Floats:
    """For each term, 1 + ln(rows / rows that hold it)."""
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    return 1 + idf(holders, counts.shape[0] - 1)


def divide(values: Floats, by: Floats) -> Floats:
    return np.divide(values, by, out=np.zeros(len(values)), where=by > 0)


def _count_japanese(cluster: PreparedCluster) -> Terms:
    analyzed = [japanese.content_words(sentence.text) for sentence in cluster.sentences]
    content = [[word for word, _ in words] for words in analyzed]
    nouns = [[word for word, is_noun in words if is_noun] for words in analyzed]
    columns = {word: column for column, word in enumerate(dict.fromkeys(word for words in content for word in words))}
    given = _given(cluster, lambda text: [word for word, _ in japanese.content_words(text)], columns)
    return Terms(_count(content, columns), _count(nouns, columns), *given)


def _given(
    cluster: PreparedCluster, analyze: Callable[[str], list[str]], columns: dict[str, int]
) -> tuple[csr_array, csr_array]:
    questions = [analyze(question) for question in (cluster.query or "").splitlines()]
    headings = [analyze(document.title or "") for document in cluster.source.documents]
    return _count(questions, columns), _count(headings, columns)


def _count(texts: Sequence[list[str]], columns: dict[str, int]) -> csr_array:
    pairs = [(row, columns[word]) for row, words in enumerate(texts) for word in words if word in columns]
    rows, found = np.array(pairs, np.int64).reshape(-1, 2).T
    return count_pairs(rows, found, len(texts), len(columns))
