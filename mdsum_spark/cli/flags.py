"""Turns sections of the settings into command-line flags, and flags and TOML files into settings."""

import argparse
import tomllib
from collections.abc import Sequence
from typing import Any, get_args

from mdsum_udfs.core import user_code
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.settings import Settings, choices_of, flag, options_of, type_of
from mdsum_udfs.settings.option import Option, Section

# Keeps settings apart from a command's own arguments.
_PREFIX = "setting:"
_REPEATABLE = ("rule",)


def add_setting_flags(parser: argparse.ArgumentParser, sections: Sequence[type[Section]]) -> None:
    if not sections:
        return
    parser.add_argument("--config", metavar="FILE", help="a TOML file of options; flags win over it")
    _add(parser, "preset", "default, fast (no neural model) or paper (Huang et al.)")
    _add(parser, "seed", "of everything random (default: 0)")
    for section in sections:
        group = parser.add_argument_group(section.__doc__)
        for name, option in options_of(section).items():
            _add(group, name, _describe(name, option))


def settings_from(arguments: argparse.Namespace) -> Settings:
    """Takes the settings' flags out of `arguments`."""
    given = vars(arguments)
    flags = {name.removeprefix(_PREFIX): given.pop(name) for name in list(given) if name.startswith(_PREFIX)}
    settings = Settings.of(**(read_config(given["config"]) if given.get("config") else {}) | flags)
    for name in settings.user_functions:
        user_code.load(name)  # so that a wrong name fails before Spark starts
    return settings


def read_config(path: str) -> dict[str, Any]:
    try:
        with open(path, encoding="utf-8-sig") as file:
            return {name.replace("-", "_"): value for name, value in tomllib.loads(file.read()).items()}
    except (OSError, ValueError) as error:
        raise UsageError(f"--config {path} cannot be read: {error}") from None


def _add(parser: Any, name: str, description: str) -> None:
    is_switch = bool in (type_of(name), *get_args(type_of(name)))
    action = "append" if name in _REPEATABLE else "store"
    shape = (
        {"action": argparse.BooleanOptionalAction} if is_switch else {"action": action, "metavar": _value_name(name)}
    )
    parser.add_argument(
        flag(name), dest=_PREFIX + name, default=argparse.SUPPRESS, help=description.replace("%", "%%"), **shape
    )


def _value_name(name: str) -> str:
    types = {type_of(name), *get_args(type_of(name))}
    return "N" if int in types else "X" if float in types else name.rpartition("_")[2].upper()


def _describe(name: str, option: Option) -> str:
    values = {"default": option.default} | option.presets
    shown = "; ".join(
        f"{preset}: {','.join(map(str, value)) if isinstance(value, tuple) else value}"
        for preset, value in values.items()
        if value not in (None, ())
    )
    choices = " | ".join(choices_of(type_of(name)))
    return option.help + (f": {choices}" if choices else "") + (f" ({shown})" if shown else "")
