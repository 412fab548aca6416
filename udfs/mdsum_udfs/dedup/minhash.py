"""MinHash with banding (Broder 1997), which proposes pairs of copies, and the check that confirms them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import distinct
from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.dedup.fact_sketch import sketch_facts
from mdsum_udfs.dedup.shingles import shingles
from mdsum_udfs.text.hashes import Hashes, fingerprint, mix
from mdsum_udfs.text.scan import Words

# A pair shares a band with probability 1 - (1 - J^2)^16: 99% at a Jaccard index of 0.5, and 15% at 0.1.
BANDS = 16
# A heavily truncated copy has a low Jaccard index, so the opening words make one more band.
OPENING_WORDS = 16
# A sketch is a text's smallest shingles: all of a short text's, and a uniform sample of a long one's.
SKETCH_SHINGLES = 256

# A text inside one over twice its length must be more than a quotation to count as its copy.
_LEAST_EXCERPT_SHINGLES = 40
_LEAST_EXCERPT_SHARE = 0.1


class Outline(NamedTuple):
    """The part of a signature that compares wording."""

    size: int
    bands: Hashes
    sketch: bytes


class Signature(NamedTuple):
    text_hash: int  # equal for exact copies
    size: int  # distinct shingles
    bands: Hashes
    sketch: bytes
    facts: bytes


def signature(scanned: Words) -> Signature:
    """Everything that finding a text's copies needs, so that the text itself never moves."""
    return Signature(fingerprint(scanned.hashes), *outline(scanned.hashes), sketch_facts(scanned))


def outline(words: Hashes) -> Outline:
    narrow = distinct(shingles(words).astype(np.uint32))
    return Outline(len(narrow), _bands(narrow, words), narrow[:SKETCH_SHINGLES].tobytes())


def estimate_shared(longer: bytes, shorter: bytes, shorter_size: int) -> float:
    """How many shingles two texts share, from their sketches. It is exact where both sketches are complete."""
    return shorter_size * _containment(np.frombuffer(longer, np.uint32), np.frombuffer(shorter, np.uint32))


@compiled()
def is_copy(shared: float, longer_size: int, shorter_size: int, threshold: float) -> bool:
    """Whether the shorter of two texts that share so many shingles is a copy of the longer."""
    is_excerpt = shared >= _LEAST_EXCERPT_SHINGLES and shared >= _LEAST_EXCERPT_SHARE * longer_size
    return shared >= threshold * shorter_size and (is_close(shared, longer_size) or is_excerpt)


@compiled()
def is_close(shared: float, longer_size: int) -> bool:
    """Whether what two texts share is most of both, and not an excerpt of the longer."""
    return 2 * shared > longer_size


def _bands(narrow: NDArray[np.uint32], words: Hashes) -> Hashes:
    bands = np.empty(BANDS + 1 if len(narrow) else 0, np.int64)
    if len(narrow):
        _fill_bands(narrow, bands[:BANDS])
        bands[BANDS] = fingerprint(words[:OPENING_WORDS])
    return bands


@compiled()
def _fill_bands(narrow: NDArray[np.uint32], bands: Hashes) -> None:
    """Each band joins the minima under two permutations of the 32-bit numbers, which run eight at a time."""
    for band in range(len(bands)):
        minima = 0
        for permutation in range(2 * band, 2 * band + 2):
            factor, offset = np.uint32(mix(2 * permutation + 1) | 1), np.uint32(mix(2 * permutation + 2))
            least = np.uint32(0xFFFFFFFF)
            for index in range(len(narrow)):
                least = min(least, np.uint32(narrow[index] * factor + offset))
            minima = (minima << 32) | np.int64(least)  # type: ignore[assignment]
        bands[band] = mix(minima + band)


@compiled()
def _containment(longer: NDArray[np.uint32], shorter: NDArray[np.uint32]) -> float:
    shared = left = right = 0
    while left < len(longer) and right < len(shorter):
        a, b = longer[left], shorter[right]
        shared += a == b
        left += a <= b
        right += b <= a
    # Past the end of a full sketch, nothing is known of its text.
    compared = right if len(longer) == SKETCH_SHINGLES else len(shorter)
    return shared / compared if compared else 0.0
