"""A page's blocks, measured: their text, their place in the page, and their likeness to its metadata."""

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import Floats, Integers, distinct
from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.pages import markup
from mdsum_udfs.pages import outline as column
from mdsum_udfs.pages.metadata import Metadata
from mdsum_udfs.pages.outline import Outline
from mdsum_udfs.text.hashes import mix
from mdsum_udfs.text.scan import scan

Characters = NDArray[np.uint32]

WORD_BUCKETS = 1 << 16
PARTS = len(markup.PARTS)
PART_COLUMNS = {part: place for place, part in enumerate(markup.PARTS)}
HEADLINE = markup.tag_kind("h1")
# Text of this size is as surely prose as any longer one.
PROSE_SIZE = 80
# An element with more than this share of the page's prose is a wrapper, whose names say little of a block.
WRAPPER = 0.5
_UNSPACED = 0x3000  # from here on, a character is a word
_LONGEST_STATED_BODY = 50_000
_BOXES = 4

STOP, QUOTE, QUESTION, COLON, BRACKET, OPEN_END, ELLIPSIS, ARROW = range(8)
_ENDINGS = np.full(0x10000, OPEN_END, np.uint8)
for _ending, _marks in enumerate([".。।։۔።។", "\"'”“’»«」』", "?!？！؟", ":：;,、", ")）]", "", "…", ">›→|"]):
    _ENDINGS[[ord(mark) for mark in _marks]] = _ending

# Rows of `Blocks.measures`. LINKED is a share of SIZE, and PROSE is the size of what looks like running text.
SIZE, LINKED, ENDING, OPENING, PROSE, KIND, WORDS, SENTENCES = range(8)
# Shares of a block's words: that the page's prose uses again, and that its title or description has. Then shares of
# its word pairs: that the page repeats, and that its title, description and stated body have, or -1 if it has none.
ON_TOPIC, ON_TITLE, REPEATED, IN_TITLE, IN_DESCRIPTION, IN_BODY = range(8, 14)
# Rows of `Blocks.groups`, which number what is alike: a block's element and its parent, its element alone, its text.
LOOK, OWN_LOOK, TEXT = range(3)


class Blocks:
    """Each array has one entry a block, unless it says otherwise."""

    def __init__(self, outline: Outline, metadata: Metadata) -> None:
        self.outline, self.metadata = outline, metadata
        elements, blocks = outline.elements, outline.blocks
        self.count = len(blocks)
        self.starts = np.concatenate([blocks[:, column.START], [len(outline.text)]])
        self.owner, self.holder = blocks[:, column.OWNER], blocks[:, column.HOLDER]
        self.measures = np.zeros((IN_BODY + 1, self.count))
        self.size, self.linked, self.ending, _, self.prose, self.kind, self.word_counts = self.measures[:SENTENCES]
        # The nearest elements that hold more than the block, innermost first: one row each.
        self.boxes = np.empty((_BOXES, self.count), np.int64)
        self.groups = np.empty((TEXT + 1, self.count), np.int64)
        characters = np.frombuffer(outline.text.encode("utf-32-le"), np.uint32)
        _measure(elements, blocks, characters, self.starts, _ENDINGS, self.measures, self.boxes, self.groups)
        self.prose_share = within(elements, self.prose) / self.prose.sum()  # one entry an element
        self.parts = _nearest_parts(elements, blocks, self.prose_share)

        words = scan(outline.text)
        titles, description = scan(" ".join(metadata.titles)), scan(metadata.description)
        body = scan(metadata.body[:_LONGEST_STATED_BODY])
        self.word_starts = words.starts.searchsorted(self.starts)
        self.word_buckets = words.masked & (WORD_BUCKETS - 1)  # one entry a word
        self._summary = np.concatenate([titles.masked, description.masked])
        stated = (titles.hashes, description.hashes, body.hashes, titles.stems, description.stems)
        shown = (words.hashes, words.stems, words.starts, words.breaks, characters, self.word_starts)
        _measure_words(*shown, _marks_of(*stated), self.measures, self.groups)
        self.measures[IN_TITLE:][[not len(hashes) for hashes in stated[:3]]] = -1
        self.in_title = self.measures[IN_TITLE]
        is_title = self.in_title * np.minimum(self.word_counts, 6) / 6 + (self.kind == HEADLINE) * 0.7
        self.title = int((is_title - self.linked / 4).argmax())  # the block that is likeliest the headline
        _number(self.groups)
        self.look = self.groups[LOOK]

    @property
    def summary_buckets(self) -> Integers:
        """The words of the page's title and description."""
        return distinct(self._summary & (WORD_BUCKETS - 1))

    def text(self, block: int) -> str:
        return self.outline.text[self.starts[block] : self.starts[block + 1] - 1]

    def has_part(self, part: str) -> NDArray[np.bool_]:
        """Whether the block is in an element of that part, other than a wrapper."""
        return self.parts[:, PART_COLUMNS[part]] < WRAPPER


@compiled()
def within(elements: Integers, values: Floats) -> Floats:
    """For each element, the sum over its blocks."""
    running, sums = running_sums(values), np.zeros(len(elements))
    for element in range(len(elements)):
        sums[element] = running[elements[element, column.END]] - running[elements[element, column.FIRST]]
    return sums


@compiled()
def running_sums(values: Floats) -> Floats:
    """The sum before each value, and last the whole sum."""
    running = np.zeros(len(values) + 1)
    for place in range(len(values)):
        running[place + 1] = running[place] + values[place]
    return running


@compiled()
def _measure(
    elements: Integers,
    blocks: Integers,
    characters: Characters,
    starts: Integers,
    endings: NDArray[np.uint8],
    measures: Floats,
    boxes: Integers,
    groups: Integers,
) -> None:
    for block in range(len(blocks)):
        size, owner, holder = blocks[block, column.SIZE], blocks[block, column.OWNER], blocks[block, column.HOLDER]
        linked, last = blocks[block, column.LINKED] / size, starts[block + 1] - 2
        ending = np.int64(endings[min(characters[last], len(endings) - 1)])
        if ending == STOP and characters[last - 1] == ord("."):
            ending = np.int64(ELLIPSIS)
        prose = size * (1 - linked) * min(size / PROSE_SIZE, 1) ** 2 + 0.01
        measures[SIZE, block], measures[LINKED, block], measures[ENDING, block] = size, linked, ending
        measures[OPENING, block] = min(characters[starts[block]], 0x100)
        measures[PROSE, block] = prose if ending <= QUESTION else prose / 2
        measures[KIND, block] = elements[holder, column.KIND]
        holds_more = elements[owner, column.END] - elements[owner, column.FIRST] > 1
        boxes[0, block] = owner if holds_more else elements[owner, column.BOX]
        for level in range(1, len(boxes)):
            boxes[level, block] = elements[boxes[level - 1, block], column.BOX]
        groups[OWN_LOOK, block] = elements[holder, column.LOOK]
        groups[LOOK, block] = groups[OWN_LOOK, block] * 31 + elements[elements[holder, column.PARENT], column.LOOK]


@compiled()
def _nearest_parts(elements: Integers, blocks: Integers, prose_share: Floats) -> NDArray[np.float32]:
    """For each block and part of a page, the share of prose in the nearest element of that part; 2 if there is none."""
    shares = np.empty((len(blocks), PARTS), np.float32)
    # By element, the nearest that is of any part, itself included.
    named = np.zeros(len(elements), np.int64)
    for element in range(1, len(elements)):
        named[element] = element if elements[element, column.PARTS] else named[elements[element, column.PARENT]]
    for block in range(len(blocks)):
        for part in range(PARTS):
            shares[block, part] = 2
        element, seen = named[blocks[block, column.OWNER]], 0
        while element:
            new = elements[element, column.PARTS] & ~seen
            for part in range(PARTS if new else 0):
                shares[block, part] = prose_share[element] if new >> part & 1 else shares[block, part]
            element, seen = named[elements[element, column.PARENT]], seen | new
    return shares


@compiled()
def _pair(hashes: Integers, word: int) -> int:
    """The bucket of a word and the one before it."""
    return (hashes[word] * 3 + (hashes[word - 1] if word else 0)) & (WORD_BUCKETS - 1)


@compiled()
def _marks_of(
    title: Integers, description: Integers, body: Integers, title_stems: Integers, description_stems: Integers
) -> NDArray[np.uint8]:
    """By bucket, a bit for the word pairs of each of three texts, and a fourth for the stems of the first two."""
    marks = np.zeros(WORD_BUCKETS, np.uint8)
    for bit, hashes in enumerate((title, description, body)):
        for word in range(len(hashes)):
            marks[_pair(hashes, word)] |= 1 << bit
    for stems in (title_stems, description_stems):
        for stem in stems:
            marks[stem & (WORD_BUCKETS - 1)] |= 8
    return marks


@compiled()
def _measure_words(
    hashes: Integers,
    stems: Integers,
    places: NDArray[np.int32],
    breaks: NDArray[np.int8],
    characters: Characters,
    starts: Integers,
    marks: NDArray[np.uint8],
    measures: Floats,
    groups: Integers,
) -> None:
    stem_uses, pair_uses = np.zeros(WORD_BUCKETS, np.uint8), np.zeros(WORD_BUCKETS, np.uint8)
    for block in range(len(starts) - 1):
        for word in range(starts[block], starts[block + 1]):
            stem, pair = stems[word] & (WORD_BUCKETS - 1), _pair(hashes, word)
            stem_uses[stem] = min(stem_uses[stem] + (measures[SIZE, block] >= PROSE_SIZE), 3)
            pair_uses[pair] = min(pair_uses[pair] + 1, 2)
    for block in range(len(starts) - 1):
        sentences = on_topic = on_title = repeated = in_title = in_description = in_body = fingerprint = 0
        for word in range(starts[block], starts[block + 1]):
            stem, pair = stems[word] & (WORD_BUCKETS - 1), _pair(hashes, word)
            # Short words are in every title, and in every text.
            is_long = word + 1 == len(places) or places[word + 1] - places[word] > 4
            sentences += breaks[word] > 0
            on_topic += stem_uses[stem] > 1 + (measures[SIZE, block] >= PROSE_SIZE)
            on_title += (marks[stem] >= 8) & (is_long | (characters[places[word]] >= _UNSPACED))
            repeated += pair_uses[pair] > 1
            in_title += marks[pair] & 1 > 0
            in_description += marks[pair] & 2 > 0
            in_body += marks[pair] & 4 > 0
            fingerprint = (fingerprint * 31 + stem) & 0xFFFFFFFFFFFF
        count = starts[block + 1] - starts[block]
        measures[WORDS, block], measures[SENTENCES, block], groups[TEXT, block] = count, sentences, fingerprint
        for row, found in enumerate((on_topic, on_title, repeated), ON_TOPIC):
            measures[row, block] = found / max(count, 1)
        # A block's first word is paired with the block before.
        for row, found in enumerate((in_title, in_description, in_body), IN_TITLE):
            measures[row, block] = min(found / max(count - 1, 1), 1)


@compiled()
def _number(groups: Integers) -> None:
    """In each row, put for each value the place where it first stands."""
    count = groups.shape[1]
    for row in range(len(groups)):
        values, places = np.zeros(2 * count + 1, np.int64), np.zeros(2 * count + 1, np.int64)
        for block in range(count):
            value = groups[row, block]
            slot = mix(value) % len(values)
            while places[slot] and values[slot] != value:
                slot = (slot + 1) % len(values)
            values[slot], places[slot] = value, places[slot] or block + 1
            groups[row, block] = places[slot] - 1
