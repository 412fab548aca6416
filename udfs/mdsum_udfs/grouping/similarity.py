"""How alike each two articles of a block are, and how alike they must be to tell one story."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.grouping.calibration import Calibration
from mdsum_udfs.grouping.profiles import Node, unpack_meaning, unpack_terms
from mdsum_udfs.grouping.templates import different_reports, names_in
from mdsum_udfs.settings import Settings
from mdsum_udfs.vectors.tfidf import cosines

Matrix = NDArray[np.float32]

# A text of this many content words, about a headline, is half as short as can be.
_SHORT_WORDS = 10
_USUAL_WORDS, _FEWEST_WORDS = 150, 20
_USUAL_ARCHIVE = 3000
# Where the median pair is more alike than this, or there are only so many articles, they may be all one story.
_MOST_BACKGROUND, _ONE_STORY = 0.15, 10
# From this many articles on, the rarity of words takes over.
_TELLING_ARCHIVE = 800
_SAMPLED_ROWS = 200
# SBERT's cosine for unrelated texts, and for texts on one subject.
_UNRELATED, _RELATED = 0.1, 0.5
# Below this cosine two texts cannot join, whatever template they share.
_LEAST_TEMPLATE_COSINE = 0.05
# Two fillings of a template repel, so that a third report like them both cannot bring them together.
_REPELLING = -0.5
_COPY_COSINE = 0.85
_FEWEST_NAMES = 2


class Likeness(NamedTuple):
    alike: Matrix  # whatever their dates
    timely: Matrix  # less, the more days lie between
    are_copies: NDArray[np.bool_]  # or versions of one report


def compare_all(block: Sequence[Node], days: NDArray[np.float32], calibration: Calibration) -> Likeness:
    alike = cosines([unpack_terms(node["terms"]) for node in block])
    are_different = different_reports([node["opening"] for node in block], alike >= _LEAST_TEMPLATE_COSINE)
    are_copies = (alike >= _COPY_COSINE) & ~are_different
    if block[0]["meaning"]:
        # With no word in common with any other article, what SBERT sees is chance.
        meanings = np.stack([unpack_meaning(node["meaning"]) * bool(node["terms"]) for node in block])
        shortness = _SHORT_WORDS / (_SHORT_WORDS + _lengths(block))
        trust = np.sqrt(calibration.meaning_weight + calibration.short_meaning_weight * shortness)
        _add_meaning(alike, meanings @ meanings.T, trust, calibration.meaning_gain)
    else:
        alike *= calibration.words_alone
    names = [names_in(node["opening"]) for node in block]
    has_names = np.array([len(terms) >= _FEWEST_NAMES for terms, _ in names]) & ~np.isnan(days)
    np.multiply(alike, calibration.other_names, out=alike, where=(cosines(names) == 0) & has_names & has_names[:, None])
    numbers: dict[str, int] = {}
    outlets = np.array([numbers.setdefault(node["outlet"] or f"\0{node['node']}", len(numbers)) for node in block])
    timely = np.empty_like(alike)
    _discount(alike, timely, are_different, outlets, days, calibration.same_outlet, calibration.fading)
    return Likeness(alike, timely, are_copies)


def bars(
    block: Sequence[Node], alike: Matrix, archive: int, settings: Settings, calibration: Calibration
) -> NDArray[np.float32]:
    """What each article asks of another where its subject is not crowded."""
    is_dated = np.array([node["day"] is not None for node in block])
    by_length = ((_lengths(block) + _FEWEST_WORDS) / _USUAL_WORDS) ** -calibration.length_power
    least = settings.story_similarity * by_length
    undated = least + calibration.archive_weight * np.log1p(archive / _USUAL_ARCHIVE)
    usual = float(np.median(alike[:: 1 + len(block) // _SAMPLED_ROWS]))
    background = (
        min(usual, _MOST_BACKGROUND) * archive / (archive + _ONE_STORY) / (1 + (archive / _TELLING_ARCHIVE) ** 2)
    )
    dated = least * calibration.dated_share + calibration.background_weight * background
    return np.where(is_dated, dated, undated).astype(np.float32)


def _lengths(block: Sequence[Node]) -> NDArray[np.float32]:
    return np.array([node["length"] for node in block], np.float32)


@compiled()
def _add_meaning(alike: Matrix, meant: Matrix, trust: NDArray[np.float32], gain: float) -> None:
    for row in range(len(alike)):
        for column in range(len(alike)):
            confirmed = alike[row, column] * max(1 + gain * (meant[row, column] - _RELATED), 0)
            alike[row, column] = confirmed + trust[row] * trust[column] * max(meant[row, column] - _UNRELATED, 0)


@compiled()
def _discount(
    alike: Matrix,
    timely: Matrix,
    are_different: NDArray[np.bool_],
    outlets: NDArray[np.int64],
    days: NDArray[np.float32],
    same_outlet: float,
    fading: float,
) -> None:
    for row in range(len(alike)):
        for column in range(len(alike)):
            if outlets[row] == outlets[column]:
                alike[row, column] *= same_outlet
            between = abs(days[row] - days[column])  # NaN if either is undated
            faded = alike[row, column] / (1 + fading * np.log1p(between)) if between > 0 else alike[row, column]
            timely[row, column] = _REPELLING if are_different[row, column] else faded
