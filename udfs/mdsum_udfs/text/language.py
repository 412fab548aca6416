"""What a language chooses: its stems and its stop words."""

from collections.abc import Sequence
from functools import cache

import Stemmer
import stopwordsiso

from mdsum_udfs.core.languages import SNOWBALL_NAMES, language_code
from mdsum_udfs.text import word_set
from mdsum_udfs.text.words import words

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
_STEMS_KEPT = 500_000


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
        if self.code not in SNOWBALL_NAMES:
            return tokens
        # A stemmer is cheap to make, and must not be shared between threads.
        stems = Stemmer.Stemmer(SNOWBALL_NAMES[self.code], 0).stemWords(tokens)
        return [stem or token for stem, token in zip(stems, tokens, strict=True)]


@cache
def _language(code: str) -> Language:
    return Language(code)


def get_language(name: str) -> Language:
    """A language with no stemmer or stop words of its own still has its words."""
    return _language(language_code(name))
