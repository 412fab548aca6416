"""The one frozen, validated settings object that presets, TOML files, flags and keyword arguments all build."""

import difflib
import functools
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, get_args, get_origin, get_type_hints

import msgspec

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.settings.coverage import CoverageOptions
from mdsum_udfs.settings.evaluation import EvaluationOptions, PredictionOptions
from mdsum_udfs.settings.grouping import GroupingOptions
from mdsum_udfs.settings.models import ModelOptions
from mdsum_udfs.settings.option import FROM_PRESET, Option, Section
from mdsum_udfs.settings.order_training import OrderTrainingOptions
from mdsum_udfs.settings.ordering import OrderingOptions
from mdsum_udfs.settings.paragraphs import ExtractOptions, ParagraphOptions
from mdsum_udfs.settings.reading import ReadingOptions
from mdsum_udfs.settings.refinement import RefinementOptions
from mdsum_udfs.settings.summary import SummaryOptions
from mdsum_udfs.settings.synonym_graph import SynonymGraphOptions
from mdsum_udfs.settings.text import TextOptions

Preset = Literal["default", "paper", "fast"]


@dataclass(frozen=True, kw_only=True)
class Settings(
    ReadingOptions,
    TextOptions,
    GroupingOptions,
    RefinementOptions,
    SummaryOptions,
    CoverageOptions,
    SynonymGraphOptions,
    ParagraphOptions,
    OrderingOptions,
    OrderTrainingOptions,
    EvaluationOptions,
    PredictionOptions,
    ExtractOptions,
    ModelOptions,
):
    """Every option by name. Those left out take their value from `preset`."""

    preset: Preset = "default"
    seed: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "preset", _convert("preset", self.preset))
        object.__setattr__(self, "seed", _convert("seed", self.seed))
        for name, option in options_of(Settings).items():
            value = getattr(self, name)
            if value is FROM_PRESET:
                value = option.presets.get(self.preset, option.default)
            else:
                value = option.parse(value) if option.parse else _convert(name, value)
                _check_range(name, value, option)
            object.__setattr__(self, name, value)
        sections: Iterable[Any] = Settings.__bases__
        for section in sections:
            section.check(self)

    @staticmethod
    def of(settings: "Settings | None" = None, /, **options: Any) -> "Settings":
        """`settings` with `options` changed, or new settings from `options` alone."""
        for name in options.keys() - _types().keys():
            close = difflib.get_close_matches(name, _types(), n=1)
            raise UsageError(f"unknown option '{name}'" + (f"; did you mean '{close[0]}'?" if close else ""))
        if settings is None:
            return Settings(**options)
        if options.get("preset", settings.preset) != settings.preset:
            raise UsageError("give either a settings object or a preset, not both")
        return replace(settings, **options) if options else settings


def options_of(section: type[Section]) -> dict[str, Option]:
    declared = fields(section)  # type: ignore[arg-type]
    return {field.name: field.metadata["option"] for field in declared if "option" in field.metadata}


def type_of(name: str) -> Any:
    return _types()[name]


def choices_of(annotation: Any) -> tuple[str, ...]:
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    return tuple(choice for part in get_args(annotation) for choice in choices_of(part))


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


@functools.cache
def _types() -> dict[str, Any]:
    return get_type_hints(Settings)


def _convert(name: str, value: Any) -> Any:
    annotation = type_of(name)
    if hasattr(value, "__fspath__"):
        value = str(value)
    if isinstance(value, str) and any(get_origin(part) is tuple for part in (annotation, *get_args(annotation))):
        value = [part.strip() for part in value.split(",")]
    try:
        return msgspec.convert(value, annotation, strict=isinstance(value, str) and str in get_args(annotation))
    except msgspec.ValidationError as error:
        choices = choices_of(annotation)
        cause = f"choose from {', '.join(choices)}" if choices else str(error).replace("`", "").lower()
        raise UsageError(f"{flag(name)} cannot be {value!r}: {cause}") from None


def _check_range(name: str, value: Any, option: Option) -> None:
    for number in value if isinstance(value, tuple) else () if value is None else (value,):
        # Negated, so that NaN fails too.
        if option.minimum is not None and not number >= option.minimum:
            raise UsageError(f"{flag(name)} must be at least {option.minimum}, not {number}")
        if option.maximum is not None and not number <= option.maximum:
            raise UsageError(f"{flag(name)} must be at most {option.maximum}, not {number}")
