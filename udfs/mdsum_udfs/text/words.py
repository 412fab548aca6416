"""What a word is. `words` gives them as strings, and `scan` reads the same ones as hashes, in compiled code."""

import re
import unicodedata

import regex

from mdsum_udfs.text import word_set

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
# A word is a run of spaced letters, or one letter of a script written without spaces, with its marks.
SPACED_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--{_UNSPACED}]"
UNSPACED_LETTER = rf"[{_UNSPACED}&&[\p{{L}}\p{{N}}]]"
MARK = r"\p{M}"
INVISIBLE = "[\x00-\x08\x0e-\x1b\x7f\xad\u200b\ufeff]"

_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
SPELLED_NUMBERS = {word: number for number, word in enumerate(f"{_UNITS} eighteen nineteen twenty".split(), 1)}
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = word_set("january february march april may june july august september october november december")

_WORD = regex.compile(f"(?V1){UNSPACED_LETTER}{MARK}*|{SPACED_LETTER}+")
_UNSPACED_CHARACTER = regex.compile(_UNSPACED)
_BEYOND_ASCII_WORDS = re.compile(r"[^\x00-\x7f\xa0\u2010-\u2027]")
_ASCII_WORD_BYTES = bytes(
    ord(chr(code).lower() if code < 128 and _WORD.match(chr(code)) else " ") for code in range(256)
)


def words(text: str) -> list[str]:
    """The lower-cased words of a text in any script, without punctuation."""
    if text.isascii() or not _BEYOND_ASCII_WORDS.search(text):
        return text.encode("ascii", "replace").translate(_ASCII_WORD_BYTES).decode().split()
    found: list[str] = _WORD.findall(unicodedata.normalize("NFKC", text).lower())
    return found


def count_words(text: str) -> int:
    """Words as `--words` counts them: between spaces, or two characters of an unspaced script."""
    return len(text.split()) + count_unspaced_words(text)


def count_unspaced_words(text: str) -> int:
    if text.isascii() or not _BEYOND_ASCII_WORDS.search(text):
        return 0
    return len(_UNSPACED_CHARACTER.findall(text)) // 2
