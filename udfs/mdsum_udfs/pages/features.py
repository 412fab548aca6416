"""What the trees know of a block. A change here needs the model rebuilt: scripts/build_page_model.py."""

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import Floats, Integers
from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.pages import blocks as measure
from mdsum_udfs.pages.blocks import PROSE_SIZE, WRAPPER, Blocks, running_sums, within
from mdsum_udfs.pages.outline import (
    BOLD,
    BOX,
    BREAKS,
    CAPITALS,
    COMMAS,
    DEPTH,
    DIGITS,
    END,
    FIRST,
    HOLDER,
    IMAGES,
    ITALIC,
    KIND,
    LINKS,
    LOOK,
    NAMES,
    OWNER,
    PARENT,
)

Rows = NDArray[np.float32]

_PLAIN_COLUMNS, _WEIGHTED_COLUMNS, _CONTEXT_COLUMNS = 73, 9, 36
_HEADING = measure.PART_COLUMNS["heading"]
_SURE = 0.8  # the chance at which a block of some length is taken as part of the article
_FAR = 50  # blocks


def plain_rows(blocks: Blocks) -> Rows:
    """All that needs no trained weight."""
    is_news = "newsarticle" in blocks.metadata.types
    return _plain_rows(*_arrays(blocks), blocks.prose_share, blocks.title, is_news)


def weighted_rows(blocks: Blocks, name_weights: Floats, word_weights: Floats) -> Rows:
    """What the names of a block's ancestors, and its own words, say for its being part of an article."""
    outline = blocks.outline
    names = name_weights[name_slots(outline.elements, outline.names, blocks.prose_share)]
    words = word_weights[blocks.word_buckets]
    return _weighted_rows(outline.elements, outline.blocks, blocks.boxes, names, words, blocks.word_starts)


def context_rows(blocks: Blocks, log_odds: Floats, chosen: Integers) -> Rows:
    """For the `chosen` blocks, how the first trees judged those around them."""
    return _context_rows(*_arrays(blocks), log_odds, 1 / (1 + np.exp(-log_odds)), chosen)


def _arrays(blocks: Blocks) -> tuple[Integers, Integers, Floats, Integers, Integers, Rows]:
    return blocks.outline.elements, blocks.outline.blocks, blocks.measures, blocks.boxes, blocks.groups, blocks.parts


@compiled()
def name_slots(elements: Integers, names: Integers, prose_share: Floats) -> Integers:
    """The place of each name's weight. A name has one weight on a wrapper, and another elsewhere."""
    slots, element = np.empty(len(names), np.int64), 0
    for name in range(len(names)):
        element += element + 1 < len(elements) and elements[element + 1, NAMES] == name
        slots[name] = names[name] * 2 + (prose_share[element] > WRAPPER)
    return slots


@compiled()
def _plain_rows(
    elements: Integers,
    blocks: Integers,
    measures: Floats,
    boxes: Integers,
    groups: Integers,
    parts: Rows,
    prose_share: Floats,
    title: int,
    is_news: bool,
) -> Rows:
    count = len(blocks)
    size, linked, prose = measures[measure.SIZE], measures[measure.LINKED], measures[measure.PROSE]
    ending, kind = measures[measure.ENDING], measures[measure.KIND]
    # By block: four values to be summed. By look: its blocks, prose and links. By text: its copies and the last one.
    amounts, by_look, by_text = np.zeros((4, count)), np.zeros((3, count)), np.zeros((2, count))
    for block in range(count):
        look, text = groups[measure.LOOK, block], groups[measure.TEXT, block]
        amounts[0, block] = size[block] * linked[block]
        amounts[1, block] = size[block] * measures[measure.ON_TITLE, block]
        amounts[2, block], amounts[3, block] = blocks[block, IMAGES], kind[block] == measure.HEADLINE
        by_look[0, look] += 1
        by_look[1, look] += prose[block]
        by_look[2, look] += linked[block]
        by_text[0, text], by_text[1, text] = by_text[0, text] + 1, block
    sizes, links = within(elements, size), within(elements, amounts[0])
    on_title, images = within(elements, amounts[1]), within(elements, amounts[2])
    headlines, prose_before = running_sums(amounts[3]), running_sums(prose)
    all_prose, usual_on_title = prose_before[-1], on_title[0] / (sizes[0] + 1) + 0.01
    from_title = _steps_from(elements, blocks[title, OWNER])
    beside_main = _beside_main_box(elements, blocks, boxes, prose)

    rows = np.empty((count, _PLAIN_COLUMNS + measure.PARTS), np.float32)
    for block in range(count):
        owner, holder = blocks[block, OWNER], blocks[block, HOLDER]
        look, text = groups[measure.LOOK, block], groups[measure.TEXT, block]
        near, next_near, far, farthest = boxes[0, block], boxes[1, block], boxes[2, block], boxes[3, block]
        back, ahead = max(block - 1, 0), min(block + 1, count - 1)
        two_back, two_ahead = max(block - 2, 0), min(block + 2, count - 1)
        near_blocks = elements[near, END] - elements[near, FIRST]
        next_near_blocks = elements[next_near, END] - elements[next_near, FIRST]
        boxes_with_title = 0
        for level in range(len(boxes)):
            boxes_with_title += elements[boxes[level, block], FIRST] <= title < elements[boxes[level, block], END]
        # fmt: off
        row = [
            # The block itself
            size[block], measures[measure.WORDS, block], linked[block], size[block] * (1 - linked[block]),
            ending[block], measures[measure.OPENING, block], kind[block], elements[owner, KIND],
            elements[elements[holder, PARENT], KIND], elements[holder, DEPTH],
            blocks[block, BREAKS], blocks[block, LINKS], blocks[block, IMAGES],
            blocks[block, BOLD] / size[block], blocks[block, ITALIC] / size[block], blocks[block, COMMAS] / size[block],
            blocks[block, DIGITS] / size[block], blocks[block, CAPITALS] / size[block],
            measures[measure.SENTENCES, block],
            # Its subject, and its way to the headline
            measures[measure.ON_TOPIC, block], measures[measure.ON_TITLE, block],
            on_title[near] / (sizes[near] + 1) / usual_on_title,
            on_title[next_near] / (sizes[next_near] + 1) / usual_on_title,
            headlines[block + 1] - headlines[title + 1], from_title[0, owner], from_title[1, owner], boxes_with_title,
            # Where else its text stands
            measures[measure.REPEATED, block], by_text[0, text], by_text[1, text] - block,
            measures[measure.IN_TITLE, block], measures[measure.IN_DESCRIPTION, block],
            measures[measure.IN_BODY, block],
            # Its place, and the blocks that look like it
            block / count, block - title, prose_before[block] / all_prose,
            (prose_before[block] - prose_before[title]) / all_prose,
            by_look[1, look] / all_prose, by_look[0, look], by_look[2, look] / by_look[0, look], 1.0 * is_news,
            beside_main[block, 0], beside_main[block, 1], beside_main[block, 2], beside_main[block, 3],
            beside_main[block, 4],
            # Its boxes
            prose_share[near], prose_share[next_near], prose_share[far], prose_share[farthest],
            links[near] / (sizes[near] + 1), links[next_near] / (sizes[next_near] + 1), links[far] / (sizes[far] + 1),
            near_blocks, next_near_blocks,
            (sizes[near] + 1) / (near_blocks + 1), (sizes[next_near] + 1) / (next_near_blocks + 1),
            images[near], block - elements[near, FIRST], elements[near, END] - block,
            # Its neighbours
            size[two_back], size[back], size[ahead], size[two_ahead], linked[back], linked[ahead], linked[two_ahead],
            ending[back], ending[ahead], kind[back], kind[ahead],
            1.0 * (boxes[0, back] == near), 1.0 * (boxes[0, ahead] == near),
        ]
        # fmt: on
        assert len(row) == _PLAIN_COLUMNS
        for place in range(_PLAIN_COLUMNS):
            rows[block, place] = row[place]
        for part in range(measure.PARTS):
            rows[block, _PLAIN_COLUMNS + part] = parts[block, part]
    return rows


@compiled()
def _weighted_rows(
    elements: Integers, blocks: Integers, boxes: Integers, names: Floats, words: Floats, word_starts: Integers
) -> Rows:
    count = len(blocks)
    # By element: its own names' weight, then the sum, least and greatest of those of it and its ancestors below <body>.
    named = np.zeros((len(elements), 4))
    for element in range(len(elements)):
        end = elements[element + 1, NAMES] if element + 1 < len(elements) else len(names)
        for name in range(elements[element, NAMES], end):
            named[element, 0] += names[name]
        if element:
            parent, own = elements[element, PARENT], named[element, 0]
            named[element, 1] = named[parent, 1] + own
            named[element, 2], named[element, 3] = min(named[parent, 2], own), max(named[parent, 3], own)
    worded = np.zeros(count)
    for block in range(count):
        for word in range(word_starts[block], word_starts[block + 1]):
            worded[block] += words[word]
        worded[block] /= max(word_starts[block + 1] - word_starts[block], 1) ** 0.5
    worded_within = within(elements, worded)

    rows = np.empty((count, _WEIGHTED_COLUMNS), np.float32)
    for block in range(count):
        owner, near = blocks[block, OWNER], boxes[0, block]
        by_names = (named[owner, 1], named[owner, 2], named[owner, 3], named[owner, 0], named[near, 0])
        in_box = worded_within[near] / max(elements[near, END] - elements[near, FIRST], 1)
        by_words = (worded[block], worded[max(block - 1, 0)], worded[min(block + 1, count - 1)], in_box)
        for place, value in enumerate(by_names + by_words):
            rows[block, place] = value
    return rows


@compiled()
def _context_rows(
    elements: Integers,
    blocks: Integers,
    measures: Floats,
    boxes: Integers,
    groups: Integers,
    parts: Rows,
    log_odds: Floats,
    chance: Floats,
    chosen: Integers,
) -> Rows:
    count, size = len(blocks), measures[measure.SIZE]
    # How much of each block's text is expected to be kept. By look: its size, what is kept, and so by own look.
    kept, by_look = np.zeros(count), np.zeros((3, count))
    # For each block, the sure block before it, the one after it, and its heading. Past the ends, they are far away.
    marks, last_sure, next_sure, first_sure, heading = np.zeros((3, count), np.int64), -count, 2 * count, 0, 0
    for block in range(count):
        kept[block] = chance[block] * size[block] + 1e-3
        by_look[0, groups[measure.LOOK, block]] += size[block]
        by_look[1, groups[measure.LOOK, block]] += kept[block]
        by_look[2, groups[measure.OWN_LOOK, block]] += kept[block]
        heading = block if parts[block, _HEADING] < WRAPPER else heading
        mirror = count - 1 - block
        marks[0, block], marks[1, mirror], marks[2, block] = last_sure, next_sure, heading
        if chance[block] > _SURE and size[block] >= PROSE_SIZE / 2:
            last_sure = block
        if chance[mirror] > _SURE and size[mirror] >= PROSE_SIZE / 2:
            next_sure = first_sure = mirror
    kept_within, sizes = within(elements, kept), within(elements, size)
    kept_before, size_before, chances = running_sums(kept), running_sums(size), running_sums(chance)
    all_kept, beside_main = kept_before[-1], _beside_main_box(elements, blocks, boxes, kept)

    rows = np.empty((len(chosen), _CONTEXT_COLUMNS), np.float32)
    for number, block in enumerate(chosen):
        near, next_near, far, farthest = boxes[0, block], boxes[1, block], boxes[2, block], boxes[3, block]
        last_sure, next_sure, heading = marks[0, block], marks[1, block], marks[2, block]
        look, last, sure_back = groups[measure.LOOK, block], count - 1, max(last_sure, 0)
        dropped = size_before[block + 1] - kept_before[block + 1]
        # fmt: off
        row = [
            # The block and its neighbours
            log_odds[block], log_odds[max(block - 3, 0)], log_odds[max(block - 2, 0)], log_odds[max(block - 1, 0)],
            log_odds[min(block + 1, last)], log_odds[min(block + 2, last)], log_odds[min(block + 3, last)],
            chances[block] - chances[max(block - 8, 0)], chances[min(block + 9, count)] - chances[block + 1],
            # Its place in what is kept
            kept_before[block] / all_kept, kept_before[block], all_kept - kept_before[block + 1],
            min(block - last_sure, _FAR), min(next_sure - block, _FAR),
            1.0 * (boxes[0, sure_back] == near), 1.0 * (boxes[0, min(next_sure, last)] == near),
            log_odds[heading], block - heading,
            # Its boxes and the blocks that look like it: their share of what is kept, and how the others there fared
            kept_within[near] / all_kept, kept_within[next_near] / all_kept, kept_within[far] / all_kept,
            kept_within[farthest] / all_kept,
            (kept_within[near] - kept[block]) / (sizes[near] - size[block] + 1),
            (kept_within[next_near] - kept[block]) / (sizes[next_near] - size[block] + 1),
            (kept_within[far] - kept[block]) / (sizes[far] - size[block] + 1),
            by_look[1, look] / all_kept, by_look[2, groups[measure.OWN_LOOK, block]] / all_kept,
            (by_look[1, look] - kept[block]) / (by_look[0, look] - size[block] + 1),
            beside_main[block, 0], beside_main[block, 1], beside_main[block, 2], beside_main[block, 3],
            beside_main[block, 4],
            # An article seldom goes on after a long stretch of other things
            dropped - (size_before[first_sure + 1] - kept_before[first_sure + 1]),
            dropped - (size_before[sure_back + 1] - kept_before[sure_back + 1]),
            kept_before[block] - kept_before[heading],
        ]
        # fmt: on
        assert len(row) == _CONTEXT_COLUMNS
        for place in range(_CONTEXT_COLUMNS):
            rows[number, place] = row[place]
    return rows


@compiled()
def _beside_main_box(elements: Integers, blocks: Integers, boxes: Integers, weights: Floats) -> Floats:
    """Where each block is relative to the element that has most weight in its own blocks."""
    direct, next_out, total, main = np.zeros(len(elements)), np.zeros(len(elements)), 0.0, 0
    for block in range(len(blocks)):
        direct[boxes[0, block]] += weights[block]
        next_out[boxes[1, block]] += weights[block]
        total += weights[block]
    for element in range(len(elements)):
        main = element if direct[element] + next_out[element] / 2 > direct[main] + next_out[main] / 2 else main
    steps, found = _steps_from(elements, main), np.empty((len(blocks), 5))
    for block in range(len(blocks)):
        owner, near = blocks[block, OWNER], boxes[0, block]
        found[block, 0], found[block, 1] = steps[0, owner], steps[1, owner]
        found[block, 2] = min(block - elements[main, FIRST], 0) + max(block - elements[main, END] + 1, 0)
        found[block, 3], found[block, 4] = elements[near, LOOK] == elements[main, LOOK], direct[near] / total
    return found


@compiled()
def _steps_from(elements: Integers, start: int) -> Integers:
    """The way from `start` to each element: the steps up, and then down. An element's mere wrapper is no step."""
    steps, is_above = np.zeros((2, len(elements)), np.int64), np.zeros(len(elements), np.int64)
    element, up = start, 0
    while not is_above[element]:
        steps[0, element], is_above[element] = up, 1
        up += elements[element, BOX] == elements[element, PARENT]
        element = elements[element, PARENT]
    for element in range(1, len(elements)):
        if not is_above[element]:
            parent = elements[element, PARENT]
            steps[0, element] = steps[0, parent]
            steps[1, element] = steps[1, parent] + (elements[element, BOX] == parent)
    return steps
