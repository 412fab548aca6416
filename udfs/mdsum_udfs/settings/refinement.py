from dataclasses import dataclass
from typing import Any, Literal

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.user_code import HOW_TO_NAME, UserCode, is_user_code
from mdsum_udfs.settings.option import Section, option


def _user_rules(value: Any) -> tuple[UserCode, ...]:
    rules = tuple(value) if isinstance(value, list | tuple) else () if value is None else (value,)
    for rule in rules:
        if not is_user_code(rule):
            hint = f"; for the built-in rules, give --rules {rule}" if rule in ("safe", "paper") else ""
            raise UsageError(f"--rule cannot be {rule!r}: name your own as {HOW_TO_NAME}{hint}")
    return rules


@dataclass(frozen=True, kw_only=True)
class RefinementOptions(Section):
    """Refinement"""

    rules: Literal["safe", "paper"] = option("safe", "which articles go: the safe rules, or the paper's", paper="paper")
    rule: tuple[UserCode, ...] = option((), "MODULE:FUNCTION of your own that removes articles", parse=_user_rules)
    sbert_filter: bool = option(True, "judge doubtful articles with the encoder as well as by their words", fast=False)
    min_similarity: float = option(0.5, "SBERT cosine at which two articles tell one story", minimum=0, maximum=1)
    min_documents: int = option(1, "drop a story that is left with fewer articles", minimum=1, paper=2)
    scraping_errors: str | None = option(
        None, "text file of scraping error messages to remove, one a line", is_path=True
    )
    boilerplate: str | None = option(
        None, "boilerplate table of an earlier run, perhaps edited, to apply as well", is_path=True
    )
    duplicate_threshold: float = option(
        0.75, "share of a text that must stand in another for it to be a copy", minimum=0.5, maximum=1
    )
    components: Literal["auto", "graphframes"] = option(
        "auto", "what joins pairs into groups; auto uses SciPy until the pairs outgrow the driver"
    )

    def check(self) -> None:
        if self.boilerplate and self.rules == "paper":
            raise UsageError("the paper's rules use no boilerplate table: add --rules safe, or leave out --boilerplate")
