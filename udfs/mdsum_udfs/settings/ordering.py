from dataclasses import dataclass
from typing import Literal

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.user_code import is_user_code
from mdsum_udfs.settings.option import Section, option

OrderName = Literal["search", "chain", "position", "date", "random"]
_PAPERS_ORDER = "chain"


@dataclass(frozen=True, kw_only=True)
class OrderingOptions(Section):
    """Sentence order"""

    order: OrderName | None = option(
        None,
        "how sentences are ordered; left out, by date for paragraph-clusters and else by search",
        paper=_PAPERS_ORDER,
    )
    order_model: str | None = option(
        None, "next-sentence checkpoint for chain and search, by name or folder", is_path=True
    )

    def check(self) -> None:
        by_preset = _PAPERS_ORDER if getattr(self, "preset", None) == "paper" else None
        is_asked = self.order_model or self.order not in (None, by_preset)
        if is_asked and is_user_code(getattr(self, "method", None)):
            raise UsageError("a method of your own orders its sentences itself: leave out --order and --order-model")
