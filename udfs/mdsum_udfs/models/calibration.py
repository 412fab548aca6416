"""Puts an encoder's cosines on the scale that every threshold assumes: about 0 for unrelated texts, and 1 for the same.

Some encoders, such as E5, give any two texts a cosine above 0.7, because most of each vector says only "this is a
text of about this length". Those directions are measured on invented news when a bundle is built, and taken out.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.models.probes import EVENTS

Vectors = NDArray[np.float32]
Directions = tuple[tuple[float, ...], ...]

# Unrelated probes have a mean cosine of 0.045 with the default encoder. Up to this, an encoder is left as it is.
_MOST_UNRELATED = 0.1


def shared_directions(encode: Callable[[list[str]], Vectors]) -> Directions:
    """Orthonormal directions that span the mean vector of each form of text, or none if the scale is already right."""
    headlines, sentences, paraphrases, openings = (encode(list(texts)) for texts in zip(*EVENTS, strict=True))
    if (sentences @ openings.T)[~np.eye(len(EVENTS), dtype=bool)].mean() <= _MOST_UNRELATED:
        return ()
    articles = encode([" ".join(event) for event in EVENTS])
    forms = headlines, np.concatenate([sentences, paraphrases]), openings, articles
    basis, _ = np.linalg.qr(np.stack([vectors.mean(axis=0) for vectors in forms], axis=1))
    return tuple(map(tuple, basis.T.tolist()))


def without(directions: Sequence[Sequence[float]], vectors: Vectors) -> Vectors:
    if not directions:
        return vectors
    # Not a matrix product, whose rounding would make a vector depend on its batch.
    for direction in np.array(directions, np.float32):
        vectors = vectors - (vectors * direction).sum(axis=1, keepdims=True) * direction
    return unit(vectors)


def unit(vectors: Vectors) -> Vectors:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
