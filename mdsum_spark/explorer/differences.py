"""Where a removed article and the copy that stayed differ."""

import difflib
import re

from mdsum_spark.explorer.matching import Span

# A figure with its separators, a word of a spaced script, or any other character.
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d\u3040-\u9fff]+|\S")
# The comparison is quadratic at worst. A longer text is compared by lines.
_MOST_TOKENS = 6000
_QUOTES = str.maketrans("‘’“”", "''\"\"")
_LINE = re.compile(r"\S[^\n]*")


def differences(first: str, second: str) -> tuple[list[Span], list[Span]]:
    """The passages of each that the other lacks. Curly and straight quotation marks count as the same."""
    tokens = [list(_TOKEN.finditer(text)) for text in (first, second)]
    if max(map(len, tokens)) > _MOST_TOKENS:
        tokens = [list(_LINE.finditer(text)) for text in (first, second)]
    ours, theirs = tokens
    first_words, second_words = ([token[0].translate(_QUOTES) for token in each] for each in tokens)
    matcher = difflib.SequenceMatcher(None, first_words, second_words)
    changes = [change for tag, *change in matcher.get_opcodes() if tag != "equal"]
    return (
        [(ours[start].start(), ours[end - 1].end()) for start, end, _, _ in changes if end > start],
        [(theirs[start].start(), theirs[end - 1].end()) for _, _, start, end in changes if end > start],
    )
