"""Japanese words, from MeCab (through fugashi) and UniDic. They come with the optional extra `japanese`."""

import threading
import unicodedata
from functools import cache
from importlib.util import find_spec
from typing import Any

_CONTENT = frozenset({"名詞", "動詞", "形容詞", "形状詞"})  # nouns, verbs, adjectives and adjectival nouns
_MAY_BE_AUXILIARY = "非自立可能"
_FORMAL_NOUNS = frozenset({"事", "物", "為", "所", "方", "訳"})

# A tagger's tokens are valid only until its next call.
_TAGGER_LOCK = threading.Lock()


@cache
def is_installed() -> bool:
    return all(find_spec(module) for module in ("fugashi", "unidic_lite"))


def content_words(text: str) -> list[tuple[str, bool]]:
    """Each content word's dictionary form, and whether it is a noun or a word that the dictionary lacks."""
    found = []
    with _TAGGER_LOCK:
        for token in _tagger()(unicodedata.normalize("NFKC", text).replace("\0", " ")):
            feature = token.feature
            if token.is_unk:
                if token.surface.isalnum():
                    found.append((token.surface.lower(), True))
            elif feature.pos1 in _CONTENT and feature.pos2 != _MAY_BE_AUXILIARY and feature.lemma not in _FORMAL_NOUNS:
                # UniDic gives a name's lemma as its reading, which would join names that only sound alike.
                form = token.surface if feature.pos2 == "固有名詞" else feature.lemma
                found.append((form, feature.pos1 == "名詞"))
    return found


@cache
def _tagger() -> Any:
    import fugashi

    return fugashi.Tagger()
