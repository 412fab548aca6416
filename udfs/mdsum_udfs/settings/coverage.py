from dataclasses import dataclass

from mdsum_udfs.settings.option import Section, option


@dataclass(frozen=True, kw_only=True)
class CoverageOptions(Section):
    """The coverage method"""

    exchanges: int = option(200, "tries at a better summary after the greedy pass", minimum=0, fast=30)
    salience_model: str | None = option(None, "folder made by `mdsum train-salience`", is_path=True)
