"""Find paragraphs, telling the line breaks that end one from those of hard-wrapped text."""

import re
from collections.abc import Iterator
from itertools import pairwise

from mdsum_udfs.text.endings import SCRIPT_MARKS, is_small

_LINE = re.compile(r"\S(?:[^\n\r\x85\u2028\u2029]*\S)?")
_BLANK_LINE = re.compile(r"\n[^\n]*\n|\r[^\r]*\r|\u2029")
_FIRST_WORD = re.compile(r"\S{1,40}")
_FINISHED = re.compile(rf"[.!?…:{SCRIPT_MARKS}][\"'“”’«»)\]」』）]*$")

_WRAP_WIDTHS = range(30, 131)
_FULL_LINE = 0.8
_LINES_SAMPLED = 60


def iter_paragraphs(text: str, cased: bool) -> Iterator[tuple[int, int]]:
    """Yield each paragraph's start and end, with no white space at either edge."""
    lines = [line.span() for line in _LINE.finditer(text)]
    if not lines:
        return
    width = _wrap_width(text, lines[:_LINES_SAMPLED])
    start = lines[0][0]
    for line, following in pairwise(lines):
        if not _runs_on(text, line, following[0], width, cased):
            yield start, line[1]
            start = following[0]
    yield start, lines[-1][1]


def _is_finished(text: str, line: tuple[int, int]) -> bool:
    start, end = line
    return _FINISHED.search(text, max(start, end - 4), end) is not None


def _wrap_width(text: str, lines: list[tuple[int, int]]) -> int | None:
    """The column at which the text was wrapped: its full lines mostly stop in mid-sentence."""
    lengths = sorted(end - start for start, end in lines)
    width = lengths[len(lengths) * 9 // 10]
    if width not in _WRAP_WIDTHS:
        return None
    full = [line for line in lines[:-1] if line[1] - line[0] >= _FULL_LINE * width]
    unfinished = sum(not _is_finished(text, line) for line in full)
    return width if unfinished >= max(2, len(full) / 2) else None


def _runs_on(text: str, line: tuple[int, int], following: int, width: int | None, cased: bool) -> bool:
    """Whether the line's paragraph goes on at the offset `following`."""
    start, end = line
    finished = _is_finished(text, line)
    if finished and width is None:
        return False
    word = _FIRST_WORD.match(text, following)
    next_word = word.group() if word else ""
    blank_line = _BLANK_LINE.search(text, end, following) is not None
    if not finished and is_small(next_word[0]) and next_word.islower():
        is_address = "/" in next_word or "@" in next_word
        if not is_address and (cased or not blank_line):
            return True
    if width is None or (blank_line and finished):
        return False
    no_room = end - start + 1 + len(next_word) >= _FULL_LINE * width
    return no_room and end - start <= width / _FULL_LINE
