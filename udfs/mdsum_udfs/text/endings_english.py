"""Whether a mark ends an English sentence, in text that may be lower-cased or have lost its spaces."""

import re

from mdsum_udfs.text import abbreviations
from mdsum_udfs.text.endings import Ending

_INITIALS = re.compile(r"(?:[^\W\d]\.)*[^\W\d]")
_SPEAKER = re.compile(r"\s+(?:[A-Z][\w.-]* ){1,3}(?:said|says|asked|asks|wrote|shouted)\b")
# A subject of one word: no name goes on after it, as one does in "Food and Drug" or "Department of".
_SUBJECT = re.compile(r"\s+[A-Z][a-z]+,? (?!(?:and|of|for|on|in|to|at)\b)[a-z]")
_IN_THE = re.compile(
    r"\b(?:in|into|to|from|across|throughout|outside|inside|within|around|with|and|of) the \S+$|, \S+$"
)
_TIME_GOES_ON = re.compile(r"(?:\s+[A-Z][\w.]*){1,3} time\b|\s+[-—–(\[]")
_TIME_LEADS = re.compile(r"(?:\b(?:the|an?|that at|but at)|['’]s) [\d:.]+ ?[ap]\.m$")
_OPENS_WITH_TIME = re.compile(r"\W*(?:At|By|From|Until|About|Around|After|Before|Just|Shortly|Between)(?: \S+){1,4}")
_NEARBY = 40


def ends_sentence(ending: Ending) -> bool:
    word, is_dotted = ending.next_word()
    if not ending.text[ending.cut].isspace():
        return ending.lost_its_space() and (ending.mark != "." or _stop_is_final(ending, word))
    if ending.cased and word.islower():
        return False
    if ending.mark != ".":
        if not ending.cased:
            return not ending.is_enclosed and ending.mark in ("?", "!")
        return not (ending.is_enclosed and _SPEAKER.match(ending.text, ending.cut))
    return _stop_is_final(ending, word, is_dotted)


def _stop_is_final(ending: Ending, following: str, is_dotted: bool = False) -> bool:
    """Decide for a full stop between two words."""
    if ending.is_enclosed:
        return True
    last = ending.last_word()
    lowered = last.lower()
    if lowered in abbreviations.TITLES or ending.numbers_a_list(last):
        return False
    if lowered in abbreviations.BEFORE_NUMBERS and following.isdigit() and not is_dotted:
        return False
    if not (
        lowered in abbreviations.AMBIGUOUS
        or (lowered in abbreviations.AMBIGUOUS_CAPITALIZED and last.istitle())
        or _INITIALS.fullmatch(last)
    ):
        return True
    if is_dotted:
        return False
    if not ending.cased or (following.isupper() and len(following) > 1):
        return following.lower() in abbreviations.LOWER_CASE_STARTERS
    if lowered in abbreviations.TIMES_OF_DAY:
        return _time_is_final(ending, following)
    return following.lower() in abbreviations.STARTERS or _name_is_final(ending, lowered, following.lower())


def _time_is_final(ending: Ending, following: str) -> bool:
    """True for "at 9 p.m. Firefighters came", but not for "9 p.m. Monday" or "the 9 p.m. Oslo ferry"."""
    if not following.istitle() or following.lower() in abbreviations.DAYS_AND_ZONES:
        return False
    if following.lower() in abbreviations.STARTERS and following != "I":
        return True
    before = ending.before(_NEARBY)
    opens_sentence = len(before) < _NEARBY and _OPENS_WITH_TIME.fullmatch(before)
    return not (opens_sentence or _TIME_LEADS.search(before) or _TIME_GOES_ON.match(ending.after(_NEARBY)))


def _name_is_final(ending: Ending, last: str, following: str) -> bool:
    """True for "in the U.S. Exports rose", but not for "in the U.S. Senate race" or "U.S. Exports Rise"."""
    if following in abbreviations.NAME_GOES_ON or following in abbreviations.DAYS_AND_ZONES:
        return False
    is_complete = last in abbreviations.COMPANIES or (
        last in abbreviations.PLACES and _IN_THE.search(ending.before(_NEARBY)) is not None
    )
    return is_complete and _SUBJECT.match(ending.after(_NEARBY)) is not None
