"""Language codes, from any usual name."""

import re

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
_ALIASES = {name: code for code, name in SNOWBALL_NAMES.items()} | {
    "chinese": "zh", "hebrew": "he", "japanese": "ja", "korean": "ko", "thai": "th",
    "ukrainian": "uk", "iw": "he", "nb": "no", "nn": "no", "ara": "ar", "deu": "de",
    "ell": "el", "eng": "en", "fra": "fr", "heb": "he", "hin": "hi", "ita": "it", "jpn": "ja",
    "kor": "ko", "nld": "nl", "por": "pt", "rus": "ru", "spa": "es", "zho": "zh",
}  # fmt: skip

_TWO_LETTER_CODES = frozenset(
    """aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv dz ee el en
    eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie ig ii ik io is it iu ja
    jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nd
    ne ng nl no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss
    st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu""".split()  # noqa: SIM905
)


def language_code(name: str) -> str:
    """Turn "EN", "pt-BR" or "French" into an ISO 639 code."""
    code = re.split("[-_]", name.strip().lower())[0]
    code = _ALIASES.get(code, code)
    if code not in _TWO_LETTER_CODES and not re.fullmatch("[a-z]{3}", code):
        raise UsageError(f"unknown language {name!r}: give an ISO 639 code, such as en or fr")
    return code
