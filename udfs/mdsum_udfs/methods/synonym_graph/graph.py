"""The sentence graph (Huang et al., 3.2.1): an edge weighs as many synonyms as its two sentences share."""

import functools
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray
from scipy import sparse

from mdsum_udfs.core.arrays import Floats
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.methods.pagerank import pagerank
from mdsum_udfs.settings import Settings
from mdsum_udfs.text import lexicon
from mdsum_udfs.text.prepared import PreparedCluster

_PENN_TAGS = {"NN": "noun", "VB": "verb", "JJ": "adjective"}
_NO_SYNONYMS: NDArray[np.uint64] = np.empty(0, np.uint64)


def sentence_ranks(cluster: PreparedCluster, settings: Settings) -> Floats:
    holds = synonym_matrix(cluster, settings)
    held_by = holds.T.tocsr()
    own = holds.sum(axis=1)
    # The graph is holds @ holds.T less its diagonal. It is nearly dense, so it is never built.
    ranks = pagerank(lambda vector: holds @ (held_by @ vector) - own * vector, len(own), settings.damping)
    return ranks.round(9)  # so that equal sentences tie exactly


def synonym_matrix(cluster: PreparedCluster, settings: Settings) -> sparse.csr_array:
    """A row for each sentence, with a 1 for each synonym of its words."""
    terms, synonyms = (_tagged_terms if settings.tagger == "nltk" else _commonest_terms)(cluster, settings)
    distinct, columns = np.unique(np.concatenate([_NO_SYNONYMS, *synonyms]), return_inverse=True)
    starts = np.cumsum([0, *map(len, synonyms)])
    has_synonym = sparse.csr_array((np.ones(len(columns)), columns, starts), (len(synonyms), len(distinct)))
    return (occurrences(cluster, terms, len(synonyms)) @ has_synonym).sign()


def occurrences(cluster: PreparedCluster, terms: NDArray[np.int32], width: int) -> sparse.csr_array:
    """A row for each sentence, with a 1 for each term in it. `terms` has one entry for each token."""
    matrix = sparse.csr_array((np.ones(len(terms)), terms, cluster.offsets), (len(cluster.sentences), width), copy=True)
    return matrix.sign()


def _commonest_terms(
    cluster: PreparedCluster, settings: Settings
) -> tuple[NDArray[np.int32], list[NDArray[np.uint64]]]:
    if cluster.language != "en":
        # WordNet is English. Elsewhere, the forms of one stem are each other's only synonyms.
        stems = cluster.stems.astype(np.uint64)[:, None]
        synonyms = list(stems)
    else:
        synonyms = [_commonest_synonyms(word, settings.parts_of_speech) for word in cluster.words]
    return cluster.tokens, [
        _NO_SYNONYMS if is_stop_word else found
        for found, is_stop_word in zip(synonyms, cluster.is_stop_word, strict=True)
    ]


def _tagged_terms(cluster: PreparedCluster, settings: Settings) -> tuple[NDArray[np.int32], list[NDArray[np.uint64]]]:
    terms: dict[tuple[str, str] | None, int] = {None: 0}
    numbers = []
    for tokens in np.split(cluster.tokens, cluster.offsets[1:-1]):
        for token, (word, tag) in zip(
            tokens, _nltk_tagger().tag([cluster.words[token] for token in tokens]), strict=True
        ):
            part = _PENN_TAGS.get(tag[:2], "")
            counts = part in settings.parts_of_speech and not cluster.is_stop_word[token]
            numbers.append(terms.setdefault((word, part) if counts else None, len(terms)))
    return np.array(numbers, np.int32), [_synonyms(*term) if term else _NO_SYNONYMS for term in terms]


@functools.lru_cache(1 << 17)
def _commonest_synonyms(word: str, parts: tuple[str, ...]) -> NDArray[np.uint64]:
    part = lexicon.commonest_part_of_speech(word)
    return _synonyms(word, part) if part and part in parts else _NO_SYNONYMS


def _synonyms(word: str, part: str) -> NDArray[np.uint64]:
    return np.array([xxhash.xxh64_intdigest(lemma.encode()) for lemma in lexicon.synonyms(word, part)], np.uint64)


@functools.cache
def _nltk_tagger() -> Any:
    try:
        from nltk.tag import PerceptronTagger

        return PerceptronTagger()
    except (ImportError, LookupError):
        raise UsageError(
            "--tagger nltk needs the nltk extra and its data: python -m nltk.downloader averaged_perceptron_tagger_eng"
        ) from None
