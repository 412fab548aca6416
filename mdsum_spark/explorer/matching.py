"""What a search matches: words without their case or accents, the starts of words, and phrases, in any script."""

import bisect
import itertools
import re
import unicodedata
from typing import NamedTuple

Span = tuple[int, int]

_MOST_TERMS = 20
# A shorter start would stand for too many words to be quick, or to be meant.
_SHORTEST_START = 4
_SNIPPET_BEFORE, _SNIPPET_LENGTH = 70, 240

# Thai, Lao, Burmese, Khmer, kana, Han and Hangul. Each character is indexed as a word, and searched for in phrases.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff]"
)
# Accents, Hebrew and Arabic vowel points, and the Arabic stretching stroke. The vowels of Indic scripts stay.
_OPTIONAL = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670\u00ad]")
# Letters that Unicode does not take apart.
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
# As in SQLite's `ascii` tokenizer, which gets the folded text.
_BETWEEN_WORDS = r"\x00-/:-@\[-`{-\x7f"
_WORD = re.compile(f"[^{_BETWEEN_WORDS}]+")
_TERM = re.compile(r'["“„«「]([^"“”»」]*)["“”»」]?|(\S+)')


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        letters = _OPTIONAL.sub("", unicodedata.normalize("NFKD", chr(code)).casefold()).translate(_PLAIN)
        if unicodedata.category(chr(code))[0] == "S":
            letters = " "  # or "Acme™" would be one word
        letters = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in letters)
        if _UNSPACED.match(unicodedata.normalize("NFKC", chr(code))):
            letters = f" {' '.join(letters)} "
        return self.setdefault(code, letters)


_FOLDS = _Folds()


def folded(text: str) -> str:
    return (text if text.isascii() else _BEYOND_ASCII.sub(lambda run: run[0].translate(_FOLDS), text)).lower()


class _Term(NamedTuple):
    words: list[str]
    is_start: bool  # the last word may go on


class Search:
    """Every term must stand in one text. A term is a word, or words in quotation marks."""

    def __init__(self, text: str) -> None:
        found = ((_WORD.findall(folded(quoted or bare)), bare) for quoted, bare in _TERM.findall(text))
        terms = [_Term(words, bool(bare) and len(words[-1]) >= _SHORTEST_START) for words, bare in found if words]
        self._terms = terms[:_MOST_TERMS]
        self._patterns = [re.compile(_pattern(term)) for term in self._terms]

    def __bool__(self) -> bool:
        return bool(self._terms)

    @property
    def expression(self) -> str:
        """For FTS5. A word holds no ASCII punctuation, so it cannot end its quotation."""
        return " ".join(f'"{" ".join(term.words)}"{"*" * term.is_start}' for term in self._terms)

    def is_in(self, text: str) -> bool:
        plain = folded(text)
        return all(pattern.search(plain) for pattern in self._patterns)

    def spans(self, text: str) -> list[Span]:
        """Where the terms stand in `text`, in order."""
        plain = folded(text)
        spans = sorted(match.span() for pattern in self._patterns for match in pattern.finditer(plain))
        if not spans or text.isascii():
            return spans
        ends = list(itertools.accumulate(map(len, map(_FOLDS.__getitem__, map(ord, text)))))
        # A match takes along the accents after it, which fold to nothing.
        return [
            (bisect.bisect_right(ends, start), max(bisect.bisect_left(ends, end) + 1, bisect.bisect_right(ends, end)))
            for start, end in spans
        ]

    def snippet(self, text: str) -> tuple[str, list[Span]]:
        """The passage with the most different matches, and their places in it."""
        text = " ".join(text.split())
        spans = self.spans(text)
        starts = [start for start, _ in spans]

        def variety(first: int) -> int:
            last = bisect.bisect(starts, starts[first] + _SNIPPET_LENGTH - 2 * _SNIPPET_BEFORE)
            return len({text[start:end].lower() for start, end in spans[first:last]})

        best = starts[max(range(len(spans)), key=variety)] if spans else 0
        start = max(best - _SNIPPET_BEFORE, 0)
        start = start and (text.find(" ", start, best) + 1 or start)
        end = start + _SNIPPET_LENGTH
        if end < len(text):
            end = max(text.rfind(" ", best, end), end - _SNIPPET_BEFORE // 2)
        passage = "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
        return passage, self.spans(passage)


def _pattern(term: _Term) -> str:
    first, *rest = map(re.escape, term.words)
    # The word's start is checked after its letters, so that the engine can skip ahead to them.
    words = f"[{_BETWEEN_WORDS}]+".join([f"{first}(?<![^{_BETWEEN_WORDS}]{first})", *rest])
    return words + (f"[^{_BETWEEN_WORDS}]*" if term.is_start else f"(?![^{_BETWEEN_WORDS}])")
