"""Reads the labelled sets, and scores a grouping against them."""

import gzip
import json
from collections import Counter
from pathlib import Path


def rows_of(path: Path) -> list[dict]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def b_cubed(found: dict[str, str], true: dict[str, str]) -> tuple[float, float, float]:
    """Precision, recall and F1, each article counting once."""
    both = Counter((found[article], story) for article, story in true.items())
    found_sizes, true_sizes = Counter(found.values()), Counter(true.values())
    precision = sum(size**2 / found_sizes[story] for (story, _), size in both.items()) / len(true)
    recall = sum(size**2 / true_sizes[story] for (_, story), size in both.items()) / len(true)
    return precision, recall, 2 * precision * recall / (precision + recall)
