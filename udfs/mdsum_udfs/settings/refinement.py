from dataclasses import dataclass
from typing import Literal

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.settings.option import Section, option


@dataclass(frozen=True, kw_only=True)
class RefinementOptions(Section):
    """Refinement"""

    rules: Literal["safe", "paper"] = option(
        "safe", "which documents go: the safe rules, or the paper's", paper="paper"
    )
    sbert_filter: bool = option(True, "judge doubtful documents with the encoder as well as by their words", fast=False)
    min_similarity: float = option(0.5, "SBERT cosine at which two documents tell one story", minimum=0, maximum=1)
    min_documents: int = option(1, "drop a cluster that is left with fewer documents", minimum=1, paper=2)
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
