"""Cuts boilerplate out of real articles, and removes a document that is nothing else."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mdsum_udfs.refinement.boilerplate import Boilerplate
from mdsum_udfs.refinement.knowledge import Knowledge
from mdsum_udfs.refinement.story import Cut, Removal, Story, Text
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.hashes import contains, fingerprint
from mdsum_udfs.text.scan import PARAGRAPH_BREAK

_LEAST_PLAIN_WORDS = 8
_LEAST_WORDS_LEFT = 5
# What stands between two words and belongs to the second: an opening quote, a bullet, a copyright sign.
_LEAD_IN = re.compile(r"(?<=\n)[^\n]*\Z|(?<=\s)[©(\[]\s*\Z|(?<=\s)\S*\Z")


def apply(story: Story, knowledge: Knowledge, settings: Settings) -> list[Removal]:
    removals = []
    for index, text in enumerate(story.texts):
        runs = [] if text.is_allowed else list(_runs_to_cut(text, knowledge.boilerplate))
        if not runs:
            continue
        cut_words = sum(end - start for start, end in runs)
        if text.length - cut_words < _LEAST_WORDS_LEFT:
            removals.append(Removal(text, "template", cut_words / text.length, template=text.text_hash))
            continue
        cuts = [_cut(text, start, end) for start, end in runs]
        story.cuts += cuts
        story.texts[index] = replace(text, content=_without(text.content, cuts))
    return removals


def _runs_to_cut(text: Text, boilerplate: Boilerplate) -> Iterator[tuple[int, int]]:
    """Runs of boilerplate passages within a paragraph, as ranges of words."""
    bounds, keys = text.passages
    is_repeated, is_denied = contains(boilerplate.varied, keys), contains(boilerplate.denied, keys)
    if not (is_repeated.any() or is_denied.any()):
        return
    is_edge = np.append(text.words.breaks[bounds[:-1]] == PARAGRAPH_BREAK, True)
    runs: list[list[int]] = []
    for passage in np.flatnonzero(is_repeated | is_denied).tolist():
        follows = runs and runs[-1][1] == passage and is_denied[passage] == is_denied[passage - 1]
        if follows and not is_edge[passage]:
            runs[-1][1] += 1
        else:
            runs.append([passage, passage + 1])

    for first, last in runs:
        start, end = int(bounds[first]), int(bounds[last])
        length, furniture = end - start, np.count_nonzero(text.is_furniture[start:end])
        is_paragraph = is_edge[first] and is_edge[last]
        stands_apart = is_paragraph or start == 0 or end == text.length
        is_about_page = 6 * furniture >= length and (is_paragraph or furniture >= 2)
        is_widespread = length >= _LEAST_PLAIN_WORDS and contains(boilerplate.widespread, keys[first:last]).all()
        if is_denied[first] or is_about_page or (is_widespread and stands_apart):
            yield start, end


def _cut(text: Text, start: int, end: int) -> Cut:
    first = _before(text, start) if start else 0
    last = _before(text, end) if end < text.length else len(text.content)
    passage = text.content[first:last]
    first += len(passage) - len(passage.lstrip())
    return Cut(text, first, first + len(passage.strip()), fingerprint(text.words.masked[start:end]))


def _before(text: Text, word: int) -> int:
    """Where the passage that opens with a word begins."""
    previous, start = text.words.starts[word - 1 : word + 1].tolist()
    lead_in = _LEAD_IN.search(text.content, max(previous, start - 20), start)
    return lead_in.start() if lead_in else start


def _without(content: str, cuts: list[Cut]) -> str:
    """Of the white space on the two sides of a cut, the wider break stays."""
    pieces = zip([cut.end for cut in cuts], [*(cut.start for cut in cuts[1:]), len(content)], strict=True)
    kept = content[: cuts[0].start]
    for piece in (content[start:end] for start, end in pieces):
        left, right = kept.rstrip(), piece.lstrip()
        gap = max(kept[len(left) :], piece[: len(piece) - len(right)], key=lambda space: space.count("\n"))
        kept = left + gap + right
    return kept.strip()
