from dataclasses import dataclass
from typing import Literal

from mdsum_udfs.settings.option import Section, option


@dataclass(frozen=True, kw_only=True)
class OrderTrainingOptions(Section):
    """Training an order model"""

    recipe: Literal["compact", "albert", "paper"] = option(
        "compact", "the quickest to run, the most accurate, or bert-base in batches of 32 for 5 epochs", paper="paper"
    )
    base_model: str | None = option(
        None, "BERT or ALBERT checkpoint to start from, in place of the recipe's", is_path=True
    )
    epochs: int | None = option(None, "passes over the pairs, in place of the recipe's", minimum=1)
    batch_size: int | None = option(None, "examples in a batch, in place of the recipe's", minimum=3)
    learning_rate: float | None = option(None, "peak learning rate, in place of the recipe's", minimum=1e-8, maximum=1)
    minutes: float | None = option(None, "time budget for training; the learning rate is fitted to it", minimum=0.001)
    validation_share: float = option(0.05, "share of clusters kept out of training", minimum=0, maximum=0.5)
