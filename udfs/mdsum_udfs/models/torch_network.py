"""Runs a bundle with torch: on GPUs, on CPUs with bfloat16 matrix units, and wherever float32 is asked for."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from tokenizers import Encoding

from mdsum_udfs.models.hardware import Hardware
from mdsum_udfs.models.manifest import Kind, Manifest


def silence_libraries() -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()


def load_pair_classifier(name: str) -> Any:
    """A next-sentence checkpoint or a two-label classifier. Label 0 means that the second sentence follows."""
    config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
    is_classifier = any("SequenceClassification" in architecture for architecture in config.architectures or ())
    family = "AutoModelForSequenceClassification" if is_classifier else "AutoModelForNextSentencePrediction"
    model, loading = getattr(transformers, family).from_pretrained(
        name, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
    )
    # transformers would fill a missing head with random weights, and the order would be noise.
    if loading["missing_keys"] or config.num_labels != 2:
        raise ValueError("it has no trained next-sentence or two-label head")
    return model


class TorchNetwork:
    """Batches have a fixed shape for each length, because reduced precision makes a row depend on that shape."""

    length_step = 8
    batches_at_once = 1

    def __init__(self, kind: Kind, bundle: Path, manifest: Manifest, hardware: Hardware) -> None:
        silence_libraries()
        torch.set_num_threads(hardware.threads)
        if kind == "encoder":
            from sentence_transformers import SentenceTransformer

            model = SentenceTransformer(str(bundle), device=hardware.device)
            config = model[0].auto_model.config
        else:
            model = load_pair_classifier(str(bundle))
            config = model.config
        self._model = model.to(hardware.device, getattr(torch, hardware.precision)).eval()
        self._kind, self._manifest, self._hardware = kind, manifest, hardware
        self._has_segments = getattr(config, "type_vocab_size", 1) > 1
        self.token_budget = 1024 if hardware.device == "cpu" else 16384

    def __call__(self, batch: Sequence[Encoding], length: int) -> NDArray[np.float32]:
        rows = len(batch) if self._hardware.precision == "float32" else max(1, self.token_budget // length)
        ids = np.full((rows, length), self._manifest.pad_id)
        segments, mask = np.zeros_like(ids), np.zeros_like(ids)
        mask[:, 0] = 1  # a filler row must attend to something
        for row, encoding in enumerate(batch):
            size = len(encoding)
            ids[row, :size], segments[row, :size], mask[row, :size] = encoding.ids, encoding.type_ids, 1
        arrays = {"input_ids": ids, "attention_mask": mask} | (
            {"token_type_ids": segments} if self._has_segments else {}
        )
        inputs = {name: torch.from_numpy(array).to(self._hardware.device) for name, array in arrays.items()}
        if self._manifest.unpooled_tokens:
            inputs["prompt_length"] = torch.tensor([self._manifest.unpooled_tokens])
        with torch.inference_mode():
            is_encoder = self._kind == "encoder"
            output = self._model(inputs)["sentence_embedding"] if is_encoder else self._model(**inputs).logits
        return output[: len(batch)].float().cpu().numpy()
