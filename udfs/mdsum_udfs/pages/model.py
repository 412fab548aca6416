"""The trained part: which blocks are the article, and whether the page is a listing of other pages."""

import gzip
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import msgspec
import numpy as np

from mdsum_udfs.core.arrays import Floats, Integers
from mdsum_udfs.models.trees import Trees, TreeTables
from mdsum_udfs.pages.blocks import WORD_BUCKETS, Blocks
from mdsum_udfs.pages.corrections import corrected
from mdsum_udfs.pages.features import context_rows, plain_rows, weighted_rows
from mdsum_udfs.pages.listings import article_signs, page_row
from mdsum_udfs.pages.markup import NAME_BUCKETS

MODEL_FILE = "page_model.json.gz"
NAME_SLOTS = 2 * NAME_BUCKETS
# Most blocks are plainly menus, or plainly the body. Only those between these log-odds get a second look.
HOPELESS, _CERTAIN = -4.5, 4.0
# In doubt, a block is kept. Where even the best block is in doubt, so are those nearly as good.
_LEAST, _LEAST_BEST, _BELOW_BEST = -0.25, -2.0, 1.5
# A page that says in this many ways that it is an article is believed.
_SURE_SIGNS = 4
# Refusing an article loses news, so a page gets this benefit of the doubt, in log-odds: more with a date in its markup.
_DOUBT, _DOUBT_IF_DATED = 0.25, 1.25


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
    log_odds: Floats  # that each block is part of the article
    kept: Integers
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
        rows = np.concatenate([plain_rows(blocks), weighted_rows(blocks, self._names, self._words)], axis=1)
        log_odds = self._first.scores(rows)
        is_listing = self._is_listing(blocks, log_odds, url)
        again = ((log_odds > HOPELESS) & (log_odds < _CERTAIN)).nonzero()[0]
        rows = np.concatenate([rows[again], context_rows(blocks, log_odds, again)], axis=1)
        log_odds[again] = self._second.scores(rows)
        best = log_odds.max()
        least = min(_LEAST, best - _BELOW_BEST) if best > _LEAST_BEST else _LEAST
        return Verdict(log_odds, corrected(blocks, log_odds, (log_odds > least).nonzero()[0]), is_listing)

    def _is_listing(self, blocks: Blocks, log_odds: Floats, url: str) -> bool:
        metadata = blocks.metadata
        if article_signs(metadata) >= _SURE_SIGNS:
            return False
        buckets = blocks.summary_buckets
        words = self._listing_words[buckets].sum() / max(len(buckets), 1) ** 0.5
        trees = self._listing.scores(page_row(blocks, log_odds, url)[None])[0]
        return trees + words > (_DOUBT_IF_DATED if metadata.is_article and metadata.published else _DOUBT)


@cache
def shipped_model() -> PageModel:
    data = gzip.decompress((files("mdsum_udfs") / "data" / MODEL_FILE).read_bytes())
    return PageModel(msgspec.json.decode(data, type=StoredPageModel))
