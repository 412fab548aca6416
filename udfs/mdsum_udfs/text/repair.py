"""Repair HTML entities and mojibake, and keep the way back to the original's offsets."""

import html
import re
from bisect import bisect_right
from functools import lru_cache

from mdsum_udfs.text.words import INVISIBLE

# A UTF-8 lead byte and a continuation byte, as Latin-1 or Windows-1252 shows them.
_MOJIBAKE = "[\xc2-\xf4][\x80-\xbfŒœŠšŸŽžƒˆ˜–—‘’‚“”„†‡•…‰‹›€™]"
_ENTITY = r"&(?:amp;)?(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});"
_HINT = re.compile("[&\xc2-\xf4\x00-\x08\x0e-\x1b\x7f\xad\u200b\ufeff]")
_DAMAGE = re.compile(f"{_ENTITY}|{INVISIBLE}|{_MOJIBAKE}")
# ftfy judges mojibake by its neighbours, so it gets the whole word.
_PIECE = re.compile(f"(?<![^ \t\r\n])[^ \t\r\n]{{0,200}}?{_MOJIBAKE}[^ \t\r\n]*|{_ENTITY}|{INVISIBLE}")


class RepairedText:
    def __init__(self, original: str) -> None:
        self.text = original
        # The stretches that changed: where each starts here, where it ends here, and its ends in the original.
        self._starts: list[int] = []
        self._changes: list[tuple[int, int, int]] = []
        hint = _HINT.search(original)
        if hint and _DAMAGE.search(original, hint.start()):
            self._repair(original)

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """The smallest slice of the original that holds text[start:end]."""
        if not self._changes:
            return start, end
        return self._source_of(start)[0], self._source_of(end - 1)[1]

    def _source_of(self, offset: int) -> tuple[int, int]:
        change = bisect_right(self._starts, offset) - 1
        if change < 0:
            return offset, offset + 1
        end, original_start, original_end = self._changes[change]
        if offset < end:
            return original_start, original_end
        return original_end + offset - end, original_end + offset - end + 1

    def _repair(self, original: str) -> None:
        parts = []
        copied = length = 0
        for piece in _PIECE.finditer(original):
            repaired = _repaired(piece.group())
            if repaired == piece.group():
                continue
            parts += [original[copied : piece.start()], repaired]
            length += piece.start() - copied
            self._starts.append(length)
            length += len(repaired)
            self._changes.append((length, *piece.span()))
            copied = piece.end()
        self.text = "".join([*parts, original[copied:]])


@lru_cache(maxsize=4096)
def _repaired(piece: str) -> str:
    if not piece.isascii():
        import ftfy  # Slow to import, and most text never needs it.

        piece = ftfy.fix_encoding(piece)
    piece = re.sub(_ENTITY, lambda entity: html.unescape(html.unescape(entity.group())), piece)
    return re.sub(INVISIBLE, "", piece)
