"""Tells different reports from one template apart from the versions of one report, for all pairs of a block.

Two openings are aligned word by word. Where most words agree, the gaps between are the template's blanks.
"""

import calendar
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import distinct
from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.text.datelines import dateline_length
from mdsum_udfs.text.scan import Vocabulary, Words, scan
from mdsum_udfs.vectors.tfidf import NO_TERM, Vector, content_terms

_OPENING_CHARACTERS = 1000
_DATELINE_CHARACTERS = 200
# A word has its kind in the lowest two bits, whether it opens a sentence in the next, and its hash in the rest.
_PLAIN, _NAME, _FIGURE, _MAYBE_NAME = range(4)
_KIND, _OPENS, _HASH_SHIFT = 3, 4, 3
_CODES = 1 << 20

# Two texts are aligned if they share this many pairs of plain words, and this share of those of the one with fewer.
_LEAST_PAIRS = 3
_LEAST_SHARE = 0.4
_WIDEST_GAP = 60
# A gap with more plain words than this is a passage of its own, and no blank.
_PLAIN_IN_BLANK = 5
# A report names its subject this early.
_LEAD_WORDS = 45
# A lead in which more than one plain word in this many is replaced was written anew, and not filled in.
_WORDS_A_REWORDING = 5
# A correction changes at most one in this many of a text's names and figures.
_FACTS_A_CORRECTION = 5
# An update changes a few figures. A form has one to fill in every few words.
_FEWEST_FIGURES = 4
_WORDS_A_FIGURE = 14

_ONE_REPORT, _RENAMED, _DIFFERENT = range(3)


def pack_opening(text: str, language: str) -> bytes:
    opening = text[:_OPENING_CHARACTERS].strip()
    opening = opening[dateline_length(opening[:_DATELINE_CHARACTERS], opening, True, language)[0] :]
    words = scan(opening)
    codes = (words.hashes % _CODES << _HASH_SHIFT) | (words.breaks > 0) * _OPENS | _kinds(words, language)
    return codes.astype("<u4").tobytes()


def names_in(opening: bytes) -> Vector:
    """The words of its names, each once. The start of a sentence is too often no name."""
    words = np.frombuffer(opening, "<u4").astype(np.int64)
    names = distinct(words[words & (_KIND | _OPENS) == _NAME] >> _HASH_SHIFT)
    return names, np.ones(len(names), np.float32)


def different_reports(openings: Sequence[bytes], are_alike: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which of the pairs that `are_alike` fill one template with different facts."""
    words = np.frombuffer(b"".join(openings), "<u4").astype(np.int64)
    offsets = np.cumsum([0, *(len(opening) // 4 for opening in openings)])
    verdicts = np.zeros(are_alike.shape, np.int8)
    pair_holder = np.full(_CODES, -1, np.int32)
    _judge_all(words >> _HASH_SHIFT, words & (_KIND | _OPENS), offsets, are_alike, pair_holder, verdicts)
    are_different: NDArray[np.bool_] = verdicts == _DIFFERENT
    # One changed name may be a correction, but three texts that each have their own are a template.
    rows = np.flatnonzero((verdicts == _RENAMED).sum(axis=1) > 1)
    renamed = (verdicts[np.ix_(rows, rows)] == _RENAMED).astype(np.float32)
    are_different[np.ix_(rows, rows)] |= (renamed @ renamed) * renamed > 0
    return are_different


def _kinds(words: Words, language: str) -> NDArray[np.int64]:
    is_content = content_terms(words, language) != NO_TERM
    is_figure = (words.masked == 0) | (_calendar().holds(words.hashes) & words.is_capitalized)
    if not words.is_capitalized.any():
        return np.where(is_figure, _FIGURE, is_content * _MAYBE_NAME)
    # Many names are also stop words, such as "New" and "Little". Only the start of a sentence leaves doubt.
    return np.where(is_figure, _FIGURE, (words.is_capitalized & (is_content | (words.breaks == 0))) * _NAME)


@cache
def _calendar() -> Vocabulary:
    return Vocabulary([*calendar.day_name, *calendar.month_name])


@compiled()
def _judge_all(
    codes: NDArray[np.int64],
    flags: NDArray[np.int64],
    offsets: NDArray[np.int64],
    are_alike: NDArray[np.bool_],
    pair_holder: NDArray[np.int32],
    verdicts: NDArray[np.int8],
) -> None:
    for first in range(len(offsets) - 1):
        ours = slice(offsets[first], offsets[first + 1])
        our_pairs, _ = _plain_pairs(codes[ours], flags[ours], pair_holder, first, True)
        for second in range(first):
            if are_alike[first, second]:
                theirs = slice(offsets[second], offsets[second + 1])
                their_pairs, shared = _plain_pairs(codes[theirs], flags[theirs], pair_holder, first, False)
                if shared >= max(_LEAST_PAIRS, _LEAST_SHARE * min(our_pairs, their_pairs)):
                    verdict = _judge(codes[ours], flags[ours], codes[theirs], flags[theirs])
                    verdicts[first, second] = verdicts[second, first] = verdict


@compiled()
def _plain_pairs(
    codes: NDArray[np.int64], flags: NDArray[np.int64], holder: NDArray[np.int32], text: int, marks: bool
) -> tuple[int, int]:
    """How many pairs of successive plain words there are, and how many of them `holder` has marked for `text`."""
    pairs = shared = before = 0
    for word in range(len(codes)):
        if flags[word] & _KIND in (_PLAIN, _MAYBE_NAME):
            pair = (before * 40503 + codes[word]) & (len(holder) - 1)
            if marks:
                holder[pair] = text
            pairs, shared, before = pairs + 1, shared + int(holder[pair] == text), codes[word]
    return pairs, shared


@compiled()
def _judge(
    ours: NDArray[np.int64],
    our_flags: NDArray[np.int64],
    theirs: NDArray[np.int64],
    their_flags: NDArray[np.int64],
) -> int:
    here = there = agreed = kept = names = figures = reworded = 0
    renames_lead = is_uncased = False
    last_name = -1
    while here < len(ours) and there < len(theirs):
        if ours[here] == theirs[there]:
            follows_name = here > 0 and our_flags[here - 1] & _KIND == _NAME
            kept += our_flags[here] == _FIGURE or (our_flags[here] == _NAME and not follows_name)
            here, there, agreed = here + 1, there + 1, agreed + 1
            continue
        end, their_end = _meet_again(ours, theirs, here, there)
        if end < 0:
            break
        # A headline or a byline above the text is each outlet's own.
        is_heading = agreed < _LEAST_PAIRS and end < len(ours) and our_flags[end] & _OPENS
        our_kinds, their_kinds = _count_kinds(our_flags[here:end]), _count_kinds(their_flags[there:their_end])
        plain = max(our_kinds[_PLAIN], their_kinds[_PLAIN]) + max(our_kinds[_MAYBE_NAME], their_kinds[_MAYBE_NAME]) // 2
        if not is_heading and here < _LEAD_WORDS and min(end - here, their_end - there):
            reworded += max(our_kinds[_PLAIN], their_kinds[_PLAIN])
        if not is_heading and plain <= _PLAIN_IN_BLANK:
            figures += min(our_kinds[_FIGURE], their_kinds[_FIGURE])
            is_uncased |= our_kinds[_MAYBE_NAME] > 0
            our_names = _count_own_names(ours[here:end], our_flags[here:end], theirs)
            new_names = min(our_names, _count_own_names(theirs[there:their_end], their_flags[there:their_end], ours))
            if new_names and theirs[their_end - 1] != last_name:
                names, last_name = names + new_names, theirs[their_end - 1]
                renames_lead |= here < _LEAD_WORDS
        here, there = end, their_end

    if reworded * _WORDS_A_REWORDING > min(agreed, _LEAD_WORDS):
        return _ONE_REPORT
    if figures >= _FEWEST_FIGURES and figures * _WORDS_A_FIGURE > agreed:
        return _DIFFERENT
    # With no capitals, a changed word may be a synonym: only several, or one beside a changed figure, mark a blank.
    if not renames_lead or (is_uncased and names + 2 * figures < _FEWEST_FIGURES):
        return _ONE_REPORT
    changes = names + figures
    if changes * _FACTS_A_CORRECTION > changes + kept:
        return _DIFFERENT
    return _RENAMED


@compiled()
def _count_own_names(codes: NDArray[np.int64], flags: NDArray[np.int64], other: NDArray[np.int64]) -> int:
    """Runs of words in names that the `other` text lacks."""
    count, is_inside = 0, False
    for word in range(len(codes)):
        is_name = flags[word] & _KIND in (_NAME, _MAYBE_NAME)
        if is_name and not is_inside and codes[word] not in other:
            count, is_inside = count + 1, True
        is_inside &= is_name
    return count


@compiled()
def _meet_again(ours: NDArray[np.int64], theirs: NDArray[np.int64], here: int, there: int) -> tuple[int, int]:
    """The nearest places from which two words agree or both texts end, or -1."""
    for skipped in range(1, _WIDEST_GAP):
        for end in range(here, min(here + skipped, len(ours)) + 1):
            their_end = there + skipped - (end - here)
            if end == len(ours) and their_end == len(theirs):
                return end, their_end
            has_two = end + 1 < len(ours) and their_end + 1 < len(theirs)
            if has_two and ours[end] == theirs[their_end] and ours[end + 1] == theirs[their_end + 1]:
                return end, their_end
    return -1, -1


@compiled()
def _count_kinds(flags: NDArray[np.int64]) -> tuple[int, int, int, int]:
    plain = names = figures = maybe_names = 0
    for flag in flags:
        kind = flag & _KIND
        plain, names = plain + (kind == _PLAIN), names + (kind == _NAME)
        figures, maybe_names = figures + (kind == _FIGURE), maybe_names + (kind == _MAYBE_NAME)
    return plain, names, figures, maybe_names
