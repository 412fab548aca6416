"""Builds bundles. Only the driver imports this module, and only for a model that it has not seen."""

import re
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import torch
import transformers
from sentence_transformers import SentenceTransformer

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.models.calibration import shared_directions
from mdsum_udfs.models.int8_graph import has_int8_form, int8_graph
from mdsum_udfs.models.manifest import INT8_FILE, MANIFEST, Kind, Manifest
from mdsum_udfs.models.torch_network import load_pair_classifier, silence_libraries
from mdsum_udfs.settings import flag

# E5's model card asks for this on both texts when they are compared as equals. Its instruction-tuned kin take others.
_E5_PROMPT = "query: "
_E5_NAME = re.compile(r"(?<![a-z0-9])e5[-_](small|base|large)(?!.*instruct)", re.IGNORECASE)


def build_bundle(kind: Kind, name: str, folder: Path) -> None:
    silence_libraries()
    try:
        model = SentenceTransformer(name, device="cpu") if kind == "encoder" else load_pair_classifier(name)
    except (OSError, ValueError, ImportError) as error:
        raise UsageError(f"{flag(kind)} {name} cannot be loaded: {str(error).splitlines()[0]}") from error
    with torch.no_grad():
        manifest = (_save_encoder if kind == "encoder" else _save_pair_model)(model.eval(), name, folder)
    (folder / MANIFEST).write_bytes(msgspec.json.encode(manifest))


def _save_encoder(model: Any, name: str, folder: Path) -> Manifest:
    model.save(str(folder), create_model_card=False)
    layers = [type(layer).__name__ for layer in model]
    if layers[0] != "Transformer":
        raise UsageError(f"--encoder {name} is not a transformer model")
    body = model[0].auto_model
    prompt = _prompt(model, name)
    pooling: dict[str, Any] = next(
        (layer.get_config_dict() for layer in model if type(layer).__name__ == "Pooling"), {}
    )
    is_prompt_pooled = not prompt or pooling.get("include_prompt", True)
    unpooled = 0 if is_prompt_pooled else model.preprocess([""], prompt=prompt)["prompt_length"]
    is_plain = layers[1:] in (["Pooling"], ["Pooling", "Normalize"])
    is_first_token = pooling.get("pooling_mode") == "cls" and not unpooled
    if is_plain and (is_first_token or pooling["pooling_mode"] == "mean") and has_int8_form(body.config):
        (folder / INT8_FILE).write_bytes(int8_graph(body, model.tokenizer, first_token_only=is_first_token))
    encode = partial(model.encode, prompt=prompt, normalize_embeddings=True)
    width = encode([""]).shape[1]
    pad_id = model.tokenizer.pad_token_id
    return Manifest(name, model.max_seq_length, width, pad_id, _cost(body), prompt, unpooled, shared_directions(encode))


def _prompt(model: Any, name: str) -> str:
    """The one that the model applies by default, or else the one that its makers ask for in prose only."""
    declared = model.prompts.get(model.default_prompt_name)
    # In the hub's cache, a model's folder is NAME/snapshots/COMMIT.
    path = Path(name).resolve()
    title = path.parent.parent.name if path.parent.name == "snapshots" else path.name
    return declared or (_E5_PROMPT if _E5_NAME.search(title) else "")


def _save_pair_model(model: Any, name: str, folder: Path) -> Manifest:
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    body = model.base_model
    if model.config.model_type in ("bert", "albert") and has_int8_form(model.config):
        classifier = model.cls.seq_relationship if hasattr(model, "cls") else model.classifier
        head = (getattr(body.pooler, "dense", body.pooler), torch.nn.Tanh(), classifier)
        (folder / INT8_FILE).write_bytes(int8_graph(body, tokenizer, first_token_only=True, head=head))
    # Some architectures reserve the first two positions.
    max_tokens = min(tokenizer.model_max_length, model.config.max_position_embeddings - 2)
    return Manifest(name, max_tokens, 2, tokenizer.pad_token_id, _cost(body))


def _cost(body: Any) -> int:
    """A multiplication and an addition for each weight outside the embedding tables, in each pass over them."""
    weights = sum(each.numel() for name, each in body.named_parameters() if "embeddings" not in name)
    layers = body.config.num_hidden_layers
    return 2 * weights * layers // getattr(body.config, "num_hidden_groups", layers)
