"""The trained part: which blocks are the article, and whether the page is a listing of other pages."""

import gzip
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import msgspec
import numpy as np

from mdsum_udfs.core.arrays import Floats
from mdsum_udfs.models.trees import Trees, TreeTables
from mdsum_udfs.pages.features import WORD_BUCKETS, Blocks, Rows, along_ancestors, neighbours
from mdsum_udfs.pages.listings import article_signs, page_row
from mdsum_udfs.pages.markup import NAME_BUCKETS

MODEL_FILE = "page_model.json.gz"
NAME_SLOTS = 2 * NAME_BUCKETS
# Most blocks are plainly menus and links. Those under these log-odds get no second look.
HOPELESS = -4.5
# A page that says in this many ways that it is an article is believed.
_SURE_SIGNS = 4
# Refusing an article loses news, so one with a date in its markup gets this benefit of the doubt, in log-odds.
_DOUBT = 1.0


class Weights(msgspec.Struct):
    """A linear model over hashed words, without its zeros."""

    slots: list[int]
    values: list[float]

    def table(self, size: int) -> Floats:
        table = np.zeros(size)
        table[self.slots] = self.values
        return table


class Forest(TreeTables):
    columns: int


class StoredPageModel(msgspec.Struct):
    names: Weights
    words: Weights
    first: Forest
    second: Forest
    listing: Forest
    listing_words: Weights  # of a page's title and description


class Verdict(NamedTuple):
    blocks: Floats  # the log-odds that each is part of the article
    is_listing: bool


class PageModel:
    def __init__(self, stored: StoredPageModel) -> None:
        self._names, self._words = stored.names.table(NAME_SLOTS), stored.words.table(WORD_BUCKETS)
        self._listing_words = stored.listing_words.table(WORD_BUCKETS)
        self._first, self._second, self._listing = (
            Trees(forest, forest.columns) for forest in (stored.first, stored.second, stored.listing)
        )

    def judge(self, blocks: Blocks, url: str) -> Verdict:
        """The first trees judge each block alone. The second judge again, knowing how those around it fared."""
        rows = np.hstack([blocks.rows(), weighted_rows(blocks, self._names, self._words)])
        log_odds = self._first.scores(rows)
        is_listing = self._is_listing(blocks, log_odds, url)
        again = log_odds > HOPELESS
        log_odds[again] = self._second.scores(np.hstack([rows[again], blocks.context_rows(log_odds)[again]]))
        return Verdict(log_odds, is_listing)

    def _is_listing(self, blocks: Blocks, log_odds: Floats, url: str) -> bool:
        metadata = blocks.metadata
        if article_signs(metadata) >= _SURE_SIGNS:
            return False
        words = self._listing_words[blocks.summary_buckets].sum() / np.sqrt(max(len(blocks.summary_buckets), 1))
        trees = self._listing.scores(page_row(blocks, log_odds, url)[None])[0]
        return trees + words > _DOUBT * (metadata.is_article and bool(metadata.published))


def weighted_rows(blocks: Blocks, name_weights: Floats, word_weights: Floats) -> Rows:
    """What the names of a block's ancestors, and its own words, say for its being part of an article."""
    elements = blocks.outline.elements
    owners, slots = blocks.name_slots()
    own = np.bincount(owners, name_weights[slots], len(elements))
    names = along_ancestors(elements, own)[blocks.owner].T
    words = blocks.word_sums(word_weights, blocks.word_buckets) / np.sqrt(np.maximum(blocks.word_counts, 1))
    in_box = blocks.within(words) / np.maximum(blocks.end - blocks.first, 1)
    rows = [
        *names,
        own[blocks.owner],
        own[blocks.boxes[0]],
        words,
        *neighbours(words, (-1, 1)),
        in_box[blocks.boxes[0]],
    ]
    return np.array(rows, np.float32).T


@cache
def shipped_model() -> PageModel:
    data = gzip.decompress((files("mdsum_udfs") / "data" / MODEL_FILE).read_bytes())
    return PageModel(msgspec.json.decode(data, type=StoredPageModel))
