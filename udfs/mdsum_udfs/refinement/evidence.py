"""What each document adds to the corpus-wide counts from which boilerplate is found.

A document's marks are the keys of its passages and a sample of its shingles. A mark is stray where it has
nothing to do with the story around it. Boilerplate and a wire story are both repeated, but only boilerplate
is stray in most of the places where it stands.
"""

from collections import Counter
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.refinement.story import Story, Text, comparable_parts, first_copies
from mdsum_udfs.text.hashes import Hashes, contains
from mdsum_udfs.vectors import tfidf
from mdsum_udfs.vectors.tfidf import NO_TERM

_KEY_TERMS = 20
_LEAST_SUPPORT = 0.12
_COPY_COSINE = 0.7
_FEW_WORDS = 15
_BRIEF_WORDS = 100
_SOME_FURNITURE = 0.06
_MANY_COPIES = 5
_NO_MARKS = np.empty(0, np.int64)


class Marks(NamedTuple):
    keys: Hashes  # the stray ones first
    stray: int
    subject: int


def find_marks(story: Story) -> list[Marks]:
    """The marks of each text. A mark counts once in a cluster, except in what looks like an error page."""
    texts = story.texts
    if not texts:
        return []
    distinct = list(first_copies(texts).values())
    sizes = [len(text.passages.keys) + len(text.template_sample) for text in distinct]
    keys = np.concatenate([array for text in distinct for array in (text.passages.keys, text.template_sample)])
    is_first = np.zeros(len(keys), bool)
    is_first[np.unique(keys, return_index=True)[1]] = True
    spans = {text: slice(end - size, end) for text, size, end in zip(distinct, sizes, accumulate(sizes), strict=True)}
    key_terms = _key_terms(distinct, [is_first[span] for span in spans.values()])
    support = _support(texts)
    pages = _pages([text for text in texts if text not in support])

    marks = []
    for text in texts:
        is_page = text.is_notice or text in pages
        is_sample_stray = is_page or support.get(text, 1) < _LEAST_SUPPORT
        # Grouping puts all the copies of an error page into one cluster.
        counts_again = is_page and (text.is_notice or len(pages) >= _MANY_COPIES)
        if span := spans.get(text):
            own, counted, passages = keys[span], is_first[span], len(text.passages.keys)
            is_stray = np.full(len(own), is_sample_stray)
            is_stray[:passages] = _stray_passages(text, key_terms)
            counted[passages:] |= counts_again
            stray, fitting = own[counted & is_stray], own[counted & ~is_stray]
            marks.append(Marks(np.concatenate([stray, fitting]), len(stray), text.subject))
        else:
            sample = text.template_sample if counts_again else _NO_MARKS
            marks.append(Marks(sample, len(sample), text.subject))
    return marks


def _key_terms(texts: list[Text], is_first: list[NDArray[np.bool_]]) -> Hashes:
    """What the story is about. Each passage counts once, or a footer under every document would be its subject."""
    counted = [
        text.terms[first[: len(text.passages.keys)].repeat(text.passages.sizes)]
        for text, first in zip(texts, is_first, strict=True)
    ]
    terms = np.sort(np.concatenate(counted))
    terms_used, values = tfidf.vector(terms[1:][terms[1:] == terms[:-1]], texts[0].weights)  # those that recur
    return np.sort(terms_used[np.argsort(-values, kind="stable")[:_KEY_TERMS]])


def _support(texts: list[Text]) -> dict[Text, float]:
    """Each text's highest cosine with one that is not its copy, where the cluster holds such a text."""
    support: dict[Text, float] = {}
    if any(len(text.template_sample) for text in texts):
        for part in comparable_parts([text for text in texts if text.length]):
            # One copy stands for all. Texts of stop words alone are like nothing, not even each other.
            names = [text.content if len(text.vector[0]) else text.position for text in part]
            vectors = {name: text.vector for name, text in zip(names, part, strict=True)}
            cosines = tfidf.cosines(list(vectors.values()))
            best = dict(zip(vectors, np.where(cosines < _COPY_COSINE, cosines, -1).max(axis=1).tolist(), strict=True))
            support |= {text: best[name] for name, text in zip(names, part, strict=True) if best[name] >= 0}
    return support


def _pages(alone: list[Text]) -> set[Text]:
    """Of the texts that have only their copies beside them, those that are unlike a wire story.

    Many outlets carry a wire story, once each. One outlet serves an error page at many addresses.
    """
    addresses = {(text.document.source, text.document.url.partition("?")[0]) for text in alone if text.document.url}
    served = Counter[str | None](source for source, _ in addresses if source)

    def is_page(text: Text) -> bool:
        speaks_of_page = text.furniture >= _SOME_FURNITURE and not text.is_mostly_prose
        return text.length <= _FEW_WORDS or speaks_of_page or served[text.document.source] >= _MANY_COPIES

    return {text for text in alone if text.length <= _BRIEF_WORDS and is_page(text)}


def _stray_passages(text: Text, key_terms: Hashes) -> NDArray[np.bool_]:
    """A passage is stray if under a sixth of its content words are key terms, or over a quarter are furniture."""
    flags = np.array([text.terms != NO_TERM, contains(key_terms, text.terms), text.is_furniture], np.int32)
    content, on_topic, about_page = np.add.reduceat(flags, text.passages.bounds[:-1], axis=1)
    return (6 * on_topic < content) | (4 * about_page > content)
