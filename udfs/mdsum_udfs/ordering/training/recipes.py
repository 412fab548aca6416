"""The ways to train."""

from dataclasses import dataclass, replace

from mdsum_udfs.models import PRETRAINED_ORDER_MODEL
from mdsum_udfs.settings import Settings


@dataclass(frozen=True)
class Recipe:
    base_model: str
    epochs: int
    batch_size: int
    learning_rate: float
    most_tokens: int  # a longer pair is left out
    later_share: float  # of the pairs, those that bring a false example from further on in their text
    unrelated_share: float  # likewise, from another story
    contrast: float  # weight of the loss that sets each false example against its own true one
    dropout: float
    layers: int | None = None  # a deeper base is cut down to this many
    frozen_layers: int | None = None  # with the embeddings
    most_pairs: int | None = None  # training ends after this many


RECIPES = {
    "paper": Recipe(
        PRETRAINED_ORDER_MODEL,
        epochs=5,
        batch_size=32,
        learning_rate=2e-5,
        most_tokens=256,
        later_share=0,
        unrelated_share=1,
        contrast=0,
        dropout=0.1,
    ),
    "compact": Recipe(
        "sentence-transformers/all-MiniLM-L12-v2",
        epochs=1,
        batch_size=30,
        learning_rate=2e-4,
        most_tokens=72,
        later_share=0.4,
        unrelated_share=0.1,
        contrast=2,
        dropout=0,
        layers=6,
        frozen_layers=2,
    ),
    # ALBERT was pretrained to tell the order of two texts, but was published without the head that said so.
    "albert": Recipe(
        "albert/albert-base-v2",
        epochs=1,
        batch_size=12,
        learning_rate=1e-4,
        most_tokens=72,
        later_share=0.5,
        unrelated_share=0.1,
        contrast=2,
        dropout=0,
        most_pairs=1500,
    ),
}


def recipe_of(settings: Settings) -> Recipe:
    chosen = {name: getattr(settings, name) for name in ("base_model", "epochs", "batch_size", "learning_rate")}
    return replace(RECIPES[settings.recipe], **{name: value for name, value in chosen.items() if value is not None})
