"""Cuts boilerplate out of real articles, and removes a document that is nothing else."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mdsum_udfs.refinement.boilerplate import Boilerplate
from mdsum_udfs.refinement.knowledge import Knowledge
from mdsum_udfs.refinement.story import Cut, Removal, Story, Text
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.furniture import furniture, is_news
from mdsum_udfs.text.hashes import contains, fingerprint
from mdsum_udfs.text.scan import PARAGRAPH_BREAK
from mdsum_udfs.text.words import words

_Run = tuple[int, int, str]  # passages from the first up to the last, and why they go

_LEAST_PLAIN_WORDS = 8
_LEAST_WORDS_LEFT = 5


def apply(story: Story, knowledge: Knowledge, settings: Settings) -> list[Removal]:
    removals = []
    for index, text in enumerate(story.texts):
        runs = [] if text.is_allowed else list(_runs_to_cut(text, knowledge.boilerplate))
        if not runs:
            continue
        bounds = text.passages.bounds
        cut_words = int(sum(bounds[last] - bounds[first] for first, last, _ in runs))
        if text.length - cut_words < _LEAST_WORDS_LEFT and not _leaves_news(text, runs):
            removals.append(Removal(text, "template", cut_words / text.length, template=text.text_hash))
            continue
        cuts = [_cut(text, *run) for run in runs]
        story.cuts += cuts
        story.texts[index] = replace(text, content=_without(text.content, cuts))
    return removals


def _runs_to_cut(text: Text, boilerplate: Boilerplate) -> Iterator[_Run]:
    """Runs of boilerplate passages within a paragraph. A stock sentence that reports something is no boilerplate."""
    bounds, keys = text.passages
    is_denied = contains(boilerplate.denied, keys)
    marked = (contains(boilerplate.varied, keys) | is_denied).nonzero()[0].tolist()
    if not marked:
        return
    is_edge = np.append(text.words.breaks[bounds[:-1]] == PARAGRAPH_BREAK, True)
    runs: list[list[int]] = []
    for passage in marked:
        if is_denied[passage] or not text.is_news(passage):
            follows = runs and runs[-1][1] == passage and is_denied[passage] == is_denied[passage - 1]
            if follows and not is_edge[passage]:
                runs[-1][1] += 1
            else:
                runs.append([passage, passage + 1])
    for first, last in runs:
        start, end = int(bounds[first]), int(bounds[last])
        length, page_words = end - start, np.count_nonzero(text.is_furniture[start:end])
        is_paragraph = is_edge[first] and is_edge[last]
        stands_apart = is_paragraph or start == 0 or end == text.length
        is_about_page = 6 * page_words >= length and (is_paragraph or page_words >= 2)
        is_widespread = length >= _LEAST_PLAIN_WORDS and contains(boilerplate.widespread, keys[first:last]).all()
        # Passages are counted with their numbers masked, so a line of scores or prices only looks repeated.
        gives_figures = not text.words.masked[start:end].all() and not page_words and not _is_listed(text, first, last)
        if is_denied[first] or is_about_page or (is_widespread and stands_apart and not gives_figures):
            yield first, last, "denied" if is_denied[first] else "boilerplate"


def _is_listed(text: Text, first: int, last: int) -> bool:
    passages = (text.content[slice(*text.passage(each))] for each in range(first, last))
    return all(furniture(passage, words(passage)) for passage in passages)


def _leaves_news(text: Text, runs: list[_Run]) -> bool:
    cut = {passage for first, last, _ in runs for passage in range(first, last)}
    left = (text.content[slice(*text.passage(each))] for each in range(len(text.passages.keys)) if each not in cut)
    return any(is_news(f"{line}.", text.language) for line in left)  # a flash may be a bare headline


def _cut(text: Text, first: int, last: int, reason: str) -> Cut:
    start, end = text.passages.bounds[[first, last]]
    key = fingerprint(text.words.masked[start:end])
    return Cut(text, text.passage(first)[0], text.passage(last - 1)[1], key, reason)


def _without(content: str, cuts: list[Cut]) -> str:
    """Of the white space on the two sides of a cut, the wider break stays."""
    pieces = zip([cut.end for cut in cuts], [*(cut.start for cut in cuts[1:]), len(content)], strict=True)
    kept = content[: cuts[0].start]
    for piece in (content[start:end] for start, end in pieces):
        left, right = kept.rstrip(), piece.lstrip()
        gap = max(kept[len(left) :], piece[: len(piece) - len(right)], key=lambda space: space.count("\n"))
        kept = left + gap + right
    return kept.strip()
