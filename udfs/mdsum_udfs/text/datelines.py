"""Find where a sentence really starts: after its bullet or its dateline, which is a place, a date or an agency.

A label or a speaker has the same shape, and trimming one would change what the sentence says. So a prefix goes only
if something shows that it is a dateline.
"""

import re

from mdsum_udfs.text import word_set
from mdsum_udfs.text.labels import is_known_label
from mdsum_udfs.text.lexicon import is_city, is_common_word, is_region
from mdsum_udfs.text.words import words

_BULLET = re.compile(
    r"""[•·▪■●►▶*>—–_-]+\s*(?=[^\W\d]|["“])|\d\d?[.)] (?=[A-Z"“])"""
    r"""|(?:CLOSE|ADVERTISEMENT|Advertisement)\s+(?=[A-Z][a-z ]|["“])"""
)
# A hyphen or en dash with no space beside it joins a compound, as in "US–China talks".
_DASH = r"\s*(?:[—―]|--)+\s*|\s+[-–_•·]\s*|[-–]\s+|(?<=\))[-–]|(?<=[A-Z]{4})[-–](?=(?:A|An|The) )"
_TIME = re.compile(rf"\d\d?:\d\d ?[apAP]\.?[mM]\.?(?: [A-Z]{{1,2}}T)?(?::\s*|{_DASH})")
_WIRES = r"ap|afp|upi|reuters|cnn ?(?:money|business)?|bloomberg|xinhua|cbs ?\w*"


def _dateline(word: str) -> re.Pattern[str]:
    return re.compile(
        rf"(?P<place>{word}(?:[ /-]+(?:(?:de|del|es|of|on|upon) )?{word}){{0,4}}?(?: \d\d?\b)?)?"
        rf"(?P<region>(?:, ?(?:{word}|\d+)(?: (?:{word}|\d+)){{0,2}}){{0,3}})"
        rf"(?:\s*\( ?(?:(?P<wire>(?i:{_WIRES}))|(?P<agency>[^()]{{2,30}}?)) ?\)(?P<after>{_DASH}|\s*:?\s*)"
        rf"|(?P<dash>{_DASH})|(?P<colon>:\s+))"
    )


_DATELINE = _dateline(r"[A-ZÀ-Þ][\w.'’]*+")
_LOWER_CASE_DATELINE = _dateline(r"[a-z][\w.'’]*+")
# Some wires print no mark after the place, and "NASA Administrator" has the same shape.
_BARE_PLACE = re.compile(
    r"""(?P<place>[A-Z]{3,}(?:[ /][A-Z]{2,}){0,3})(?:, [A-Z][\w.]+)? (?=(?P<article>(?:A|An|The) )|[A-Z][a-z.]|["“])"""
)
_SIGNS = re.compile(r"[-—–―(:•·▪■●►▶*>_]")
_OPENING_SIGNS = re.compile(r"^\d|CLOSE|A(?:dvertisement|DVERTISEMENT)")
_SHORT_REGION = re.compile(r"(?!(?i:jr|sr|esq|inc|corp|co|ltd|ph\.d|m\.d)\.)[\w.]{2,6}\.")
_MONTH = r"(?i:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?)\b"
_DATE = re.compile(rf"{_MONTH}\.? \d|\d\d? {_MONTH}")
_AGENCY_IN_FULL = re.compile(r"\b(?:Presse?|Network|News|Agency|International)\b")
_SENTENCE_START = re.compile(r"""[A-ZÀ-Þ\d"“'‘]""")
_SECOND_DASH = re.compile(r"[—–]|--")
_LANDMARKS = word_set(
    """bay beach bend city county creek falls harbor harbour heights hill hills island lake park point ridge river
    springs valley"""
)
_CALL_SIGN = 4
_LONGEST = 70
_ARTICLE_TOP = 5000


def dateline_length(sentence: str, article: str, opens_article: bool, language: str) -> tuple[int, bool]:
    """How many characters to drop from the start, and whether they name a place or agency, as an article's top does."""
    start, is_place = 0, False
    while _SIGNS.search(sentence, start, start + _LONGEST) or _OPENING_SIGNS.match(sentence, start):
        if mark := _BULLET.match(sentence, start) or _TIME.match(sentence, start):
            start = mark.end()
        elif length := _marked_dateline(sentence[start:], article, opens_article, language):
            start, is_place = start + length, True
        else:
            break
    if opens_article and not start and (bare := _BARE_PLACE.match(sentence)):
        place = bare["place"]
        is_place = not is_known_label(place) and (
            (_is_city(place) and not is_common_word(place.lower()))
            or bool(bare["article"] and _is_set_in(place, article))
        )
        start = bare.end() * is_place
    return (start, is_place) if start < len(sentence) else (0, False)


def _marked_dateline(sentence: str, article: str, opens_article: bool, language: str) -> int:
    is_lower_case = sentence.islower()
    found = (_LOWER_CASE_DATELINE if is_lower_case else _DATELINE).match(sentence)
    if found is None or any(is_known_label(found[part] or "") for part in ("place", "agency")):
        return 0
    place, rest = found["place"] or "", sentence[found.end() :]
    starts_sentence = is_lower_case or _SENTENCE_START.match(rest) is not None
    is_place = _is_city(place) or _is_region(found["region"]) or _is_set_in(place, article)
    is_place |= _DATE.match(place) is not None
    if found["wire"]:
        is_dateline = bool(found["after"].strip()) or (starts_sentence and not _AGENCY_IN_FULL.search(place))
        is_dateline &= not place or is_place or _may_be_place(place, article, language)
    elif not starts_sentence:
        is_dateline = False
    elif found["agency"] and not place:
        is_dateline = bool(found["after"].strip()) and (is_lower_case or _is_outlet(found["agency"]))
    elif found["agency"]:
        is_marked = bool(found["after"].strip()) or place.isupper()
        is_dateline = is_marked and (is_place or (place.isupper() and _may_be_place(place, article, language)))
    elif found["colon"]:
        is_dateline = opens_article and place.isupper() and is_place and not _is_speaker(place, article)
    elif place.isupper():
        is_dateline = is_place or _may_be_place(place, article, language)
    else:
        is_dateline = opens_article and is_place and not _SECOND_DASH.search(rest)
    return found.end() * is_dateline


def _is_outlet(name: str) -> bool:
    """As "(WXYZ)" or "(Kyodo News)" is, and "(Sponsored)" is not."""
    return (name.isupper() and len(name) <= _CALL_SIGN) or not all(map(is_common_word, words(name))) or "News" in name


def _is_city(place: str) -> bool:
    return all(map(is_city, place.split("/")))


def _is_region(parts: str) -> bool:
    """As in ", Maine", ", Fla." or ", Jan 5"."""
    regions = map(str.strip, parts.split(","))
    return any(is_region(region) or _SHORT_REGION.fullmatch(region) or _DATE.match(region) for region in regions)


def _is_set_in(place: str, article: str) -> bool:
    """Whether the article uses the name as that of a place."""
    if not place:
        return False
    name, top = place.title(), article[:_ARTICLE_TOP]
    uses = (f" in {name}", f" near {name}", f" off {name}", f"{name} police", f"{name} Police", f"{name} County")
    return name in top and any(use in top for use in uses)


def _may_be_place(place: str, article: str, language: str) -> bool:
    """A name that is no person's. A label is made of ordinary words, which only English can be checked for."""
    if language == "en" and not all(map(is_common_word, words(place))):
        is_name = True
    else:
        is_name = re.search(rf"[a-z,] {re.escape(place.title())}\b", article[:_ARTICLE_TOP]) is not None
        is_name |= language == "en" and place.count(" ") > 0 and words(place)[-1] in _LANDMARKS
    return is_name and not _is_speaker(place, article)


def _is_speaker(name: str, article: str) -> bool:
    """A speaker has a second turn, has a title or first name, or says something."""
    title = re.escape(name.title())
    person = rf"[a-z,] (?!North|South|East|West)[A-Z][a-z]+\.? {title}\b(?! [A-Z])|\b{title} (?:said|says|told)\b"
    top = article[:_ARTICLE_TOP]
    return top.count(f"\n{name}") > 1 or top.count(f"{name}:") > 1 or re.search(person, top) is not None
