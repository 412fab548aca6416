"""What a bundle says of itself."""

from pathlib import Path
from typing import Literal

import msgspec

Kind = Literal["encoder", "order_model"]
MANIFEST = "mdsum-bundle.json"
INT8_FILE = "int8.onnx"  # missing where the architecture has no such form


class Manifest(msgspec.Struct, frozen=True):
    name: str
    max_tokens: int
    width: int
    pad_id: int
    operations_a_token: int
    prompt: str = ""
    unpooled_tokens: int = 0  # the prompt's, where the encoder leaves them out of its mean
    shared_directions: tuple[tuple[float, ...], ...] = ()  # see `calibration`


def read_manifest(bundle: Path) -> Manifest:
    return msgspec.json.decode((bundle / MANIFEST).read_bytes(), type=Manifest)
