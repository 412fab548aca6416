"""Streams a table of pairs as batches of like length, in an order that a resumed run can find again."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np
import pyarrow.parquet as pq
from numpy.typing import NDArray

from mdsum_udfs.core.storage import Location
from mdsum_udfs.ordering.training.recipes import Recipe
from mdsum_udfs.text.quotations import straightened

# Rows are sorted by length within a window of this many.
WINDOW = 1024


class Batch(NamedTuple):
    ids: NDArray[np.int64]
    segments: NDArray[np.int64]
    mask: NDArray[np.bool_]
    true_row: NDArray[np.int64]  # for each example, the row of the true pair that it came from; the next is inverted


def count_pairs(table: Location) -> int:
    count = 0
    for file in table.data_files():
        with file.open() as stream:
            count += pq.read_metadata(stream).num_rows
    return count


def windows(table: Location) -> Iterator[list[dict[str, Any]]]:
    """The table's rows, cut at the same places however many files hold them."""
    rows: list[dict[str, Any]] = []
    for file in table.data_files():
        with file.open() as source:
            for part in pq.ParquetFile(source).iter_batches(WINDOW):
                rows += part.to_pylist()
                if len(rows) >= WINDOW:
                    yield rows[:WINDOW]
                    rows = rows[WINDOW:]
    if rows:
        yield rows


def batches_of(rows: Sequence[dict[str, Any]], tokenizer: Any, recipe: Recipe, random: Random) -> list[Batch]:
    """A pair's true and false examples share a batch, so that what they have in common cancels in the gradient."""
    families = []
    for row in rows:
        first, second = straightened(row["first"]), straightened(row["second"])
        examples = [(first, second), (second, first)]
        draw = random.random()
        other = row["later"] if draw < recipe.later_share else row["unrelated"]
        if other and draw < recipe.later_share + recipe.unrelated_share:
            examples.append((first, straightened(other)))
        family = tokenizer.encode_batch_fast(examples)
        if len(family[0]) <= recipe.most_tokens:
            families.append([each for each in family if len(each) <= recipe.most_tokens])
    families.sort(key=lambda family: max(map(len, family)))
    groups: list[list[Any]] = []
    for family in families:
        if not groups or sum(map(len, groups[-1])) + len(family) > recipe.batch_size:
            groups.append([])
        groups[-1].append(family)
    random.shuffle(groups)
    return [_padded(group) for group in groups]


def _padded(families: list[list[Any]]) -> Batch:
    examples = [example for family in families for example in family]
    ids = np.zeros((len(examples), max(map(len, examples))), np.int64)
    segments, mask = np.zeros_like(ids), np.zeros_like(ids, np.bool_)
    for row, example in enumerate(examples):
        size = len(example)
        ids[row, :size], segments[row, :size], mask[row, :size] = example.ids, example.type_ids, True
    sizes = np.array([len(family) for family in families])
    return Batch(ids, segments, mask, np.repeat(sizes.cumsum() - sizes, sizes))
