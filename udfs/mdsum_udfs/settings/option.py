"""One declaration gives an option its flag, TOML key, keyword argument, limits and preset values."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

FROM_PRESET: Any = object()


@dataclass(frozen=True)
class Option:
    default: Any
    help: str
    minimum: float | None
    maximum: float | None
    is_path: bool
    parse: Callable[[Any], Any] | None
    presets: dict[str, Any]


def option(
    default: Any,
    help: str,
    *,
    minimum: float | None = None,
    maximum: float | None = None,
    is_path: bool = False,
    parse: Callable[[Any], Any] | None = None,
    **presets: Any,
) -> Any:
    """Declare a field of a section. `paper=` and `fast=` give its value in those presets.

    With `is_path`, the value may name a file or folder, and an unfinished run starts afresh when that changes.
    `parse` checks and converts a value where the field's annotation cannot.
    """
    declared = Option(default, help, minimum, maximum, is_path, parse, presets)
    return field(default=FROM_PRESET, metadata={"option": declared})


class Section:
    """A group of options. Its docstring heads them in `--help-all`."""

    def check(self) -> None:
        """Raise `UsageError` where options that are each valid do not fit together."""
