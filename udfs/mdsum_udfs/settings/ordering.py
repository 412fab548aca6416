from dataclasses import dataclass
from typing import Literal

from mdsum_udfs.settings.option import Section, option

OrderName = Literal["search", "chain", "position", "date", "random"]


@dataclass(frozen=True, kw_only=True)
class OrderingOptions(Section):
    """Sentence order"""

    order: OrderName | None = option(
        None, "how sentences are ordered; left out, by date for paragraph-clusters and else by search", paper="chain"
    )
    order_model: str | None = option(
        None, "next-sentence checkpoint for chain and search, by name or folder", is_path=True
    )
