"""Neural models, loaded once per process in the form that suits the hardware."""

import hashlib
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.models.bundle import bundle_of
from mdsum_udfs.models.calibration import unit, without
from mdsum_udfs.models.manifest import Kind, read_manifest
from mdsum_udfs.models.probes import EVENTS
from mdsum_udfs.models.runner import load_runner
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.quotations import straightened

PRETRAINED_ORDER_MODEL = "google-bert/bert-base-uncased"
# A model reads only its first tokens, and no token is this long on average, so the rest need not be tokenized.
_CHARACTERS_A_TOKEN = 12

Embedder = Callable[[Sequence[str]], NDArray[np.float32]]
PairScorer = Callable[[Sequence[tuple[str, str]]], NDArray[np.float32]]


def model_name(kind: Kind, settings: Settings) -> str:
    return settings.encoder if kind == "encoder" else settings.order_model or PRETRAINED_ORDER_MODEL


def plain_embedder(settings: Settings) -> Embedder:
    """Gives each text the unit vector that sentence-transformers would. The first call loads the model."""

    def embed(texts: Sequence[str]) -> NDArray[np.float32]:
        runner = load_runner("encoder", settings.encoder, settings)
        limit = runner.manifest.max_tokens * _CHARACTERS_A_TOKEN
        return unit(runner.run([runner.manifest.prompt + text.strip()[:limit] for text in texts]))

    return embed


def embedder(settings: Settings) -> Embedder:
    """Gives each text a unit vector on the scale that the thresholds assume. It does not depend on the other texts."""

    def embed(texts: Sequence[str]) -> NDArray[np.float32]:
        manifest = load_runner("encoder", settings.encoder, settings).manifest
        return without(manifest.shared_directions, plain_embedder(settings)(texts))

    return embed


def vector_stamp(settings: Settings) -> str | None:
    """Vectors of one encoder may be compared only if their stamps are equal. None, if it is used just as it comes."""
    manifest = read_manifest(bundle_of("encoder", settings.encoder))
    if not manifest.prompt and not manifest.shared_directions:
        return None
    treatment = manifest.prompt, manifest.unpooled_tokens, len(manifest.shared_directions), EVENTS
    return hashlib.sha256(ascii(treatment).encode()).hexdigest()[:16]


def pair_scorer(settings: Settings) -> PairScorer:
    """Gives each pair the log-odds that its second sentence follows its first. The first call loads the model."""

    def score(pairs: Sequence[tuple[str, str]]) -> NDArray[np.float32]:
        runner = load_runner("order_model", model_name("order_model", settings), settings)
        # Quotation marks are a main clue to order, and ALBERT's vocabulary has no curly ones.
        logits = runner.run([(straightened(first), straightened(second)) for first, second in pairs])
        return logits[:, 0] - logits[:, 1]

    return score
