"""Feeds texts to a model: each distinct text once, in batches of like length under a token budget."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.models.bundle import bundle_of
from mdsum_udfs.models.hardware import Hardware, choose_hardware
from mdsum_udfs.models.manifest import INT8_FILE, Kind, read_manifest
from mdsum_udfs.settings import Settings

if TYPE_CHECKING:
    from mdsum_udfs.models.int8_network import Int8Network
    from mdsum_udfs.models.torch_network import TorchNetwork

# Bounds the tokenizer's memory, which is about 200 bytes a token.
_TEXTS_AT_ONCE = 4096


class Runner:
    def __init__(self, kind: Kind, bundle: Path, hardware: Hardware) -> None:
        from tokenizers import Tokenizer  # Here, so that a run with no model does not import it.

        self._kind, self._bundle = kind, bundle
        self.manifest = read_manifest(bundle)
        if hardware.precision == "int8" and not (bundle / INT8_FILE).exists():
            hardware = replace(hardware, precision="float32")
        self.hardware = hardware
        self.tokenizer = Tokenizer.from_file(str(bundle / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(self.manifest.max_tokens)

    @functools.cached_property
    def _network(self) -> "Int8Network | TorchNetwork":
        if self.hardware.precision == "int8":
            from mdsum_udfs.models.int8_network import Int8Network

            return Int8Network(self._bundle, self.manifest, self.hardware)
        from mdsum_udfs.models.torch_network import TorchNetwork

        return TorchNetwork(self._kind, self._bundle, self.manifest, self.hardware)

    def run(self, inputs: Sequence[str | tuple[str, str]]) -> NDArray[np.float32]:
        rows = {item: row for row, item in enumerate(dict.fromkeys(inputs))}
        distinct = list(rows)
        outputs = np.empty((len(distinct), self.manifest.width), np.float32)
        for start in range(0, len(distinct), _TEXTS_AT_ONCE):
            chunk = slice(start, start + _TEXTS_AT_ONCE)
            self._fill(outputs[chunk], distinct[chunk])
        return outputs[[rows[item] for item in inputs]]

    def _fill(self, outputs: NDArray[np.float32], inputs: Sequence[str | tuple[str, str]]) -> None:
        network = self._network
        encodings = self.tokenizer.encode_batch_fast(inputs)
        rows_by_length = defaultdict(list)
        for row, encoding in enumerate(encodings):
            padded = len(encoding) + -len(encoding) % network.length_step
            rows_by_length[min(padded, self.manifest.max_tokens)].append(row)
        batches = []
        for length, rows in rows_by_length.items():
            size = max(1, network.token_budget // length)
            batches += [(rows[start : start + size], length) for start in range(0, len(rows), size)]
        batches.sort(key=lambda batch: -len(batch[0]) * batch[1])  # so that the cores finish together

        def fill(rows: list[int], length: int) -> None:
            outputs[rows] = network([encodings[row] for row in rows], length)[:, : self.manifest.width]

        with ThreadPoolExecutor(network.batches_at_once) as pool:
            list(pool.map(fill, *zip(*batches, strict=True)))


def load_runner(kind: Kind, name: str, settings: Settings) -> Runner:
    return _load(kind, bundle_of(kind, name), choose_hardware(settings))


# Once per process: Spark keeps its Python workers between tasks.
_load = functools.lru_cache(maxsize=4)(Runner)
