"""Which language a text is in."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from mdsum_udfs.text import word_set
from mdsum_udfs.text.language import get_language, words

_SCRIPTS = {
    "ARABIC": "ar", "ARMENIAN": "hy", "BENGALI": "bn", "CJK": "zh", "CYRILLIC": "ru",
    "DEVANAGARI": "hi", "GREEK": "el", "GUJARATI": "gu", "HANGUL": "ko", "HEBREW": "he",
    "HIRAGANA": "ja", "KATAKANA": "ja", "TAMIL": "ta",
    "KHMER": "km", "LAO": "lo", "MYANMAR": "my", "THAI": "th",
}  # fmt: skip
_LATIN_LANGUAGES = sorted(word_set("en fr es de pt it nl sv da no fi pl cs ro hu tr id vi"))
_PLAINLY_ENGLISH = word_set("the and of that with said")


def guess_language(texts: Sequence[str]) -> str:
    """Guess from the script, and in Latin script from the stop words. English when in doubt."""
    sample = " ".join(text[:600] for text in texts[:10])
    tokens = words(sample)
    if sum(token in _PLAINLY_ENGLISH for token in tokens) > len(tokens) / 20:
        return "en"
    scripts = Counter(unicodedata.name(token[0], "?").split()[0] for token in tokens)
    del scripts["DIGIT"]
    script = max(scripts, key=scripts.__getitem__, default="LATIN")
    if script == "CJK" and scripts["HIRAGANA"]:
        return "ja"
    if script in _SCRIPTS:
        return _SCRIPTS[script]
    votes = {code: len(get_language(code).stop_words.intersection(tokens)) for code in _LATIN_LANGUAGES}
    best = max(votes, key=votes.__getitem__)
    return best if votes[best] >= 2 * votes["en"] + 3 else "en"
