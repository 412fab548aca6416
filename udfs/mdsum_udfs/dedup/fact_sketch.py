"""Shows from two signatures, with no text at hand, that two similar texts state different facts.

Each sentence has a frame, which is its words less the names, numbers and negations, and a filling, which is all of it.
Two texts disagree if they fill one frame differently. Two short texts are no copies either if each opens with a
sentence of its own, since what they share may be no more than a footer.

A sketch is a row of 32-bit numbers: how many of the lead's shingles follow, each with its first word, and then each
frame with its filling.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.dedup.shingles import SHINGLE_WORDS
from mdsum_udfs.text.hashes import Hashes, fingerprint_between, mix
from mdsum_udfs.text.passages import find_passages, page_vocabulary
from mdsum_udfs.text.scan import Vocabulary, Words, is_in

_SENTENCES = 128
# A shorter frame is a byline, a date stamp or a header, which each outlet fills in for itself.
_FRAME_WORDS = 4
# Up to this many words, a signature has all of a text's shingles. Past it, a footer is seldom most of the text.
_LONGEST_BRIEF = 250
# A shorter opening is a headline or a label, which each outlet writes for itself.
_LEAD_WORDS = 10
_LEAD_SHINGLES = 24
# One changed word leaves more than this of a lead's shingles, and a stock phrase gives fewer.
_LEAD_SHARE = 0.25
_NEGATIONS = "not no never nicht kein keine ne pas non não niet inte ikke nie не 不 未 没"


def sketch_facts(words: Words) -> bytes:
    bounds = find_passages(words).bounds[: _SENTENCES + 1]
    pairs = np.empty((len(bounds), 2), np.uint32)
    lead = np.zeros(1 + 2 * _LEAD_SHINGLES, np.uint32)
    count = _fill(
        words.hashes, words.masked, words.is_capitalized, bounds, _negations().bits, page_vocabulary().bits, pairs, lead
    )
    return lead[: 1 + 2 * lead.item(0)].tobytes() + pairs[:count].tobytes()


def disagree(first: bytes, second: bytes) -> bool:
    return _refill_a_frame(_parts(first)[1], _parts(second)[1])


def are_other_briefs(first: bytes, first_shingles: bytes, second: bytes, second_shingles: bytes) -> bool:
    """Whether each of two short texts lacks the other's lead. The shingles are the `sketch` of each one's signature."""

    def lacks(shingles: bytes, lead: NDArray[np.uint32]) -> bool:
        found = set(lead.tolist()).intersection(np.frombuffer(shingles, np.uint32).tolist())
        return len(found) < _LEAD_SHARE * len(lead)

    ours, theirs = _parts(first)[0], _parts(second)[0]
    if not (lacks(second_shingles, ours[::2]) and lacks(first_shingles, theirs[::2])):
        return False
    # A few changed words can spoil all of a lead's shingles, and still leave most of its words.
    our_words, their_words = set(ours[1::2].tolist()), set(theirs[1::2].tolist())
    return 2 * len(our_words & their_words) <= min(len(our_words), len(their_words))


def _parts(sketch: bytes) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    numbers = np.frombuffer(sketch, np.uint32)
    end = 1 + 2 * numbers.item(0)
    return numbers[1:end], numbers[end:]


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
    lead: NDArray[np.uint32],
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
            pairs[count, 0], pairs[count, 1] = frame, fingerprint_between(words, start, end)
            count += 1
            if not lead[0] and end - start >= _LEAD_WORDS and len(words) <= _LONGEST_BRIEF:
                lead[0] = min(end - start - SHINGLE_WORDS + 1, _LEAD_SHINGLES)
                for at in range(lead[0]):
                    lead[1 + 2 * at] = fingerprint_between(words, start + at, start + at + SHINGLE_WORDS)
                    lead[2 + 2 * at] = words[start + at]
    return count


@compiled()
def _refill_a_frame(first: NDArray[np.uint32], second: NDArray[np.uint32]) -> bool:
    """Whether a frame has, in each text, a filling that the other lacks."""
    for ours in range(0, len(first), 2):
        for theirs in range(0, len(second), 2):
            is_refilled = first[ours] == second[theirs] and first[ours + 1] != second[theirs + 1]
            if is_refilled and first[ours + 1] not in second and second[theirs + 1] not in first:
                return True
    return False
