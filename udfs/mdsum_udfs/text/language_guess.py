"""Which language a text is in, by Compact Language Detector 2 (CLD2)."""

import re
from collections.abc import Sequence

import pycld2
import regex

from mdsum_udfs.core.languages import named_language
from mdsum_udfs.text.language import get_language

# The sample is a few stretches from all over, so that a notice at the top does not speak for the whole.
_TEXTS_SAMPLED = 10
_STRETCHES = 3
_STRETCH = 300
# CLD2 refuses control characters, surrogates and Unicode's noncharacters.
_PLANE_ENDS = "".join(chr(plane << 16 | last) for plane in range(17) for last in (0xFFFE, 0xFFFF))
_REFUSED = re.compile(f"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef{_PLANE_ENDS}]")
_ADDRESS = re.compile(r"(?<!\S)\S*(?:@|://|www\.)\S*")
_OTHER_SCRIPT = regex.compile(r"(?V1)[\p{L}--\p{Latin}]")
_LATIN_WORD = regex.compile(r"\p{Latin}[\p{Latin}\p{M}]*")
# A phrase has two words that are not names. A list of names has one in five at most: "van", "de", "vs".
_FEWEST_SMALL_WORDS = 2
_SMALL_WORD_SHARE = 0.2
# In fewer words CLD2 may take English for Scots or Khasi, and Spanish for Galician, so more evidence is asked.
_ENOUGH_WORDS = 12


def guess_language(texts: Sequence[str]) -> str:
    """The language to process the texts in. In doubt, English, or the likeliest language of another script."""
    return _identify(texts, best_effort=True) or "en"


def identify_language(texts: Sequence[str]) -> str | None:
    """The ISO 639 code of the main language of the texts, or None if they are too short or are only names."""
    return _identify(texts, best_effort=False)


def _identify(texts: Sequence[str], best_effort: bool) -> str | None:
    sample = _sample(texts).replace("\n", " ")
    if not sample.isprintable():
        sample = _REFUSED.sub(" ", sample)
    code = _detect(sample)
    if code == "en":
        return code
    sample = _ADDRESS.sub(" ", sample)
    latin = _LATIN_WORD.findall(sample)
    if len(_OTHER_SCRIPT.findall(sample)) > len(latin):
        # Brand names must not outvote the script that the text is written in.
        in_script = _LATIN_WORD.sub(" ", sample)
        if code is None or len(in_script.encode()) > len(sample.encode()) / 2:
            return _detect(in_script, best_effort or len(in_script.split()) >= _ENOUGH_WORDS)
    return _latin_language(sample, latin)


def _sample(texts: Sequence[str]) -> str:
    chosen = texts[:: 1 + (len(texts) - 1) // _TEXTS_SAMPLED] if texts else texts
    count = -(-_STRETCHES // max(1, len(chosen)))
    stretches = []
    for text in chosen:
        if len(text) <= count * _STRETCH:
            stretches.append(text)
        else:
            starts = ((len(text) - _STRETCH) * (2 * part + 1) // (2 * count) for part in range(count))
            stretches += [text[start : start + _STRETCH] for start in starts]
    return " ".join(stretches)


def _detect(sample: str, best_effort: bool = False) -> str | None:
    is_reliable, _, found = pycld2.detect(sample, isPlainText=True, bestEffort=best_effort)
    code = found[0][1]
    if code == "un" or not (is_reliable or best_effort):
        return None
    return "en" if code == "en" else named_language(code)


def _latin_language(sample: str, latin: list[str]) -> str | None:
    """Names travel between languages, so the words in small letters must bear the guess out."""
    is_cased = not (sample.isupper() or sample.islower())
    small = [word.lower() for word in latin if word.islower() or not is_cased]
    if len(small) < max(_FEWEST_SMALL_WORDS, _SMALL_WORD_SHARE * len(latin)):
        return None
    is_short = len(small) < _ENOUGH_WORDS
    code = _detect(sample, best_effort=not is_short)
    if code is None or _detect(" ".join(small), best_effort=True) != code:
        return None if is_short else _detect(" ".join(small))
    stop_words = get_language(code).stop_words
    has_stop_word = any(len(word) > 1 for word in stop_words.intersection(small))
    if not is_cased and stop_words:
        return code if has_stop_word else None
    has_accent = not all(map(str.isascii, small))
    return code if not is_short or has_stop_word or has_accent else None
