"""Language codes, from any usual name."""

import re
from functools import lru_cache

from mdsum_udfs.core.errors import UsageError

SNOWBALL_NAMES = {
    "ar": "arabic", "ca": "catalan", "cs": "czech", "da": "danish", "de": "german",
    "el": "greek", "en": "english", "eo": "esperanto", "es": "spanish", "et": "estonian",
    "eu": "basque", "fa": "persian", "fi": "finnish", "fr": "french", "ga": "irish",
    "hi": "hindi", "hu": "hungarian", "hy": "armenian", "id": "indonesian", "it": "italian",
    "lt": "lithuanian", "ne": "nepali", "nl": "dutch", "no": "norwegian", "pl": "polish",
    "pt": "portuguese", "ro": "romanian", "ru": "russian", "sr": "serbian", "st": "sesotho",
    "sv": "swedish", "ta": "tamil", "tr": "turkish", "yi": "yiddish",
}  # fmt: skip

# What feeds write and ISO 639 does not list: everyday names, Webz's "chineset", withdrawn codes, countries, and the
# native names of press databases. Both written forms of Norwegian share one stemmer and one stop list.
_ALIASES = {name: code for code, name in SNOWBALL_NAMES.items()} | {
    "bangla": "bn", "cantonese": "zh", "chineset": "zh", "farsi": "fa", "mandarin": "zh", "slovene": "sl",
    "in": "id", "iw": "he", "ji": "yi", "jw": "jv", "mo": "ro", "sh": "sr", "bh": "bho", "fil": "tl",
    "cn": "zh", "cz": "cs", "dk": "da", "gr": "el", "jp": "ja", "ua": "uk", "vn": "vi", "nb": "no", "nn": "no",
    "deutsch": "de", "français": "fr", "francais": "fr", "español": "es", "espanol": "es", "italiano": "it",
    "português": "pt", "portugues": "pt", "nederlands": "nl", "dansk": "da", "norsk": "no", "svenska": "sv",
    "polski": "pl", "türkçe": "tr", "русский": "ru", "中文": "zh", "日本語": "ja",
}  # fmt: skip
# ISO's codes for undetermined, several, uncoded and no language, and how pandas and R write an empty cell.
_NO_LANGUAGE = ("und", "mul", "mis", "zxx", "nan", "na")
# A code, alone or first in a tag, locale or list: "pt-BR", "en_US.UTF-8", "de, en".
_CODE = re.compile(r"([a-z]{2,3})(?:$|[-_.,;])")
_WORD_OF_NAME = re.compile(r"[^\W\d_]{4,}")
_NAMES_REMEMBERED = 1024


def language_code(name: str) -> str:
    """Turn "EN", "pt-BR", "ger" or "French" into an ISO 639 code: of two letters where the language has one."""
    code = _look_up(name.strip().lower())
    if code is None:
        raise UsageError(f"unknown language {name!r}: give an ISO 639 code, such as en or fr")
    return code


def named_language(label: str | None) -> str | None:
    """The code for a label found in data, or None if it names no language: "", "und", "unknown"."""
    name = (label or "").strip().lower()
    return None if not name or name in _NO_LANGUAGE else _look_up(name)


@lru_cache(_NAMES_REMEMBERED)
def _look_up(name: str) -> str | None:
    if tag := _CODE.match(name):
        code = tag[1]
        # Any three letters pass, since ISO 639-3 gains codes each year and leaves some to private use.
        return _listed(code) or (code if len(code) == 3 else None)
    # In "Brazilian Portuguese" or "Chinese (Traditional)", one word names a major language.
    by_word = map(_listed, _WORD_OF_NAME.findall(name))
    return _listed(name) or next((code for code in by_word if code and len(code) == 2), None)


def _listed(name: str) -> str | None:
    """The code for exactly this code or name. A variety, such as Mandarin, goes by its language's."""
    if name in SNOWBALL_NAMES or name in _ALIASES:
        return _ALIASES.get(name, name)
    # Its tables take 50 ms to load, which the usual codes need not cost.
    from iso639 import Lang
    from iso639.exceptions import DeprecatedLanguageValue, InvalidLanguageValue

    try:
        language = Lang(name if len(name) <= 3 else name.title())
    except (DeprecatedLanguageValue, InvalidLanguageValue):
        return None
    wider = language.macro()
    code = language.pt1 or (wider and wider.pt1) or language.pt3 or language.pt5
    return _ALIASES.get(code, code)
