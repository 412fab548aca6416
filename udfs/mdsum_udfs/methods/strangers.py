"""Finds the articles of a story that tell of another, look-alike event.

Reports of two shootings share their words, but not their names and numbers. A stranger lacks those that the others
agree on, and the others lack those that it dwells on.
"""

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import Floats, distinct
from mdsum_udfs.refinement.story import Text
from mdsum_udfs.text.hashes import Hashes, contains
from mdsum_udfs.text.scan import SPACE
from mdsum_udfs.vectors import tfidf
from mdsum_udfs.vectors.tfidf import NO_TERM

_FEWEST_ARTICLES = 3
# Openings alone each pick other names from one story.
_FULL_REPORT = 130
# A text with fewer names and numbers cannot show what it is about.
_FEWEST_PARTICULARS = 4
# The share of a typical member's agreement that an article needs, by the days between it and the nearest other.
_DAYS, _LEAST_AGREEMENT = (0, 1, 2, 8), (0.6, 0.6, 0.7, 0.85)
# A report on another side of the same event has other names too, but then it also has other words.
_LOOK_ALIKE = 0.5
# A follow-up brings many new names, and still has this share of the old ones.
_FOLLOW_UP = 0.8


def strangers(texts: list[Text]) -> list[Text]:
    if len(texts) < _FEWEST_ARTICLES or max(text.length for text in texts) < _FULL_REPORT:
        return []
    plain = [text.words.hashes[~text.words.is_capitalized & (text.words.masked != 0)] for text in texts]
    common = distinct(np.concatenate(plain))
    particulars = [_particulars(text, common) for text in texts]
    names = distinct(np.concatenate(particulars))
    uses = np.array([np.bincount(np.searchsorted(names, own), minlength=len(names)) for own in particulars], np.float32)
    holds = np.array([contains(distinct(text.words.hashes), names) for text in texts])
    elsewhere = holds.sum(axis=0) - holds
    shares = uses / uses.sum(axis=1, keepdims=True).clip(1)
    agreed = (shares.sum(axis=0) - shares) * (elsewhere >= 2)
    knows_story = _relative(agreed, holds)
    agreement = np.sqrt(_relative(uses**2, elsewhere > 0) * knows_story)
    gaps = _days_to_nearest(texts)
    is_short = (agreement < np.interp(gaps, _DAYS, _LEAST_AGREEMENT)) & (knows_story < _FOLLOW_UP)
    suspects = np.flatnonzero(is_short & (np.count_nonzero(uses, axis=1) >= _FEWEST_PARTICULARS))
    if not len(suspects):
        return []
    cosines = tfidf.cosines([tfidf.vector(text.terms[~text.words.is_capitalized], text.weights) for text in texts])
    likeness = cosines.sum(axis=1) - 1
    return [
        texts[each]
        for each in suspects
        if gaps[each] >= _DAYS[2] or likeness[each] >= _LOOK_ALIKE * np.median(likeness)
    ]


def _particulars(text: Text, common: Hashes) -> Hashes:
    """Its numbers, and its capitalized words that neither open a sentence nor stand in small letters anywhere."""
    words = text.words
    is_name = words.is_capitalized & (words.breaks == SPACE) & (text.terms != NO_TERM) & ~contains(common, words.hashes)
    return words.hashes[is_name | (words.masked == 0)]


def _relative(weights: NDArray[np.floating], is_met: NDArray[np.bool_]) -> Floats:
    """For each row, the share of its weight that is met, against the median row's."""
    share = (weights * is_met).sum(axis=1) / weights.sum(axis=1).clip(1e-9)
    return share / median if (median := np.median(share)) else np.ones(len(share))


def _days_to_nearest(texts: list[Text]) -> Floats:
    days = np.array([text.document.day or "NaT" for text in texts], "datetime64[D]")
    gaps = np.abs(days[:, None] - days) / np.timedelta64(1, "D")
    np.fill_diagonal(gaps, np.nan)
    return np.nan_to_num(np.fmin.reduce(gaps, axis=1))
