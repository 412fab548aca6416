"""Average linkage within a block of articles. One article between two stories cannot chain them into one."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from mdsum_udfs.grouping.profiles import unpack_meaning, unpack_terms
from mdsum_udfs.settings import Settings
from mdsum_udfs.vectors.tfidf import cosines

Profile = dict[str, Any]

# All pairs of a block are compared: 64 MB a matrix at this size.
MOST_IN_BLOCK = 4000
# An SBERT cosine above the neutral one adds to the lexical cosine, and a lower one takes from it.
_NEUTRAL_MEANING = 0.48
_MEANING_WEIGHT = 1 / 3
# So far that no average over a block brings it back within reach.
_APART = 1e9
_LABELS = pa.schema({"node": pa.int64(), "story": pa.int64()})


def label_blocks(batches: Iterator[pa.RecordBatch], settings: Settings) -> Iterator[pa.RecordBatch]:
    """Profiles sorted by `block` in; each `node` out, with the first node of its `story`."""
    profiles = chain.from_iterable(batch.to_pylist() for batch in batches)
    labels: list[dict[str, int]] = []
    for _, members in groupby(profiles, lambda profile: profile["block"]):
        while block := list(islice(members, MOST_IN_BLOCK)):
            firsts: dict[int, int] = {}
            for profile, story in zip(block, find_stories(block, settings), strict=True):
                labels.append({"node": profile["node"], "story": firsts.setdefault(story, profile["node"])})
            if len(labels) >= MOST_IN_BLOCK:
                yield pa.RecordBatch.from_pylist(labels, _LABELS)
                labels = []
    yield pa.RecordBatch.from_pylist(labels, _LABELS)


def find_stories(block: Sequence[Profile], settings: Settings) -> list[int]:
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import squareform

    if len(block) == 1:
        return [0]
    distances = (2 - _similarities(block)).clip(0)
    # An undated article is NaN days from any other, which is not too far.
    days = np.array([profile["day"] for profile in block], np.float32)
    distances[np.abs(days[:, None] - days) > settings.story_days] = _APART
    tree = hierarchy.linkage(squareform(distances, checks=False), "average")
    return hierarchy.fcluster(tree, 2 - settings.story_similarity, "distance").tolist()


def _similarities(block: Sequence[Profile]) -> NDArray[np.float32]:
    similarities = cosines([unpack_terms(profile["terms"]) for profile in block])
    embedded = [index for index, profile in enumerate(block) if profile["meaning"]]
    if embedded:
        meanings = np.stack([unpack_meaning(block[index]["meaning"]) for index in embedded])
        similarities[np.ix_(embedded, embedded)] += _MEANING_WEIGHT * (meanings @ meanings.T - _NEUTRAL_MEANING)
    return similarities
