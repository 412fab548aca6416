"""Fit boosted trees that correct the untrained expected counts, then correct common concepts one by one."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec.structs import asdict
from sklearn.ensemble import HistGradientBoostingRegressor

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.methods.coverage.salience.examples import Examples
from mdsum_udfs.methods.coverage.salience.features import look_up, with_spread
from mdsum_udfs.methods.coverage.salience.model import FORMAT_VERSION, StoredModel
from mdsum_udfs.models.trees import TreeTables

# A concept gets its own entry when this many stories use it, so no one story's wording is stored.
FEWEST_STORIES = 3
_TREES = 200
# A concept's correction starts from this many uses that were predicted exactly.
_PRIOR_USES = 8.0


def train(examples: Sequence[Examples], stories: Mapping[int, int], seed: int) -> StoredModel:
    """`stories` counts the clusters that use each concept, for those that `FEWEST_STORIES` use."""
    if not any(cluster.counts.any() for cluster in examples):
        raise UsageError("nothing to learn from: no cluster has a reference that shares words with its documents")
    known = np.array(sorted(stories), np.int64)
    known_stories = np.array([stories[key] for key in known.tolist()], np.int64)
    keys, features, counts, weights = (
        np.concatenate([getattr(cluster, name) for cluster in examples])
        for name in ("keys", "features", "counts", "weights")
    )
    # A new cluster will not have been counted, so a training cluster must not count itself.
    others = look_up(known, known_stories - 1, keys, 0)
    rows = with_spread(features, others * (others >= FEWEST_STORIES))
    untrained = rows[:, 0].astype(np.float64)
    trees = HistGradientBoostingRegressor(
        loss="poisson",
        max_iter=_TREES,
        learning_rate=0.05,
        max_leaf_nodes=16,
        min_samples_leaf=500,
        max_features=0.15,
        max_bins=64,
        l2_regularization=20,
        early_stopping=False,
        random_state=seed % 2**32,
    )
    # The divisor keeps the commonest words from ruling the fit.
    trees.fit(rows, counts / untrained, sample_weight=weights * untrained / (1 + untrained / 2))

    entry = look_up(known, np.arange(len(known)), keys[:, 0], len(known)).astype(np.int64)
    observed = np.bincount(entry, counts * weights, len(known) + 1)
    predicted = np.bincount(entry, trees.predict(rows) * untrained * weights, len(known) + 1)
    corrections = (observed + _PRIOR_USES) / (predicted + _PRIOR_USES)
    return StoredModel(
        format_version=FORMAT_VERSION,
        reference_tokens=float(np.mean([cluster.reference_tokens for cluster in examples])),
        keys=known.tolist(),
        stories=known_stories.tolist(),
        corrections=np.maximum(corrections[:-1].round(3), 0.001).tolist(),
        **asdict(TreeTables.of(trees)),
    )
