"""The stored model: plain JSON, which loads without scikit-learn and runs no code of its own."""

import functools
import hashlib
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import Floats
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location
from mdsum_udfs.methods.coverage.concepts import Concepts
from mdsum_udfs.methods.coverage.salience.features import FEATURES, concept_features, concept_keys, look_up, with_spread
from mdsum_udfs.models.bundle import cache_folder
from mdsum_udfs.models.trees import Trees, TreeTables
from mdsum_udfs.text.prepared import PreparedCluster

MODEL_FILE = "salience.json"
FORMAT_VERSION = 1
_COLUMNS = FEATURES + 3


class _Header(msgspec.Struct):
    format_version: int


class StoredModel(TreeTables):
    format_version: int
    reference_tokens: float  # the references' mean length
    # Concepts that several stories use, by sorted key.
    keys: list[int]
    stories: list[int]
    corrections: list[float]


class SalienceModel:
    def __init__(self, stored: StoredModel) -> None:
        self.reference_tokens = stored.reference_tokens
        self._trees = Trees(stored, _COLUMNS)
        self._keys = np.array(stored.keys, np.int64)
        self._stories = np.array(stored.stories, np.int64)
        self._corrections = np.array(stored.corrections, np.float64)
        is_aligned = len(self._keys) == len(self._stories) == len(self._corrections)
        if not (is_aligned and self.reference_tokens > 0 and (self._corrections > 0).all()):
            raise ValueError("its tables do not fit together")

    def factors(self, rows: NDArray[np.float32]) -> Floats:
        """What the trees multiply each row's untrained expected count by."""
        return np.exp(self._trees.scores(rows))

    def expected_counts(self, cluster: PreparedCluster, concepts: Concepts, untrained: Floats) -> Floats:
        keys = concept_keys(cluster, concepts)
        rows = with_spread(concept_features(cluster, concepts, untrained), look_up(self._keys, self._stories, keys, 0))
        return untrained * self.factors(rows) * look_up(self._keys, self._corrections, keys[:, 0], 1)


def load_model(name: str) -> SalienceModel:
    """Open a model's folder, or its file. It is read again only when the file has changed."""
    file = _file_of(name)
    info = file.info()
    return _load(str(file), info.size, info.mtime_ns)


def local_copy(name: str) -> Path:
    """A checked copy in the user's cache, in a folder that is named for its content and can be sent to executors."""
    load_model(name)
    data = _file_of(name).read_bytes()
    folder = cache_folder() / f"salience_model-{hashlib.sha256(data).hexdigest()[:16]}"
    if not (folder / MODEL_FILE).exists():
        Location.of(folder / MODEL_FILE).write_bytes(data)
    return folder


def _file_of(name: str) -> Location:
    place = Location.of(name)
    file = place / MODEL_FILE if place.is_folder() else place
    if not file.exists():
        raise UsageError(f"no salience model at {name}: give a folder made by `mdsum train-salience`")
    return file


@functools.lru_cache(maxsize=2)
def _load(path: str, *version: int) -> SalienceModel:
    data = Location.of(path).read_bytes()
    try:
        found = msgspec.json.decode(data, type=_Header).format_version
        if found != FORMAT_VERSION:
            raise ValueError(f"its format is {found}, and this version reads format {FORMAT_VERSION}")
        return SalienceModel(msgspec.json.decode(data, type=StoredModel))
    except (ValueError, OverflowError) as error:
        raise UsageError(f"cannot use {path} as a salience model: {error}") from None
