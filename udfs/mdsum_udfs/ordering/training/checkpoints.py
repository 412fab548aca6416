"""Everything that a stopped training needs to go on, in one safetensors file."""

from typing import Any

import msgspec
import safetensors.torch
import torch

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location

FORMAT_VERSION = 1


class State(msgspec.Struct):
    version: int = FORMAT_VERSION
    epoch: int = 0
    window: int = 0
    batch: int = 0  # the next one, within its window
    steps: int = 0
    pairs: int = 0
    seconds: float = 0.0


def save_checkpoint(file: Location, model: Any, optimizer: Any, state: State) -> None:
    tensors = {"state": torch.tensor(list(msgspec.json.encode(state)), dtype=torch.uint8)}
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            parts = {"weight": parameter, **optimizer.state[parameter]}
            tensors |= {f"{name}/{part}": tensor.detach().cpu() for part, tensor in parts.items()}
    file.write_bytes(safetensors.torch.save(tensors))


def load_checkpoint(file: Location, model: Any, optimizer: Any) -> State:
    tensors = safetensors.torch.load(file.read_bytes())
    state = msgspec.json.decode(bytes(tensors.pop("state").tolist()), type=State)
    if state.version != FORMAT_VERSION:
        raise UsageError(f"{file} has format {state.version}, not {FORMAT_VERSION}; start again with --overwrite")
    parameters = dict(model.named_parameters())
    for key, tensor in tensors.items():
        name, part = key.split("/")
        if part == "weight":
            parameters[name].data.copy_(tensor)
        else:
            optimizer.state[parameters[name]][part] = tensor.to(model.device, copy=True)
    return state
