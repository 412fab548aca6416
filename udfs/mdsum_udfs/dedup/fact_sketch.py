"""Shows from two signatures, with no text at hand, that two similar texts state different facts.

Each sentence has a frame, which is its words less the names, numbers and negations, and a filling, which is all of it.
Two texts disagree if they fill one frame differently.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.text.hashes import Hashes, fingerprint, mix
from mdsum_udfs.text.passages import find_passages, page_vocabulary
from mdsum_udfs.text.scan import Vocabulary, Words, is_in

_SENTENCES = 128
# A shorter frame is a byline, a date stamp or a header, which each outlet fills in for itself.
_FRAME_WORDS = 4
_NEGATIONS = "not no never nicht kein keine ne pas non não niet inte ikke nie не 不 未 没"


def sketch_facts(words: Words) -> bytes:
    bounds = find_passages(words).bounds[: _SENTENCES + 1]
    pairs = np.empty((len(bounds), 2), np.uint32)
    count = _fill(
        words.hashes, words.masked, words.is_capitalized, bounds, _negations().bits, page_vocabulary().bits, pairs
    )
    return pairs[:count].tobytes()


def disagree(first: bytes, second: bytes) -> bool:
    return _disagree(np.frombuffer(first, np.uint32), np.frombuffer(second, np.uint32))


@cache
def _negations() -> Vocabulary:
    return Vocabulary(_NEGATIONS.split())


@compiled()
def _fill(
    words: Hashes,
    masked: Hashes,
    is_capitalized: NDArray[np.bool_],
    bounds: Hashes,
    negations: NDArray[np.uint8],
    page_words: NDArray[np.uint8],
    pairs: NDArray[np.uint32],
) -> int:
    count = 0
    for passage in range(len(bounds) - 1):
        start, end = bounds[passage], bounds[passage + 1]
        frame = length = about_page = 0
        for word in range(start, end):
            about_page += is_in(page_words, words[word])
            if masked[word] and not (is_capitalized[word] or is_in(negations, words[word])):
                frame, length = mix(frame + words[word]), length + 1
        if length >= _FRAME_WORDS and 6 * about_page < end - start:
            pairs[count, 0], pairs[count, 1] = frame, fingerprint(words[start:end])
            count += 1
    return count


@compiled()
def _disagree(first: NDArray[np.uint32], second: NDArray[np.uint32]) -> bool:
    """Whether a frame has, in each text, a filling that the other lacks."""
    for ours in range(0, len(first), 2):
        for theirs in range(0, len(second), 2):
            is_refilled = first[ours] == second[theirs] and first[ours + 1] != second[theirs + 1]
            if is_refilled and first[ours + 1] not in second and second[theirs + 1] not in first:
                return True
    return False
