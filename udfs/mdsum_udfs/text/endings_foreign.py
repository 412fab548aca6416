"""Whether a mark ends a sentence outside English, by the libraries sentencex and yasbd.

Each knows abbreviations that the other lacks, and a wrong cut spoils two sentences, so either may refuse a full stop.
They see only the words around the mark, which keeps time linear and leaves quotations to the splitter.
"""

import re

import sentencex
import yasbd

from mdsum_udfs.text import abbreviations, word_set
from mdsum_udfs.text.endings import Ending, is_small
from mdsum_udfs.text.language import get_language

_CONTEXT = 40
# The libraries would pair these marks wrongly in so short a stretch, and half a character cannot be passed to Rust.
_HIDDEN = re.compile(r"""["“”„«»‹›‘()\[\]\n\r\ud800-\udfff]""")
# yasbd is the slower by far, so it is not asked about words longer than abbreviations are.
_LONGEST_ABBREVIATION = 6
# yasbd has no Norwegian, which abbreviates as Danish does. In Hindi it takes a word's last syllable for an initial.
_YASBD_LANGUAGE = {"no": "da", "hi": None}

# These write an ordinal as "3.", which the libraries take always, or never, for the end of a sentence.
_DOTTED_ORDINALS = word_set("de da no fi et cs sk sl hr bs sr hu pl tr lv is lb fo")
_ORDINAL = re.compile(r"\d{1,3}|[IVX]{2,5}")
# The German stop list has nouns, whose capital says nothing: "am 3. Tag", "5 Mio. Menschen".
_NOUNS = word_set("jahr jahre jahren tag tage tagen mal teil mann menschen uhr")

# Abbreviations by their shape: "m.in", "EE.UU", "tzv", and "Lindenstr", since no list holds every street.
_DOTTED = re.compile(r"(?:[^\W\d]{1,3}\.)+[^\W\d]{1,2}")
_CLIPPED = re.compile(r"(?i:[b-df-hj-np-tv-xz])[b-df-hj-np-tv-xz]{1,2}")
_STREET = "str"
# A word this short before a number is taken for one too: "ok. 3", "Abs. 2".
_LONGEST_BEFORE_NUMBER = 3
# An abbreviation after a number is a unit, which often stands last: "2020 r.", "5 млн руб.".
_UNIT = re.compile(r"\d(?: \w+\.?)? [^\W\d]+$")
_NAME_GOES_ON = re.compile(r"\s+\w+ (\w)")
# Words before a name that both libraries miss, or that the stop list gives as ordinary words.
_BEFORE_NAMES = {
    "de": "ehem stellv", "hi": "डा डॉ प्रो श्री वी", "hr": "ul", "hu": "ifj özv", "id": "kab kec", "it": "sig",
    "nl": "bijv mevr", "pl": "im ul prof hab woj red asp nadkom podinsp", "ro": "dna", "ru": "им пос",
    "sv": "resp", "tr": "öğr", "uk": "бул смт",
}  # fmt: skip


class ForeignEndings:
    def __init__(self, language: str) -> None:
        self._language = language
        self._before_names = word_set(_BEFORE_NAMES.get(language, ""))
        self._stop_words = get_language(language).stop_words - _NOUNS
        rules = _YASBD_LANGUAGE.get(language, language)
        self._yasbd = yasbd.BoundaryDetector(rules) if rules in yasbd.get_supported_langs() else None

    def ends_sentence(self, ending: Ending) -> bool:
        word, is_dotted = ending.next_word()
        if ending.is_in_brackets():
            return False
        if not ending.text[ending.cut].isspace() and not ending.lost_its_space():
            return ending.mark[-1] in "?!" and word[:1].isalpha() and not _has_case(word[0])
        if is_small(word) and (ending.cased or "…" in ending.mark or ".." in ending.mark):
            return False
        if ending.mark != "." or ending.is_enclosed or _HIDDEN.match(ending.before(1)):
            return True
        is_starter = word.istitle() and not is_dotted and word.lower() in self._stop_words
        if is_starter and self._language != "de":  # There any noun has a capital.
            is_starter = not _name_goes_on(ending)
        return self._stop_is_final(ending, word, is_starter)

    def _stop_is_final(self, ending: Ending, following: str, is_starter: bool) -> bool:
        """A starter is a capitalized stop word, such as "Die", which is seldom part of a name."""
        last = ending.last_word()
        if self._is_title(last) or ending.numbers_a_list(last):
            return False
        if _ORDINAL.fullmatch(last) and self._language in _DOTTED_ORDINALS:
            return is_starter
        if following.isdigit() and last.isalpha() and len(last) <= _LONGEST_BEFORE_NUMBER and not last.isupper():
            return False
        if following.istitle() and self._is_ordinary(last, is_starter):
            return True
        if last.islower() and _UNIT.search(ending.before(_CONTEXT)):
            return is_starter or self._refusals(ending, last) == 0
        if _DOTTED.fullmatch(last) and _has_case(last[0]):
            return is_starter and not last.islower()
        if _is_initial(ending, last) or _CLIPPED.fullmatch(last) or last.lower().endswith(_STREET):
            return is_starter
        refusals = self._refusals(ending, last)
        return refusals == 0 or (refusals == 1 and is_starter)

    def _is_title(self, word: str) -> bool:
        """English titles count in every language, since they travel with their names."""
        if word.lower() in self._before_names and not word.isupper():
            return True
        is_clipped = _CLIPPED.fullmatch(word) is not None and word.lower() != _STREET
        return word.istitle() and (is_clipped or word.lower() in abbreviations.TITLES)

    def _is_ordinary(self, word: str, before_starter: bool) -> bool:
        """The libraries fall back on English lists, in which Swedish "det", "hon" and "maj" are abbreviations."""
        if len(word) < 2 or not (word.isascii() and word.isalpha() and word.islower()) or _CLIPPED.fullmatch(word):
            return False
        is_english = word in abbreviations.TITLES or word in abbreviations.AMBIGUOUS
        return word in self._stop_words or (before_starter and is_english)

    def _refusals(self, ending: Ending, last: str) -> int:
        """How many of the libraries would not cut at the full stop."""
        before = _HIDDEN.sub(" ", ending.before(_CONTEXT)) + "."
        after = _HIDDEN.sub(" ", ending.after(_CONTEXT)).lstrip()
        after = after[:1].upper() + after[1:]
        ends = (len(before), len(before) + 1)
        # In German and a few others, sentencex lets no sentence start with a number.
        worded = after if after[:1].isalpha() else "Word"
        found = sentencex.get_sentence_boundaries(self._language, f"{before} {worded}")
        refusals = int(not any(sentence["end_index"] in ends for sentence in found))
        if self._yasbd is not None and len(last) <= _LONGEST_ABBREVIATION:
            refusals += not any(end in ends for end in self._yasbd.detect(f"{before} {after}"))
        return refusals


def _has_case(letter: str) -> bool:
    return letter.upper() != letter.lower()


def _is_initial(ending: Ending, last: str) -> bool:
    """A lone letter that is not small, and not the end of a Hebrew acronym, which has a quotation mark before it."""
    return len(last) == 1 and last.isalpha() and not last.islower() and not ending.before(2).startswith('"')


def _name_goes_on(ending: Ending) -> bool:
    """Whether the next word may be the particle of a name: "M. Le Pen", "Av. El Dorado"."""
    found = _NAME_GOES_ON.match(ending.after(_CONTEXT))
    return found is not None and found[1].isupper()
