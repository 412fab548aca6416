"""Fingerprints of every run of a few words."""

import numpy as np

from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.text.hashes import Hashes, fingerprint_between

SHINGLE_WORDS = 4


def shingles(words: Hashes) -> Hashes:
    """The fingerprint of every run of SHINGLE_WORDS words. A shorter text is its own single shingle."""
    width = min(SHINGLE_WORDS, len(words))
    result = np.empty(len(words) - width + 1 if width else 0, np.int64)
    _fingerprint_runs(words, width, result)
    return result


@compiled()
def _fingerprint_runs(words: Hashes, width: int, result: Hashes) -> None:
    for start in range(len(result)):
        result[start] = fingerprint_between(words, start, start + width)
