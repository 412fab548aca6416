"""Cells as they come, in any usual type or spelling, to the values that tables hold."""

import ast
import json
import math
import re
import tokenize
from datetime import date
from decimal import Decimal
from typing import Any
from uuid import UUID

from mdsum_udfs.readers.source import BadRecordError, check_decoded

_UUID_BYTES = 16


def is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def is_filled(value: Any) -> bool:
    return bool(value) and not value.isspace() if isinstance(value, str) else not is_missing(value)


def as_text(value: Any, column: str) -> str:
    """A missing text is an empty one."""
    if is_missing(value):
        return ""
    if isinstance(value, bytes):
        return check_decoded(value.decode(errors="surrogateescape"))
    if not isinstance(value, str):
        raise BadRecordError(f"{column} must be text, not {type(value).__name__}")
    return whole_characters(value)


def whole_characters(text: str) -> str:
    """JSON can spell half an emoji, which no table can hold. It becomes U+FFFD."""
    try:
        if not text.isascii():
            text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def as_label(value: Any, column: str) -> str | None:
    """An id or other short value. The number 7, 7.0 and "7" are one id."""
    if isinstance(value, int | float | Decimal) and not isinstance(value, bool) and not is_missing(value):
        return str(int(value) if math.isfinite(value) and value == int(value) else value)
    if isinstance(value, bytes) and len(value) == _UUID_BYTES and not value.isascii():
        value = UUID(bytes=value)
    if isinstance(value, UUID | date):
        return str(value)
    label = as_text(value, column).strip()
    # pandas writes whole numbers so in a column that has gaps.
    return label[:-2] if label.endswith(".0") and label[:-2].isdigit() else label or None


def as_list(value: Any) -> list[Any] | None:
    """A list, or one that a spreadsheet cell holds as JSON or as pandas prints it. None for anything else."""
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, str) and re.match(r"""\s*\[\s*(["'{]|\]\s*$|null|None)""", value):
        try:
            return json.loads(value, strict=False)
        except (ValueError, RecursionError):
            return _python_list(value)
    return None


def as_texts(value: Any, column: str) -> list[str]:
    items = as_list(value)
    texts = (as_text(item, column) for item in ([value] if items is None else items))
    return [text for text in texts if text.strip()]


def _python_list(cell: str) -> list[Any] | None:
    try:
        value = ast.literal_eval(cell.strip())
        tokens = tokenize.generate_tokens(iter(cell.strip().splitlines(keepends=True)).__next__)
        # NumPy prints an array without commas, and Python would join its texts into one.
        if all(isinstance(item, str) for item in value):
            return [ast.literal_eval(token.string) for token in tokens if token.type == tokenize.STRING]
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError, tokenize.TokenError):
        return None
    return value if isinstance(value, list) else None
