"""Which way a text reads. A browser would go by its first letter, which may be that of a Latin name."""

import re
from typing import Literal

_LANGUAGES = {"ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"}
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_SAMPLE_CHARACTERS = 1000
# Latin names are long beside Arabic and Hebrew words, so less than half is enough.
_LEAST_SHARE = 1 / 3


def direction_of(text: str, language: str | None = None) -> Literal["ltr", "rtl"]:
    sample = text[:_SAMPLE_CHARACTERS]
    count = len(_RIGHT_TO_LEFT.findall(sample))
    return (
        "rtl" if count and (language in _LANGUAGES or count >= _LEAST_SHARE * sum(map(str.isalpha, sample))) else "ltr"
    )
