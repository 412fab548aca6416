"""A small learned model of the furniture that has no tell-tale wording: captions, teasers, comments and prompts.

A linear model scores each sentence's words, and boosted trees weigh that with its shape, position and topic.
`scripts/build_sentence_model.py` trains both on saved pages whose articles are known.
"""

import gzip
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import msgspec
import numpy as np

from mdsum_udfs.core.arrays import Floats
from mdsum_udfs.models.trees import Trees, TreeTables
from mdsum_udfs.text.candidate import Candidate
from mdsum_udfs.text.sentence_features import COLUMNS, features_of
from mdsum_udfs.text.verbs import narrates

MODEL_FILE = "sentence-model.msgpack.gz"
# A document this short is a flash or a brief, and gives the model no context to judge by.
FEWEST_SENTENCES = 3


class Stored(msgspec.Struct):
    credit: str
    weights: bytes  # float16, one for each bucket of wording
    trees: TreeTables
    threshold: float


class SentenceModel:
    def __init__(self, stored: Stored) -> None:
        self._weights = np.frombuffer(stored.weights, "<f2").astype(np.float32)
        self._trees, self._threshold = Trees(stored.trees, COLUMNS), stored.threshold

    def margins(self, candidates: Sequence[Candidate]) -> Floats:
        """Log-odds of furniture, above the threshold at which a sentence is left out."""
        features = features_of(candidates)
        return self._trees.scores(features.with_scores(features.wording_scores(self._weights))) - self._threshold


def mark_furniture(candidates: list[Candidate], model: SentenceModel | None = None) -> None:
    """The article's first report of an event always stays, since losing the lead loses the story."""
    if len(candidates) < FEWEST_SENTENCES:
        return
    margins = (model or _shipped()).margins(candidates).tolist()
    lead = next((each for each in candidates if not each.flaw and narrates(each.text)), None)
    for candidate, margin in zip(candidates, margins, strict=True):
        if not (candidate is lead is candidates[0]):
            candidate.doubt = margin
        if margin > 0 and not candidate.flaw and candidate is not lead:
            candidate.flaw = "furniture"


@cache
def _shipped() -> SentenceModel:
    packed = (files("mdsum_udfs") / "data" / MODEL_FILE).read_bytes()
    return SentenceModel(msgspec.msgpack.decode(gzip.decompress(packed), type=Stored))
