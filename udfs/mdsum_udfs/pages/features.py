"""What the trees know of a block. A change here needs the model rebuilt: scripts/build_page_model.py."""

from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import Floats, Integers, distinct, owners_of
from mdsum_udfs.pages import markup
from mdsum_udfs.pages import outline as column
from mdsum_udfs.pages.metadata import Metadata
from mdsum_udfs.pages.outline import Outline
from mdsum_udfs.text.scan import scan

Rows = NDArray[np.float32]

WORD_BUCKETS = 1 << 16
_PAIR_BUCKETS = 1 << 16
_BOXES = 4
_PARTS = len(markup.PARTS)
_PART_COLUMNS = {part: place for place, part in enumerate(markup.PARTS)}
_HEADLINE = markup.tag_kind("h1")
# Text of this size is as surely prose as any longer one.
_PROSE_SIZE = 80
_UNSPACED = 0x3000  # from here on, a character is a word
_LONGEST_STATED_BODY = 50_000

STOP, QUOTE, QUESTION, COLON, BRACKET, OPEN_END, ELLIPSIS, ARROW = range(8)
_ENDINGS = np.full(0x10000, OPEN_END, np.float32)
for _ending, _marks in {
    STOP: ".。।։۔።។",
    QUOTE: "\"'”“’»«」』",
    QUESTION: "?!？！؟",
    COLON: ":：;,、",
    BRACKET: ")）]",
    ELLIPSIS: "…",
    ARROW: ">›→|",
}.items():
    _ENDINGS[[ord(mark) for mark in _marks]] = _ending


class Blocks:
    """A page's blocks, measured. Each array has one entry a block, unless it says otherwise."""

    def __init__(self, outline: Outline, metadata: Metadata) -> None:
        self.outline, self.metadata = outline, metadata
        elements, blocks = outline.elements, outline.blocks
        self.count = len(blocks)
        self.starts = np.append(blocks[:, column.START], len(outline.text))
        self.size = blocks[:, column.SIZE].astype(np.float64)
        self.linked = blocks[:, column.LINKED] / self.size
        self.owner, self.holder = blocks[:, column.OWNER], blocks[:, column.HOLDER]
        self.kind = elements[self.holder, column.KIND]
        self.first, self.end = elements[:, column.FIRST].copy(), elements[:, column.END].copy()  # one entry an element

        # The nearest elements that hold more than the block, innermost first: one row each.
        box = elements[:, column.BOX]
        boxes = [np.where(self.end[self.owner] - self.first[self.owner] > 1, self.owner, box[self.owner])]
        while len(boxes) < _BOXES:
            boxes.append(box[boxes[-1]])
        self.boxes = np.array(boxes)
        looks = elements[:, column.LOOK]
        self.look = _numbered(looks[self.holder] * 31 + looks[elements[self.holder, column.PARENT]])

        characters = np.frombuffer(outline.text.encode("utf-32-le"), np.uint32)
        last = self.starts[1:] - 2
        self.ending = _ENDINGS.take(characters[last], mode="clip")
        self.ending[(self.ending == STOP) & (characters[last - 1] == ord("."))] = ELLIPSIS
        self.opening = np.minimum(characters[self.starts[:-1]], 0x100)
        self.prose = self.size * (1 - self.linked) * np.minimum(self.size / _PROSE_SIZE, 1) ** 2 + 0.01
        self.prose *= np.where(self.ending <= QUESTION, 1, 0.5)
        self.prose_share = self.within(self.prose) / self.prose.sum()  # one entry an element
        self.parts = _nearest_parts(elements, self.prose_share, self.owner)

        words = scan(outline.text)
        self.word_starts = words.starts.searchsorted(self.starts)
        self.word_counts = self.word_starts[1:] - self.word_starts[:-1]
        self.word_buckets = words.masked & (WORD_BUCKETS - 1)  # one entry a word
        self._pairs = _pairs(words.hashes)
        titles, description = scan(" ".join(metadata.titles)), scan(metadata.description)
        self.in_title, self.in_description = self._share_in(titles.hashes), self._share_in(description.hashes)
        self.summary_buckets = distinct(np.concatenate([titles.masked, description.masked]) & (WORD_BUCKETS - 1))
        self.sentences, self.on_topic, self.on_title, self.repeated, fingerprints = _word_statistics(
            words.stems & (_PAIR_BUCKETS - 1),
            self._pairs,
            words.starts,
            words.breaks,
            characters,
            self.word_starts,
            self.size >= _PROSE_SIZE,
            _marked(np.concatenate([titles.stems, description.stems])),
        )
        self.same_text = _numbered(fingerprints.astype(np.int64))
        is_title = self.in_title * np.minimum(self.word_counts, 6) / 6 + (self.kind == _HEADLINE) * 0.7
        self.title = int((is_title - self.linked / 4).argmax())  # the block that is likeliest the headline

    def text(self, block: int) -> str:
        return self.outline.text[self.starts[block] : self.starts[block + 1] - 1]

    def within(self, values: NDArray[np.number]) -> Floats:
        """For each element, the sum over its blocks."""
        return _range_sums(values.astype(np.float64), self.first, self.end)

    def word_sums(self, values: NDArray[np.float64 | np.bool_], keys: Integers) -> Floats:
        """For each block, the sum of `values[key]` over its words. `keys` has one entry a word."""
        return _looked_up_sums(values, keys, self.word_starts)

    def has_part(self, part: str) -> NDArray[np.bool_]:
        """Whether the block is in an element of that part, other than one around most of the page's prose."""
        return self.parts[:, _PART_COLUMNS[part]] < 0.5

    def name_slots(self) -> tuple[Integers, Integers]:
        """For each name on the page, its element and its weight's place. On a wrapper of the page it means less."""
        names, starts = self.outline.names, self.outline.elements[:, column.NAMES]
        owners = owners_of(np.concatenate([starts, [len(names)]]))
        return owners, names * 2 + (self.prose_share[owners] > 0.5)

    def rows(self) -> Rows:
        """All that needs no trained weight."""
        elements, blocks, count = self.outline.elements, self.outline.blocks, self.count
        places = np.arange(count)
        prose_before = (np.cumsum(self.prose) - self.prose) / self.prose.sum()
        same_text, last_place = self.same_text, np.zeros(count, np.int64)
        last_place[same_text] = places
        headlines = np.cumsum(self.kind == _HEADLINE)
        steps_up, steps_down = _steps_from(elements, self.owner[self.title])[:, self.owner]
        sizes = self.within(self.size) + 1
        own = [
            self.size,
            self.word_counts,
            self.linked,
            self.size * (1 - self.linked),
            self.ending,
            self.opening,
            self.kind,
            elements[self.owner, column.KIND],
            elements[elements[self.holder, column.PARENT], column.KIND],
            elements[self.holder, column.DEPTH],
            *blocks[:, [column.BREAKS, column.LINKS, column.IMAGES]].T,
            *blocks[:, [column.BOLD, column.ITALIC, column.COMMAS, column.DIGITS, column.CAPITALS]].T / self.size,
            self.sentences,
            self.on_topic,
            self.on_title,
            *(self.within(self.on_title * self.size) / sizes)[self.boxes[:2]]
            / (self.on_title @ self.size / sizes[0] + 0.01),
            headlines - headlines[self.title],
            steps_up,
            steps_down,
            ((self.first[self.boxes] <= self.title) & (self.title < self.end[self.boxes])).sum(0),
            self.repeated,
            np.bincount(same_text)[same_text],
            last_place[same_text] - places,
            self.in_title,
            self.in_description,
            self._share_in(scan(self.metadata.body[:_LONGEST_STATED_BODY]).hashes),
            places / count,
            places - self.title,
            prose_before,
            prose_before - prose_before[self.title],
            np.bincount(self.look, self.prose)[self.look] / self.prose.sum(),
            np.bincount(self.look)[self.look],
            np.bincount(self.look, self.linked)[self.look] / np.bincount(self.look)[self.look],
            np.full(count, "newsarticle" in self.metadata.types),
            *self.beside_main_box(self.prose),
            *self.prose_share[self.boxes],
            *(self.within(self.size * self.linked) / sizes)[self.boxes[:3]],
            *(self.end - self.first)[self.boxes[:2]],
            *(sizes / (self.end - self.first + 1))[self.boxes[:2]],
            *self.within(blocks[:, column.IMAGES])[self.boxes[:1]],
            places - self.first[self.boxes[0]],
            self.end[self.boxes[0]] - places,
            *neighbours(self.size, (-2, -1, 1, 2)),
            *neighbours(self.linked, (-1, 1, 2)),
            *neighbours(self.ending, (-1, 1)),
            *neighbours(self.kind, (-1, 1)),
            *(neighbours(self.boxes[0], (-1, 1)) == self.boxes[0]),
        ]
        return np.concatenate([np.array(own, np.float32).T, self.parts], axis=1)

    def beside_main_box(self, weights: Floats) -> list[NDArray[np.number]]:
        """Where each block is relative to the element that has most weight in its own blocks."""
        elements, places = self.outline.elements, np.arange(self.count)
        direct = np.bincount(self.boxes[0], weights, len(elements))
        main = int((direct + np.bincount(self.boxes[1], weights, len(elements)) / 2).argmax())
        steps_up, steps_down = _steps_from(elements, main)[:, self.owner]
        looks = elements[:, column.LOOK]
        return [
            steps_up,
            steps_down,
            np.minimum(places - self.first[main], 0) + np.maximum(places - self.end[main] + 1, 0),
            looks[self.boxes[0]] == looks[main],
            direct[self.boxes[0]] / weights.sum(),
        ]

    def context_rows(self, log_odds: Floats) -> Rows:
        """How the first trees judged the blocks around each block."""
        chance = 1 / (1 + np.exp(-log_odds))
        kept, places = chance * self.size + 1e-3, np.arange(self.count)
        kept_within, kept_before = self.within(kept), _running(kept)
        is_sure = (chance > 0.8) & (self.size >= _PROSE_SIZE / 2)
        last_sure = np.maximum.accumulate(np.where(is_sure, places, -self.count))
        next_sure = np.minimum.accumulate(np.where(is_sure, places, 2 * self.count)[::-1])[::-1]
        last_sure, next_sure = np.append(-self.count, last_sure[:-1]), np.append(next_sure[1:], 2 * self.count)
        is_heading = self.has_part("heading")
        heading = np.maximum.accumulate(np.where(is_heading, places, 0))
        running, dropped = _running(chance), np.cumsum(self.size - kept)
        own_look = _numbered(self.outline.elements[self.holder, column.LOOK])
        look_size = np.bincount(self.look, self.size)[self.look]
        look_kept = np.bincount(self.look, kept)[self.look]
        rows = [
            log_odds,
            *neighbours(log_odds, (-3, -2, -1, 1, 2, 3)),
            running[places] - running[np.maximum(places - 8, 0)],
            running[np.minimum(places + 9, self.count)] - running[places + 1],
            kept_before[:-1] / kept.sum(),
            kept_before[:-1],
            kept.sum() - kept_before[1:],
            np.minimum(places - last_sure, 50),
            np.minimum(next_sure - places, 50),
            self.boxes[0].take(last_sure, mode="clip") == self.boxes[0],
            self.boxes[0].take(next_sure, mode="clip") == self.boxes[0],
            log_odds[heading],
            places - heading,
            *(kept_within / kept.sum())[self.boxes],
            *(kept_within[self.boxes[:3]] - kept) / (self.within(self.size)[self.boxes[:3]] - self.size + 1),
            look_kept / kept.sum(),
            np.bincount(own_look, kept)[own_look] / kept.sum(),
            (look_kept - kept) / (look_size - self.size + 1),
            *self.beside_main_box(kept),
            # An article seldom goes on after a long stretch of other things.
            dropped - dropped[is_sure.argmax()],
            (dropped - dropped[last_sure.clip(0)]),
            (kept_before[:-1] - kept_before[heading]),
        ]
        return np.array(rows, np.float32).T

    def _share_in(self, words: Integers) -> Floats:
        """The share of each block's word pairs that `words` has too, or -1 if there are none."""
        if not len(words):
            return np.full(self.count, -1.0)
        is_there = _marked(_pairs(words))
        # A block's first word is paired with the block before.
        return np.minimum(self.word_sums(is_there, self._pairs) / np.maximum(self.word_counts - 1, 1), 1)


def neighbours(values: NDArray[np.number], offsets: Sequence[int]) -> NDArray[np.number]:
    """One row an offset. Past the page's ends, the first and last blocks stand in."""
    return values.take(np.add.outer(offsets, np.arange(len(values))), mode="clip")


def _running(values: NDArray[np.number | np.bool_]) -> Floats:
    sums = np.zeros(len(values) + 1)
    values.cumsum(out=sums[1:])
    return sums


def _numbered(values: Integers) -> Integers:
    """Equal values get one number, which is less than their count."""
    return np.sort(values).searchsorted(values)


def _marked(hashes: Integers) -> NDArray[np.bool_]:
    marks = np.zeros(_PAIR_BUCKETS, bool)
    marks[hashes & (_PAIR_BUCKETS - 1)] = True
    return marks


def _pairs(hashes: Integers) -> Integers:
    pairs = hashes * 3
    pairs[1:] += hashes[:-1]
    return pairs & (_PAIR_BUCKETS - 1)


@njit(cache=True)
def _range_sums(values: Floats, first: Integers, end: Integers) -> Floats:
    running, sums = np.zeros(len(values) + 1), np.zeros(len(first))
    for place, value in enumerate(values):
        running[place + 1] = running[place] + value
    for place in range(len(first)):
        sums[place] = running[end[place]] - running[first[place]]
    return sums


@njit(cache=True)
def _looked_up_sums(values: NDArray[np.float64 | np.bool_], keys: Integers, starts: Integers) -> Floats:
    sums = np.zeros(len(starts) - 1)
    for block in range(len(sums)):
        for word in range(starts[block], starts[block + 1]):
            sums[block] += values[keys[word]]
    return sums


@njit(cache=True)
def _word_statistics(
    stems: Integers,
    pairs: Integers,
    places: NDArray[np.int32],
    breaks: NDArray[np.int8],
    characters: NDArray[np.uint32],
    starts: Integers,
    is_prose: NDArray[np.bool_],
    in_summary: NDArray[np.bool_],
) -> Floats:
    """Five rows: each block's sentences; the shares of its words that the page's prose uses again, that its title or
    description has, and that are in a pair which the page repeats; and a fingerprint of its text.
    """
    stem_uses, pair_uses = np.zeros(_PAIR_BUCKETS, np.uint8), np.zeros(_PAIR_BUCKETS, np.uint8)
    found = np.zeros((5, len(is_prose)))
    for block in range(len(is_prose)):
        for word in range(starts[block], starts[block + 1]):
            stem_uses[stems[word]] = min(stem_uses[stems[word]] + is_prose[block], 3)
            pair_uses[pairs[word]] = min(pair_uses[pairs[word]] + 1, 2)
    for block in range(len(is_prose)):
        sentences = on_topic = on_title = repeated = fingerprint = 0
        for word in range(starts[block], starts[block + 1]):
            # Short words are in every title, and in every text.
            is_long = word + 1 == len(places) or places[word + 1] - places[word] > 4
            sentences += breaks[word] > 0
            on_topic += stem_uses[stems[word]] > 1 + is_prose[block]
            on_title += in_summary[stems[word]] & (is_long | (characters[places[word]] >= _UNSPACED))
            repeated += pair_uses[pairs[word]] > 1
            fingerprint = (fingerprint * 31 + stems[word]) & 0xFFFFFFFFFFFF
        count = max(starts[block + 1] - starts[block], 1)
        found[0, block], found[1, block], found[2, block] = sentences, on_topic / count, on_title / count
        found[3, block], found[4, block] = repeated / count, fingerprint
    return found


@njit(cache=True)
def _nearest_parts(elements: Integers, prose_share: Floats, owners: Integers) -> Rows:
    """For each block and part of a page, the share of prose in the nearest element of that part; 2 if there is none."""
    shares = np.empty((len(owners), _PARTS), np.float32)
    # By element, the nearest that is of any part, itself included.
    named = np.zeros(len(elements), np.int64)
    for element in range(1, len(elements)):
        named[element] = element if elements[element, column.PARTS] else named[elements[element, column.PARENT]]
    for block, owner in enumerate(owners):
        shares[block] = 2
        element, seen = named[owner], 0
        while element:
            new = elements[element, column.PARTS] & ~seen
            if new:
                for part in range(_PARTS):
                    if new >> part & 1:
                        shares[block, part] = prose_share[element]
            element, seen = named[elements[element, column.PARENT]], seen | new
    return shares


@njit(cache=True)
def _steps_from(elements: Integers, main: int) -> Integers:
    """The way from `main` to each element: the steps up, and then down. Mere wrappers are no step."""
    steps = np.zeros((2, len(elements)), np.int64) - 1
    element, up = main, 0
    while steps[0, element] < 0:
        steps[0, element], steps[1, element] = up, 0
        up += _is_step(elements, element)
        element = elements[element, column.PARENT]
    for element in range(1, len(elements)):
        if steps[0, element] < 0:
            parent = elements[element, column.PARENT]
            steps[0, element], steps[1, element] = steps[0, parent], steps[1, parent] + _is_step(elements, element)
    return steps


@njit(cache=True)
def _is_step(elements: Integers, element: int) -> bool:
    return elements[element, column.BOX] == elements[element, column.PARENT]


@njit(cache=True)
def along_ancestors(elements: Integers, values: Floats) -> Floats:
    """For each element, over it and its ancestors below <body>: the sum, the least and the greatest of `values`."""
    found = np.zeros((len(elements), 3))
    for element in range(1, len(elements)):
        parent, value = elements[element, column.PARENT], values[element]
        found[element, 0] = found[parent, 0] + value
        found[element, 1] = min(found[parent, 1], value)
        found[element, 2] = max(found[parent, 2], value)
    return found
