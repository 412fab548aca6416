from dataclasses import dataclass
from typing import Literal

from mdsum_udfs.settings.option import Section, option

Precision = Literal["auto", "float32", "bfloat16", "float16", "int8"]


@dataclass(frozen=True, kw_only=True)
class ModelOptions(Section):
    """Models"""

    encoder: str = option(
        "sentence-transformers/all-MiniLM-L6-v2", "sentence-transformers model, by name or folder", is_path=True
    )
    device: Literal["auto", "cpu", "cuda"] = option("auto", "where models run")
    precision: Precision = option("auto", "number format; auto is the fastest on the hardware that keeps the results")
    shortcuts: bool = option(True, "embed only the text that can change the result")
