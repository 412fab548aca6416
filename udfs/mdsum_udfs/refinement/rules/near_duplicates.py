"""Near copies within a cluster, by their exact overlap once boilerplate is cut.

Texts are taken longest first, and each is compared only with those kept, so copies of copies cannot chain.
"""

import numpy as np
from numba import njit

from mdsum_udfs.dedup.minhash import is_copy
from mdsum_udfs.refinement.knowledge import Knowledge
from mdsum_udfs.refinement.story import Removal, Story
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.scan import Hashes


def apply(story: Story, knowledge: Knowledge, settings: Settings) -> list[Removal]:
    if len(story.texts) < 2:
        return []
    ranked = sorted(story.texts, key=lambda text: (-len(text.shingles), text.position))
    starts = np.cumsum([0, *(len(text.shingles) for text in ranked)])
    shingles = np.concatenate([text.shingles for text in ranked])
    originals, shared = _originals(shingles, starts, settings.duplicate_threshold)
    return [
        Removal(text, "near_duplicate", count / len(text.shingles), ranked[original].document.doc_id)
        for text, original, count in zip(ranked, originals.tolist(), shared.tolist(), strict=True)
        if original >= 0
    ]


def _originals(shingles: Hashes, starts: Hashes, threshold: float) -> tuple[Hashes, Hashes]:
    """For each text, the kept one that it copies (or -1), and how many shingles the two share."""
    originals, shared, counts = np.full(len(starts) - 1, -1), *np.zeros((2, len(starts) - 1), np.int64)
    # A chained hash table of the kept texts' shingles.
    heads = np.full(2 << len(shingles).bit_length(), -1)
    following, owners = np.empty((2, len(shingles)), np.int64)
    _match(shingles, starts, threshold, heads, following, owners, counts, originals, shared)
    return originals, shared


@njit(cache=True)
def _match(
    shingles: Hashes,
    starts: Hashes,
    threshold: float,
    heads: Hashes,
    following: Hashes,
    owners: Hashes,
    counts: Hashes,
    originals: Hashes,
    shared: Hashes,
) -> None:
    for text in range(len(originals)):
        start, end = starts[text], starts[text + 1]
        for index in range(start, end):
            entry = heads[shingles[index] & (len(heads) - 1)]
            while entry >= 0:
                counts[owners[entry]] += shingles[entry] == shingles[index]
                entry = following[entry]
        for kept in range(text):
            kept_size = starts[kept + 1] - starts[kept]
            if counts[kept] > shared[text] and is_copy(float(counts[kept]), kept_size, end - start, threshold):
                originals[text], shared[text] = kept, counts[kept]
            counts[kept] = 0
        if originals[text] < 0:
            for entry in range(start, end):
                slot = shingles[entry] & (len(heads) - 1)
                following[entry], owners[entry], heads[slot] = heads[slot], text, entry
