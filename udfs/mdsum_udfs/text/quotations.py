"""Pair quotation marks, including single ones and the straight, spaced ones of flattened text."""

import re

# An apostrophe, or Hebrew's mark of an acronym, stands between two letters.
_MARK = re.compile(r"""["“”„«»「」『』'‘’](?:(?<![^\W\d].)|(?![^\W\d])|(?<=[「」『』“”]))""")
_ELISION = re.compile(r"\d|(?:em|n|til|till|tis|cause|s)\b")
_CLOSERS = {
    "“": '”"', "„": '“”"', "«": "»", "»": "«", "「": "」", "『": "』", '"': '"”', "”": "”", "'": "'’", "‘": "’'",
}  # fmt: skip
_SINGLE = "'‘’"
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


def straightened(text: str) -> str:
    return text.translate(_STRAIGHT)


def quotations(text: str, start: int = 0, end: int | None = None) -> tuple[list[range], int]:
    """Return the outermost quotations in text[start:end], from mark to mark, and how many marks have no partner."""
    end = len(text) if end is None else end
    found: list[range] = []
    unpaired = 0
    opened: int | None = None
    for match in _MARK.finditer(text, start, end):
        at, mark = match.start(), match.group()
        before = text[at - 1] if at > start else " "
        after = text[at + 1] if at + 1 < end else " "
        starts_word = before.isspace() and after.isalnum()
        if mark in _SINGLE and _ELISION.match(text, at + 1):
            continue
        if opened is None:
            if at + 1 < end and _can_open(mark, before, after):
                opened = at
            elif before in ".,!?" or (mark not in _SINGLE and not before.isdigit()):
                unpaired += 1
        elif mark == text[opened] and starts_word:
            unpaired += 1
            opened = at
        elif mark in _CLOSERS[text[opened]]:
            found.append(range(opened, at))
            opened = None
    return found, unpaired + (opened is not None)


def _can_open(mark: str, before: str, after: str) -> bool:
    if mark not in "\"”»'‘":
        return mark in _CLOSERS
    if before.isspace():
        return mark == '"' or after.isalnum()
    return before in "([:—–-/" and not after.isspace()
