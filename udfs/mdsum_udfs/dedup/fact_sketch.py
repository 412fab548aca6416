"""Shows from two signatures, with no text at hand, that two similar texts state different facts.

Each sentence has a frame, which is its words less the names, numbers and negations, and a filling, which is all of it.
Two texts disagree if they fill one frame differently, unless one sentence only runs on further at either end: a text
that has lost its line breaks glues a headline to the next sentence, and one that is cut off ends early. Two short
texts are no copies either if each opens with a sentence of its own, since what they share may be no more than a footer.

A sketch is a row of 32-bit numbers: how many of the lead's shingles follow, each with its first word, and then the
fields of each sentence.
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
# The core runs from the first word that is no name or number to the last. The head and the tail are its edges: a few
# bits of each of the nearest words before or after it, and how many words there are.
_EDGE_WORDS, _WORD_BITS, _COUNT_BITS = 4, 7, 4
_WORD_MASK = (1 << _WORD_BITS) - 1
_FIELDS = 5
_FRAME, _FILLING, _CORE, _HEAD, _TAIL = range(_FIELDS)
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
    rows = np.empty((len(bounds), _FIELDS), np.uint32)
    lead = np.zeros(1 + 2 * _LEAD_SHINGLES, np.uint32)
    count = _fill(
        words.hashes, words.masked, words.is_capitalized, bounds, _negations().bits, page_vocabulary().bits, rows, lead
    )
    return lead[: 1 + 2 * lead.item(0)].tobytes() + rows[:count].tobytes()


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
    return numbers[1:end], numbers[end:].reshape(-1, _FIELDS)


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
    rows: NDArray[np.uint32],
    lead: NDArray[np.uint32],
) -> int:
    count = 0
    for passage in range(len(bounds) - 1):
        start, end = bounds[passage], bounds[passage + 1]
        frame = length = about_page = 0
        first, last = end, start
        for word in range(start, end):
            about_page += is_in(page_words, words[word])
            is_negation = is_in(negations, words[word])
            is_framing = masked[word] != 0 and not (is_capitalized[word] or is_negation)
            if is_framing:
                frame, length = mix(frame + words[word]), length + 1
            if is_framing or is_negation:
                first, last = min(first, word), word
        if length >= _FRAME_WORDS and 6 * about_page < end - start:
            row = rows[count]
            row[_FRAME], row[_FILLING] = frame, fingerprint_between(words, start, end)
            row[_CORE] = fingerprint_between(words, first, last + 1)
            row[_HEAD] = _edge(words, masked, first - 1, start - 1, -1)
            row[_TAIL] = _edge(words, masked, last + 1, end, 1)
            count += 1
            if not lead[0] and end - start >= _LEAD_WORDS and len(words) <= _LONGEST_BRIEF:
                lead[0] = min(end - start - SHINGLE_WORDS + 1, _LEAD_SHINGLES)
                for at in range(lead[0]):
                    lead[1 + 2 * at] = fingerprint_between(words, start + at, start + at + SHINGLE_WORDS)
                    lead[2 + 2 * at] = words[start + at]
    return count


@compiled()
def _edge(words: Hashes, masked: Hashes, nearest: int, end: int, step: int) -> int:
    """A run of numbers is one word, or 2 would run on into 2.5."""
    edge = count = word = 0
    for at in range(nearest, end, step):
        word = mix(word + words[at])
        if masked[at] or at + step == end or masked[at + step]:
            edge |= (1 + word % _WORD_MASK) << _WORD_BITS * count if count < _EDGE_WORDS else 0
            count, word = count + 1, 0
    return edge << _COUNT_BITS | count % (1 << _COUNT_BITS)


@compiled()
def _refill_a_frame(first: NDArray[np.uint32], second: NDArray[np.uint32]) -> bool:
    """Whether a frame has, in each text, a filling that the other lacks."""
    for ours in first:
        for theirs in second:
            if ours[_FRAME] == theirs[_FRAME] and not (_has(second, ours) or _has(first, theirs)):
                return True
    return False


@compiled()
def _has(sentences: NDArray[np.uint32], wanted: NDArray[np.uint32]) -> bool:
    for each in sentences:
        # Equal edges around another filling differ further out than they reach.
        runs_on = each[_CORE] == wanted[_CORE] and (each[_HEAD] != wanted[_HEAD] or each[_TAIL] != wanted[_TAIL])
        is_fitting = runs_on and _fit(each[_HEAD], wanted[_HEAD]) and _fit(each[_TAIL], wanted[_TAIL])
        if each[_FILLING] == wanted[_FILLING] or is_fitting:
            return True
    return False


@compiled()
def _fit(ours: int, theirs: int) -> bool:
    """Whether two edges have the same words as far as both go."""
    ours, theirs = ours >> _COUNT_BITS, theirs >> _COUNT_BITS
    while ours and theirs and ours & _WORD_MASK == theirs & _WORD_MASK:
        ours, theirs = ours >> _WORD_BITS, theirs >> _WORD_BITS
    return not (ours and theirs)
