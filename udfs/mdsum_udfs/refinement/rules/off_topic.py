"""Documents that do not belong to their story.

Low similarity alone cannot say which of two documents is the junk. So a document goes only if something else
speaks against it too, and each such sign raises the similarity that it needs in order to stay.
"""

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.batching import Asking
from mdsum_udfs.refinement.knowledge import Knowledge
from mdsum_udfs.refinement.story import Removal, Story, Text, comparable_parts
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.language_guess import guess_language
from mdsum_udfs.vectors import tfidf

# The most that each sign adds to the similarity needed.
_OUTVOTED = 0.12  # the other documents agree with each other
_SHORT = 0.06  # beside the longest document
_FURNITURE = 0.06
_REPEATED = 0.04  # it stands in other clusters too
_BENEFIT_OF_DOUBT = 0.028

# A graded sign counts in full from this value on, and shortness starts to count at this share.
_FULL_AGREEMENT = 0.4
_FULL_FURNITURE = 0.15
_SHORT_SHARE = 0.7

# SBERT moves the lexical cosine by this much of its own distance from a neutral value.
_SBERT_WEIGHT = 0.1
_SBERT_NEUTRAL = 0.3
# Twice as many words judged no better.
_EMBEDDED_WORDS = 50
_EMBEDDED_PARTNERS = 2

_WORDS_TO_TELL_LANGUAGE = 40


def apply(story: Story, knowledge: Knowledge, settings: Settings) -> Asking[str, list[Removal]]:
    removals = []
    for texts in comparable_parts(story.texts):
        if len(texts) > 1:
            removals += yield from _judge(texts, settings)
    return removals


def _judge(texts: list[Text], settings: Settings) -> Asking[str, list[Removal]]:
    longest = max(text.length for text in texts)
    needed = np.array([_own_signs(text, longest) for text in texts]) - _BENEFIT_OF_DOUBT
    reach = _SBERT_WEIGHT * _SBERT_NEUTRAL if settings.sbert_filter else 0
    if len(texts) == 2 and needed.max() <= 0:
        return []
    cosines = tfidf.cosines([text.vector for text in texts])
    needed += _OUTVOTED * np.minimum(_agreement(cosines) / _FULL_AGREEMENT, 1)
    np.fill_diagonal(cosines, -1)
    similarity = cosines.max(axis=1).astype(float)

    # Whatever has the least against it stays, so a cluster is never emptied.
    shortfall = needed - similarity
    in_reach = np.flatnonzero((needed > 0) & (shortfall > max(-reach, shortfall.min())))
    suspects = in_reach[[_can_be_judged(texts[each], texts[cosines[each].argmax()]) for each in in_reach]]
    # Only these are embedded: SBERT cannot change any other verdict.
    if settings.sbert_filter and len(suspects):
        semantic = yield from _semantic_similarity(texts, cosines, suspects)
        similarity[suspects] += _SBERT_WEIGHT * (semantic.clip(0) - _SBERT_NEUTRAL)
        suspects = suspects[semantic < settings.min_similarity]
    return [Removal(texts[each], "off_topic", similarity[each]) for each in suspects if similarity[each] < needed[each]]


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
    if text.is_allowed:
        return False
    languages = {guess_language([text.content]), guess_language([partner.content])}
    return text.length < _WORDS_TO_TELL_LANGUAGE or len(languages) == 1


def _semantic_similarity(
    texts: list[Text], cosines: NDArray[np.float32], suspects: NDArray[np.intp]
) -> Asking[str, NDArray[np.float32]]:
    """Each suspect's highest SBERT cosine with its lexically closest partners, by their openings."""
    partners = np.argsort(-cosines[suspects], axis=1, kind="stable")[:, : min(_EMBEDDED_PARTNERS, len(texts) - 1)]
    wanted = np.union1d(suspects, partners)
    vectors = yield [texts[index].opening(_EMBEDDED_WORDS) for index in wanted]
    own, others = vectors[np.searchsorted(wanted, suspects)], vectors[np.searchsorted(wanted, partners)]
    return np.einsum("td,tpd->tp", own, others).max(axis=1)
