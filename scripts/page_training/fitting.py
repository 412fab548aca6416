"""Fits the page model.

Each step learns from what the step before says of sites that it was not fitted on, as it will be in use.
"""

import hashlib
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec.structs import asdict
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from mdsum_udfs.core.arrays import owners_of
from mdsum_udfs.models.trees import Trees, TreeTables
from mdsum_udfs.pages import outline as column
from mdsum_udfs.pages.blocks import WORD_BUCKETS, Blocks
from mdsum_udfs.pages.features import context_rows, name_slots, plain_rows, weighted_rows
from mdsum_udfs.pages.listings import page_row
from mdsum_udfs.pages.metadata import metadata_of
from mdsum_udfs.pages.model import HOPELESS, NAME_SLOTS, Forest, StoredPageModel, Weights
from mdsum_udfs.pages.outline import outline_of
from mdsum_udfs.pages.parsing import parse
from page_training.labels import label_blocks
from page_training.layouts import made_pages
from page_training.sets import Page, load_pages

_MADE_PAGES = 480
_INNER_FOLDS = 3
# A word or name gets a weight when this many sites use it, so nothing of one site or text is stored.
_FEWEST_SITES = 4
# News is what the product reads, and the largest set is mostly blogs.
_SET_WEIGHTS = {"outlets": 2.5, "en": 2.5, "web": 1.0, "made": 0.4}
# The first steps see a sample of each page's blocks, in which long ones are likelier.
_BLOCKS_A_PAGE = 90


@dataclass
class Example:
    page: Page
    blocks: Blocks
    rows: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    sample: np.ndarray  # of blocks
    sample_weights: np.ndarray
    names: sparse.csr_array  # of the sample
    words: sparse.csr_array


def examples_in(data: Path) -> list[Example]:
    return list(filter(None, map(example_of, load_pages(data) + made_pages(data, _MADE_PAGES))))


def example_of(page: Page) -> Example | None:
    tree = parse(page.html)
    metadata, outline = metadata_of(tree), outline_of(tree)
    if not len(outline.blocks):
        return None
    blocks = Blocks(outline, metadata)
    labels = label_blocks(blocks, "" if page.is_listing else page.text)
    # Scores are means over pages, so a block matters by its share of its article. Short ones matter to readers too.
    size = blocks.size.clip(max=600) + 15
    weights = _SET_WEIGHTS[page.set] * size / max(size[labels].sum(), blocks.prose.sum() / 2, 800) ** 0.75 * 5
    # Where little of the expected text is on the page, the labels cannot be trusted.
    if page.is_listing or blocks.size[labels].sum() < 0.5 * len(page.text.replace(" ", "")):
        weights[:] = 0
    interest = np.sqrt(size) * np.where(blocks.linked > 0.9, 0.3, 1)
    chance = (interest * _BLOCKS_A_PAGE / interest.sum()).clip(max=1) * (weights > 0)
    sample = np.flatnonzero(np.random.default_rng(zlib.crc32(page.name.encode())).random(blocks.count) < chance)
    matrices = _name_matrix(blocks, sample), _word_matrix(blocks)[sample]
    return Example(
        page, blocks, plain_rows(blocks), labels, weights, sample, weights[sample] / chance[sample], *matrices
    )


def fold_of(example: Example, folds: int, salt: str = "") -> int:
    return int.from_bytes(hashlib.sha256((salt + example.page.site).encode()).digest()[:4]) % folds


def fit(examples: Sequence[Example]) -> StoredPageModel:
    rows, log_odds = first_opinions(examples)
    return StoredPageModel(
        *_fit_weights(examples),
        first=_fit_first(examples, rows),
        second=fit_second(examples, rows, log_odds),
        listing=fit_listing(examples, log_odds),
        listing_words=fit_listing_words(examples),
    )


def first_opinions(examples: Sequence[Example]) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Each page's rows and first log-odds, from weights and trees that were fitted on other sites."""
    rows, log_odds = [np.empty(0)] * len(examples), [np.empty(0)] * len(examples)
    for others, own in _splits(examples):
        names, words = _fit_weights([examples[place] for place in others])
        tables = names.table(NAME_SLOTS), words.table(WORD_BUCKETS)
        for place in own:
            rows[place] = np.hstack([examples[place].rows, weighted_rows(examples[place].blocks, *tables)])
    for others, own in _splits(examples):
        forest = _fit_first([examples[place] for place in others], [rows[place] for place in others])
        trees = Trees(forest, forest.columns)
        for place in own:
            log_odds[place] = trees.scores(rows[place])
    return rows, log_odds


def fit_second(examples: Sequence[Example], rows: list[np.ndarray], log_odds: list[np.ndarray]) -> Forest:
    random, parts = np.random.default_rng(0), []
    for example, own, odds in zip(examples, rows, log_odds, strict=True):
        is_open = (odds > HOPELESS) & (example.weights > 0)
        chance = min(1, _BLOCKS_A_PAGE / max(is_open.sum(), 1))
        taken = is_open & (random.random(len(odds)) < chance)
        features = np.hstack([own[taken], context_rows(example.blocks, odds, np.flatnonzero(taken))])
        parts.append((features, example.labels[taken], example.weights[taken] / chance * _trust(example, odds)))
    return _fit_trees(
        *map(np.concatenate, zip(*parts, strict=True)), trees=180, rate=0.065, leaves=24, leaf=80, features=0.12
    )


def fit_listing(examples: Sequence[Example], log_odds: list[np.ndarray]) -> Forest:
    """Each page is learned with its address and without, as a saved page may have none."""
    rows = [
        page_row(example.blocks, odds, url)
        for example, odds in zip(examples, log_odds, strict=True)
        for url in (example.page.url, "")
    ]
    labels = np.repeat([example.page.is_listing for example in examples], 2)
    weights = np.repeat([0.3 if example.page.set == "made" else 1 for example in examples], 2)
    return _fit_trees(np.array(rows), labels, weights, trees=400, rate=0.05, leaves=3, leaf=20, features=0.06)


def fit_listing_words(examples: Sequence[Example]) -> Weights:
    real = [example for example in examples if example.page.set != "made"]
    buckets = [example.blocks.summary_buckets for example in real]
    starts = np.cumsum([0, *map(len, buckets)])
    values = 1 / np.sqrt(np.diff(starts)[owners_of(starts)])
    matrix = sparse.csr_array((values, np.concatenate(buckets), starts), (len(real), WORD_BUCKETS))
    slots = _widely_used(real, buckets)
    labels = [example.page.is_listing for example in real]
    if not any(labels):
        return Weights([], [])
    # The trees have seen the same pages, so half of what the words say is known already.
    weights = LogisticRegression(C=30).fit(matrix[:, slots], labels).coef_[0] / 2
    return Weights(slots.tolist(), weights.round(3).tolist())


def _widely_used(examples: Sequence[Example], slots: Sequence[np.ndarray]) -> np.ndarray:
    by_site: dict[str, list[np.ndarray]] = {}
    for example, own in zip(examples, slots, strict=True):
        by_site.setdefault("made" if example.page.set == "made" else example.page.site, []).append(own)
    sites = np.bincount(np.concatenate([np.unique(np.concatenate(used)) for used in by_site.values()]))
    return np.flatnonzero(sites >= _FEWEST_SITES)


def _trust(example: Example, log_odds: np.ndarray) -> float:
    """Where the labels deny most of what is plainly the body, the expected text was cut short."""
    is_plain = log_odds > 2.5
    denied = example.blocks.size[is_plain & ~example.labels].sum() / max(example.blocks.size[is_plain].sum(), 1)
    return 0.15 if denied > 0.3 and example.page.set != "made" else 1


def _splits(examples: Sequence[Example]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    folds = np.array([fold_of(example, _INNER_FOLDS, "inner") for example in examples])
    return ((np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in range(_INNER_FOLDS))


def _sampled(examples: Sequence[Example]) -> tuple[np.ndarray, np.ndarray]:
    labels = [example.labels[example.sample] for example in examples]
    return np.concatenate(labels), np.concatenate([example.sample_weights for example in examples])


def _fit_first(examples: Sequence[Example], rows: list[np.ndarray]) -> Forest:
    sampled = np.concatenate([own[example.sample] for example, own in zip(examples, rows, strict=True)])
    return _fit_trees(sampled, *_sampled(examples), trees=60, rate=0.18, leaves=24, leaf=60)


def _fit_trees(
    rows: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    *,
    trees: int,
    rate: float,
    leaves: int,
    leaf: int,
    features: float = 0.25,
) -> Forest:
    fitted = HistGradientBoostingClassifier(
        max_iter=trees,
        learning_rate=rate,
        max_leaf_nodes=leaves,
        max_depth=6,
        min_samples_leaf=leaf,
        max_features=features,
        max_bins=63,
        l2_regularization=10,
        early_stopping=False,
        random_state=0,
    ).fit(rows, labels, sample_weight=weights / weights.mean())
    return Forest(**asdict(TreeTables.of(fitted)), columns=rows.shape[1])


def _fit_weights(examples: Sequence[Example]) -> tuple[Weights, Weights]:
    return _fit_linear(examples, "names", 0.01), _fit_linear(examples, "words", 0.5)


def _fit_linear(examples: Sequence[Example], kind: str, freedom: float) -> Weights:
    matrices = [getattr(example, kind) for example in examples]
    slots = _widely_used(examples, [matrix.indices for matrix in matrices])
    labels, weights = _sampled(examples)
    fitted = LogisticRegression(C=freedom, tol=1e-3, max_iter=200)
    fitted.fit(sparse.vstack(matrices, "csr")[:, slots], labels, sample_weight=weights / weights.mean())
    return Weights(slots.tolist(), fitted.coef_[0].round(3).tolist())


def _name_matrix(blocks: Blocks, sample: np.ndarray) -> sparse.csr_array:
    """For each block of the sample, the names of its ancestors below <body>."""
    parents = blocks.outline.elements[:, column.PARENT]
    slots = name_slots(blocks.outline.elements, blocks.outline.names, blocks.prose_share)
    owners = owners_of(np.append(blocks.outline.elements[:, column.NAMES], len(slots)))
    names = sparse.csr_array((np.ones(len(slots), np.float32), (owners, slots)), (len(parents), NAME_SLOTS))
    levels = [blocks.owner[sample]]
    while levels[-1].any():
        levels.append(parents[levels[-1]])
    level, row = np.nonzero(levels)
    ancestors = np.array(levels)[level, row]
    return sparse.csr_array((np.ones(len(row), np.float32), (row, ancestors)), (len(sample), len(parents))) @ names


def _word_matrix(blocks: Blocks) -> sparse.csr_array:
    rows = owners_of(blocks.word_starts)
    values = (1 / np.sqrt(blocks.word_counts[rows])).astype(np.float32)
    return sparse.csr_array((values, (rows, blocks.word_buckets)), (blocks.count, WORD_BUCKETS))
