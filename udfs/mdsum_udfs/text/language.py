"""What a language chooses: its words, their stems, and its stop words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache

import regex
import Stemmer
import stopwordsiso

from mdsum_udfs.errors import UsageError
from mdsum_udfs.text import word_set

_SNOWBALL = {
    "ar": "arabic", "ca": "catalan", "cs": "czech", "da": "danish", "de": "german",
    "el": "greek", "en": "english", "eo": "esperanto", "es": "spanish", "et": "estonian",
    "eu": "basque", "fa": "persian", "fi": "finnish", "fr": "french", "ga": "irish",
    "hi": "hindi", "hu": "hungarian", "hy": "armenian", "id": "indonesian", "it": "italian",
    "lt": "lithuanian", "ne": "nepali", "nl": "dutch", "no": "norwegian", "pl": "polish",
    "pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian", "st": "sesotho",
    "sv": "swedish", "ta": "tamil", "tr": "turkish", "yi": "yiddish",
}  # fmt: skip
_ALIASES = {name: code for code, name in _SNOWBALL.items()} | {
    "chinese": "zh", "hebrew": "he", "japanese": "ja", "korean": "ko", "thai": "th",
    "ukrainian": "uk", "iw": "he", "nb": "no", "nn": "no", "ara": "ar", "deu": "de",
    "ell": "el", "eng": "en", "fra": "fr", "heb": "he", "hin": "hi", "ita": "it", "jpn": "ja",
    "kor": "ko", "nld": "nl", "por": "pt", "rus": "ru", "spa": "es", "zho": "zh",
}  # fmt: skip

_TWO_LETTER_CODES = word_set(
    """aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv dz ee el en
    eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie ig ii ik io is it iu ja
    jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nd
    ne ng nl no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss
    st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu"""
)

# The library's English list has 1,298 entries, among them "fire", "home" and "million".
_ENGLISH_STOP_WORDS = """a about above after again against all also am an and any are aren as at be
    because been before being below between both but by can could couldn d did didn do does doesn
    doing don down during each few for from further had hadn has hasn have haven having he her here
    hers herself him himself his how i if in into is isn it its itself just ll m may me might more
    most must my myself no nor not now of off on once only or other our ours ourselves out over own
    re s said same say says she should shouldn so some such t than that the their theirs them
    themselves then there these they this those through to too under until up ve very was wasn we
    were weren what when where which while who whom whose why will with would wouldn you your yours
    yourself yourselves"""

# Scripts written without spaces are taken a character at a time; bigrams then stand for words.
UNSPACED_LANGUAGES = word_set("zh ja th lo km my")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"(?V1)[[{_UNSPACED}]&&[\p{{L}}\p{{N}}]]\p{{M}}*|[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]+")
_UNSPACED_CHARACTER = regex.compile(f"[{_UNSPACED}]")
_BEYOND_ASCII_WORDS = re.compile(r"[^\x00-\x7f\xa0\u2010-\u2027]")
_ASCII_WORD_BYTES = bytes(
    ord(character.lower()) if character.isascii() and character.isalnum() else ord(" ")
    for character in map(chr, range(256))
)

_SCRIPTS = {
    "ARABIC": "ar", "ARMENIAN": "hy", "BENGALI": "bn", "CJK": "zh", "CYRILLIC": "ru",
    "DEVANAGARI": "hi", "GREEK": "el", "GUJARATI": "gu", "HANGUL": "ko", "HEBREW": "he",
    "HIRAGANA": "ja", "KATAKANA": "ja", "TAMIL": "ta",
    "KHMER": "km", "LAO": "lo", "MYANMAR": "my", "THAI": "th",
}  # fmt: skip
_LATIN_LANGUAGES = sorted(word_set("en fr es de pt it nl sv da no fi pl cs ro hu tr id vi"))
_PLAINLY_ENGLISH = word_set("the and of that with said")
_STEMS_KEPT = 500_000


def words(text: str) -> list[str]:
    """The lower-cased words of a text in any script, without punctuation."""
    if text.isascii() or not _BEYOND_ASCII_WORDS.search(text):
        return text.encode("ascii", "replace").translate(_ASCII_WORD_BYTES).decode().split()
    found: list[str] = _WORD.findall(unicodedata.normalize("NFKC", text).lower())
    return found


def count_words(text: str) -> int:
    """Words as `--words` counts them: between spaces, or two characters of an unspaced script."""
    spaced = len(text.split())
    if text.isascii() or not _BEYOND_ASCII_WORDS.search(text):
        return spaced
    return spaced + len(_UNSPACED_CHARACTER.findall(text)) // 2


class Language:
    """Get one from `get_language`, so that its stems are remembered between clusters."""

    def __init__(self, code: str) -> None:
        self.code = code
        listed = _ENGLISH_STOP_WORDS.split() if code == "en" else stopwordsiso.stopwords(code)
        self.stop_words: frozenset[str] = frozenset(listed)
        self._stems: dict[str, str] = {}

    def stems(self, tokens: Sequence[str]) -> list[str]:
        """One stem for each lower-cased word."""
        known = self._stems
        try:
            return list(map(known.__getitem__, tokens))
        except KeyError:
            if len(known) > _STEMS_KEPT:
                known = self._stems = {}
            new = [token for token in tokens if token not in known]
            known.update(zip(new, self._stem(new), strict=True))
            return list(map(known.__getitem__, tokens))

    def content_stems(self, text: str) -> list[str]:
        """The stems of a text's words, less its stop words."""
        return self.stems([word for word in words(text) if word not in self.stop_words])

    def _stem(self, tokens: list[str]) -> list[str]:
        if self.code not in _SNOWBALL:
            return tokens
        # A stemmer is cheap to make, and must not be shared between threads.
        stems = Stemmer.Stemmer(_SNOWBALL[self.code], 0).stemWords(tokens)
        return [stem or token for stem, token in zip(stems, tokens, strict=True)]


def language_code(name: str) -> str:
    """Turn "EN", "pt-BR" or "French" into an ISO 639 code."""
    code = re.split("[-_]", name.strip().lower())[0]
    code = _ALIASES.get(code, code)
    if code not in _TWO_LETTER_CODES and not re.fullmatch("[a-z]{3}", code):
        raise UsageError(f"unknown language {name!r}: give an ISO 639 code, such as en or fr")
    return code


@cache
def _language(code: str) -> Language:
    return Language(code)


def get_language(name: str) -> Language:
    """A language with no stemmer or stop words of its own still has its words."""
    return _language(language_code(name))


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
    votes = {code: len(_language(code).stop_words.intersection(tokens)) for code in _LATIN_LANGUAGES}
    best = max(votes, key=votes.__getitem__)
    return best if votes[best] >= 2 * votes["en"] + 3 else "en"
