"""The one test of whether a document belongs to its story.

Low similarity alone cannot say which of two documents is the stray. So each other sign against a document raises the
similarity that it needs, and whatever has the least against it stays.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import Floats
from mdsum_udfs.refinement.story import Text
from mdsum_udfs.text.hashes import contains
from mdsum_udfs.text.language_guess import guess_language
from mdsum_udfs.vectors import tfidf

# The similarity needed with no sign against it. A removal loses a document for good, so it takes more than one sign.
LEAST_FOR_THE_CORPUS = -0.028
LEAST_FOR_A_SUMMARY = 0.06

# The most that each sign adds to the similarity needed.
_OUTVOTED = 0.12  # the other documents agree with each other
_SHORT = 0.06  # beside the longest document
_FURNITURE = 0.06
_REPEATED = 0.04  # it stands in other clusters too
# A graded sign counts in full from this value on, and shortness starts to count at this share.
_FULL_AGREEMENT = 0.4
_FULL_FURNITURE = 0.15
_SHORT_SHARE = 0.7
_WORDS_TO_TELL_LANGUAGE = 40
# A flash has a low cosine even with its own story, so it may show instead that this share of its terms are the story's.
_FLASH_WORDS = 40
_FLASH_SHARE = 0.3


class Strays(NamedTuple):
    places: NDArray[np.intp]
    shortfall: Floats  # for each of them, the similarity that it lacks
    cosines: NDArray[np.float32]  # for each of them, with every text


def strays(texts: list[Text], least: float, reach: float = 0) -> Strays:
    """The texts that fall short of the similarity that they need, or that pass it by less than `reach`."""
    if len(texts) < 2:
        return _no_strays(texts)
    longest = max(text.length for text in texts)
    needed = np.array([_own_signs(text, longest) for text in texts]) + least
    if len(texts) == 2 and needed.max() <= 0:
        return _no_strays(texts)
    cosines = tfidf.cosines([text.vector for text in texts])
    needed += _OUTVOTED * np.minimum(_agreement(cosines) / _FULL_AGREEMENT, 1)
    np.fill_diagonal(cosines, -1)
    shortfall = needed - cosines.max(axis=1)
    in_reach = np.flatnonzero((needed > 0) & (shortfall > max(-reach, shortfall.min())))
    places = in_reach[[_can_be_judged(texts[each], texts[cosines[each].argmax()]) for each in in_reach]]
    return Strays(places, shortfall[places], cosines[places])


def _no_strays(texts: list[Text]) -> Strays:
    return Strays(np.empty(0, np.intp), np.empty(0), np.empty((0, len(texts)), np.float32))


def _own_signs(text: Text, longest: int) -> float:
    shortness = max(0.0, 1 - text.length / (_SHORT_SHARE * longest))
    return _SHORT * shortness + _FURNITURE * min(text.furniture / _FULL_FURNITURE, 1) + _REPEATED * bool(text.repeat)


def _agreement(cosines: NDArray[np.float32]) -> NDArray[np.float64]:
    """For each text, the mean cosine between the others."""
    count = len(cosines)
    with_others = cosines.sum(axis=1, dtype=np.float64) - 1
    return (with_others.sum() - 2 * with_others) / max(1, (count - 1) * (count - 2))


def _can_be_judged(text: Text, partner: Text) -> bool:
    """Words cannot be compared across languages, so a report in another one than its partner's is kept."""
    if text.is_allowed or _is_flash_of(text, partner):
        return False
    languages = {guess_language([text.content]), guess_language([partner.content])}
    return text.length < _WORDS_TO_TELL_LANGUAGE or len(languages) == 1


def _is_flash_of(text: Text, partner: Text) -> bool:
    terms = text.vector[0]
    if text.length > _FLASH_WORDS or contains(partner.vector[0], terms).sum() < _FLASH_SHARE * len(terms):
        return False
    return any(map(text.is_news, range(len(text.passages.keys))))
