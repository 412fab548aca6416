"""Saved pages as a careless scraper gives them: the article with its captions, and some of what is around it."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from selectolax.lexbor import LexborHTMLParser, LexborNode

from mdsum_udfs.text import word_set
from mdsum_udfs.text.candidate import Candidate
from mdsum_udfs.text.filters import candidates_by_rules
from mdsum_udfs.text.words import words
from page_training.sets import Page

BODY, CAPTION, OTHER = range(3)
_INLINE = word_set("a abbr b bdi cite code del dfn em font i ins kbd mark q s small span strong sub sup time u wbr")
_NO_TEXT = ["script", "style", "noscript", "nav", "svg", "template", "select", "button", "pre"]
# Blocks before and after the article. Often there are none, so that no place alone marks a sentence.
_BEFORE, _AFTER = (0, 0, 1, 2, 4), (0, 0, 2, 5, 15)
_FLATTENED = 0.1


class Block(NamedTuple):
    text: str
    kind: int


class Scrape(NamedTuple):
    page: Page
    candidates: list[Candidate]
    kinds: np.ndarray


def blocks_of(page: Page) -> list[Block]:
    expected = _runs(page.text)
    blocks = []
    for text, is_caption in _texts(page.html):
        runs = _runs(text)
        is_body = 2 * len(runs & expected) > len(runs) if runs else text in page.text
        if is_caption or is_body or len(runs) > 1:  # scrapers do drop the short labels of a page
            blocks.append(Block(text, CAPTION if is_caption else BODY if is_body else OTHER))
    return blocks


def scrape(page: Page, blocks: list[Block], seed: int) -> Scrape | None:
    chance = random.Random(f"{page.name} {seed}")
    body = [place for place, block in enumerate(blocks) if block.kind == BODY and len(block.text) > 80]
    if not body:
        return None
    above = [block for block in blocks[: body[0]][::-1] if block.kind == CAPTION][:1]
    start = max(0, body[0] - chance.choice(_BEFORE))
    chosen = list(dict.fromkeys([*above, *blocks[start : body[-1] + 1 + chance.choice(_AFTER)]]))
    gap = " " if seed and chance.random() < _FLATTENED else "\n\n"
    candidates = candidates_by_rules(gap.join(block.text for block in chosen), 0, "en", filters=True)
    ends = np.cumsum([len(block.text) + len(gap) for block in chosen])
    places = np.searchsorted(ends, [candidate.end for candidate in candidates])
    return Scrape(page, candidates, np.array([chosen[place].kind for place in places]))


def _runs(text: str) -> set[tuple[str, ...]]:
    tokens = words(text)
    return set(zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False))


def _texts(html: bytes) -> Iterator[tuple[str, bool]]:
    """The text under each element that is not inline, and whether the page marks it as a caption."""
    tree = LexborHTMLParser(html.decode(errors="replace"))
    tree.strip_tags(_NO_TEXT)
    pieces: list[list[str]] = []
    holders: list[LexborNode] = []
    for node in tree.body.traverse(include_text=True):
        if node.tag == "br" and holders:
            pieces.append([])
            holders.append(holders[-1])
        elif node.tag == "-text":
            holder = node.parent
            while holder.tag in _INLINE and not _is_caption(holder):
                holder = holder.parent
            if not holders or holders[-1].mem_id != holder.mem_id:
                pieces.append([])
                holders.append(holder)
            pieces[-1].append(node.text_content)
    for parts, holder in zip(pieces, holders, strict=True):
        if text := " ".join("".join(parts).split()):
            yield text, _is_caption(holder) or _is_caption(holder.parent) or _is_caption(holder.parent.parent)


def _is_caption(node: LexborNode | None) -> bool:
    if node is None or node.tag in ("body", "html", "-document"):
        return False
    return node.tag == "figcaption" or "caption" in (node.attributes.get("class") or "").lower()
