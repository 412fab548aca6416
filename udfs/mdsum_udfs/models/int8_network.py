"""Runs a bundle's int8 graph with ONNX Runtime: the fastest form on CPUs without bfloat16 matrix units."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from mdsum_udfs.models.hardware import Hardware
from mdsum_udfs.models.manifest import INT8_FILE, Manifest


class Int8Network:
    """A batch holds texts of one exact length: nothing is padded, and no row depends on its neighbours."""

    length_step = 1
    token_budget = 384  # keeps a layer's activations near the core

    def __init__(self, bundle: Path, manifest: Manifest, hardware: Hardware) -> None:
        # Its builds report their use to Microsoft, unless this is set before the import.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        self._manifest = manifest
        # A batch to each core wastes less than all cores on each batch.
        self.batches_at_once = hardware.threads
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every shape
        # The graph is already as it should run.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(bundle / INT8_FILE, options, ["CPUExecutionProvider"])

    def __call__(self, batch: Sequence[Encoding], length: int) -> NDArray[np.float32]:
        ids, segments = np.array([(encoding.ids, encoding.type_ids) for encoding in batch], np.int64).swapaxes(0, 1)
        (states,) = self._session.run(None, {"ids": ids, "segments": segments})
        return states[:, self._manifest.unpooled_tokens :].mean(axis=1)
