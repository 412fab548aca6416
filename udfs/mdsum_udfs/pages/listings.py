"""What the trees know of a whole page, to tell an article from a listing such as a section front."""

import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import Floats, Integers
from mdsum_udfs.pages import outline as column
from mdsum_udfs.pages.blocks import (
    ELLIPSIS,
    IN_DESCRIPTION,
    ON_TITLE,
    ON_TOPIC,
    PART_COLUMNS,
    QUESTION,
    TEXT,
    Blocks,
    within,
)
from mdsum_udfs.pages.features import Rows
from mdsum_udfs.pages.markup import bucket, tag_kind
from mdsum_udfs.pages.metadata import Metadata

_PATH = re.compile(r"(?:[a-z]+://[^/?#]*)?([^?#]*)")
_INDEX_WORD = re.compile(r"/(?:tags?|categor\w+|topics?|authors?|sections?|archives?|page|search|latest)(?:/|$)")
_ARTICLE, _PARAGRAPH = tag_kind("article"), tag_kind("p")
_ARTICLE_PART = PART_COLUMNS["article"]
_FEWEST_CARDS = 4
_HEADLINE_SIZES = (25, 160)


def page_row(blocks: Blocks, log_odds: Floats, url: str) -> Rows:
    """`log_odds` are those of the first trees."""
    metadata, elements, size = blocks.metadata, blocks.outline.elements, blocks.size
    chance = 1 / (1 + np.exp(-log_odds))
    kept = chance * size + 1e-3
    total, prose = kept.sum(), blocks.prose.sum()
    in_frame = blocks.has_part("navigation") | blocks.has_part("footer") | blocks.has_part("aside")
    is_headline = (blocks.linked > 0.8) & (size > _HEADLINE_SIZES[0]) & (size < _HEADLINE_SIZES[1]) & ~in_frame
    is_prose = (blocks.prose > 60) & (blocks.ending <= QUESTION)
    follows_prose = np.append(False, is_prose[:-1] & (blocks.look[1:] == blocks.look[:-1]))
    follows_headline = np.convolve(is_headline, [0, 1, 1])[: blocks.count] > 0
    after_title = slice(blocks.title + 1, blocks.title + 31)
    may_be_card = (within(elements, is_headline * 1.0) > 0) & (blocks.prose_share < 0.3)
    in_cards = [_in_repeated_box(elements[:, column.LOOK], boxes, may_be_card) for boxes in blocks.boxes[:3]]
    is_label = (size < 30) & (size > 5) & ~in_frame
    commonest_label = np.bincount(blocks.groups[TEXT], is_label).max()
    fullest_box = np.bincount(blocks.boxes[0], kept).max()
    body_names = blocks.outline.names[: np.append(elements[1:2, column.NAMES], len(blocks.outline.names))[0]].tolist()
    path = _PATH.match(url.lower())[1].strip("/")  # type: ignore[index]
    last_step = path.rpartition("/")[2]
    address = [path.count("/") + bool(path), len(last_step), last_step.count("-"), sum(map(str.isdigit, path))]
    return np.array(
        [
            total,
            total / size.sum(),
            kept @ chance / total,
            log_odds.max(),
            fullest_box,
            fullest_box / total,
            np.bincount(blocks.boxes[0], blocks.prose).max() / prose,
            kept @ size / total,
            kept @ blocks.linked / total,
            kept @ (blocks.kind == _PARAGRAPH) / total,
            kept @ (blocks.ending <= QUESTION) / total,
            kept @ follows_prose / total,
            kept @ follows_headline / total,
            kept @ blocks.has_part("teaser") / total,
            blocks.prose @ follows_prose,
            blocks.prose @ follows_prose / prose,
            blocks.prose @ follows_headline / prose,
            blocks.prose @ (blocks.ending == ELLIPSIS) / prose,
            blocks.prose @ chance / prose,
            size @ is_headline / total,
            np.bincount(blocks.look, is_headline).max(),
            size @ (blocks.linked * ~in_frame) / (size @ ~in_frame + 1),
            is_headline[after_title].sum(),
            kept[after_title].sum(),
            blocks.outline.blocks[after_title, column.IMAGES].sum(),
            blocks.has_part("byline").sum() / total,
            (elements[:, column.KIND] == _ARTICLE).sum(),
            blocks.word_counts[blocks.title],
            min(map(len, metadata.titles), default=0),
            kept @ np.maximum(blocks.measures[IN_DESCRIPTION], 0) / (len(metadata.description) + 1),
            *(kept @ cards / total for cards in in_cards),
            size @ (np.any(in_cards, 0) & ~in_frame) / (size @ ~in_frame + 1),
            commonest_label,
            commonest_label / total,
            blocks.outline.blocks[:, column.IMAGES] @ ~in_frame / total,
            blocks.outline.blocks[:, column.DIGITS] @ ~in_frame / (size @ ~in_frame + 1),
            blocks.has_part("teaser") @ size / size.sum(),
            kept @ blocks.measures[ON_TITLE] / total,
            kept @ blocks.measures[ON_TOPIC] / total,
            kept @ blocks.has_part("body") / total,
            kept @ blocks.has_part("link") / total,
            blocks.prose @ (blocks.parts[:, _ARTICLE_PART] < 0.2) / prose,
            blocks.prose @ ((blocks.parts[:, _ARTICLE_PART] > 0.5) & (blocks.parts[:, _ARTICLE_PART] < 2)) / prose,
            sum(_body_names().get(name, 0) for name in set(body_names)),
            metadata.is_article,
            "og:article" in metadata.types,
            "og:website" in metadata.types,
            not metadata.types.isdisjoint(("collectionpage", "itemlist", "blog", "searchresultspage")),
            bool(metadata.published),
            bool(metadata.authors),
            article_signs(metadata),
            *(address if url else [-1] * len(address)),
            _INDEX_WORD.search(f"/{path}") is not None,
        ],
        np.float32,
    )


def article_signs(metadata: Metadata) -> int:
    return metadata.is_article + ("og:article" in metadata.types) + bool(metadata.published) + bool(metadata.authors)


def _in_repeated_box(looks: Integers, boxes: Integers, may_be_card: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Whether each block's box is a card: one of several alike, each small and with a linked headline."""
    is_card = np.zeros(len(looks), bool)
    is_card[boxes] = may_be_card[boxes]
    own = looks[is_card]
    cards = np.sort(own)
    is_card[is_card] = cards.searchsorted(own, "right") - cards.searchsorted(own) >= _FEWEST_CARDS
    return is_card[boxes]


@cache
def _body_names() -> dict[int, int]:
    """Publishing systems name the kind of page in the classes of <body>."""
    lists, articles = "archiv catego home blog tag index listin front search", "single postid articl story detail"
    return dict.fromkeys(map(bucket, lists.split()), 1) | dict.fromkeys(map(bucket, articles.split()), -2)
