"""Tell whether a sentence can be understood only after the one before it."""

import re

from mdsum_udfs.text import word_set
from mdsum_udfs.text.lexicon import is_common_word
from mdsum_udfs.text.words import MONTHS, WEEKDAYS

_OPENERS = {
    "en": """he she they his her their him them its this that these those such both neither another others
        but and or nor so yet however also still instead then thus therefore hence moreover furthermore
        nevertheless nonetheless otherwise likewise similarly additionally besides plus indeed consequently
        afterward afterwards which accordingly regardless eventually anyway""",
    "fr": "ils elle elles mais cependant toutefois pourtant cela ceci celui celle ceux néanmoins donc",
    "de": "er aber doch dennoch jedoch außerdem deshalb daher dies dieser zudem",
    "es": "él ella ellos ellas pero además esto eso asimismo",
    "pt": "ele ela eles elas mas porém contudo isso isto",
    "it": "lui lei ma però tuttavia inoltre ciò",
    "nl": "hij zij maar echter bovendien daarom",
    "el": "αλλά όμως ωστόσο αυτός αυτή αυτό αυτοί επίσης",
    "ru": "он она они но однако это также",
    "he": "הוא היא הם הן אבל אך אולם",
    "ar": "لكن ولكن وأضاف وأضافت",
    "hi": "लेकिन उन्होंने उसने वह वे परन्तु",
}
_OPENERS_BY_LANGUAGE = {language: word_set(words) for language, words in _OPENERS.items()}

# These are matched against the words outside quotations, in lower case and joined by spaces.
_STANDS_ALONE = re.compile(
    r"this (?:week|weekend|month|year|morning|afternoon|evening|spring|summer|fall|autumn|winter|\w+day)\b"
    r"|so far|those who|(?:both|neither) (?:\w+ ){1,3}n?(?:and|or)\b"
    r"|it (?:s|is|was|remains|seems|appears|took|takes|turns|has been|may|might|could|would|will)\b"
    r"(?: \w+){0,4}? (?:that|to|whether|if|how|why|what|when|who|since|out|unclear|clear|known)\b"
)
_LEANING_PHRASE = re.compile(
    r"it\b|(?:more|most) (?:accurately|importantly)|at least when|just as"
    r"|not (?:just|only that|yet|so|really|quite|exactly)|there i?s also"
    r"|in (?:addition(?! to)|fact|other words|response(?! to)|turn|contrast(?! to)|that|this case|it)\b"
    r"|as a result(?! of)|for (?:example|instance|starters|that|this|his part|her part)"
    r"|on the other hand|even so|whether (?:that|this|they)|other\b(?! than)"
    r"|(?:\w++ ){1,3}(?:minutes?|hours?|days?|weeks?|months?|years?) (?:later|earlier)|moments later"
    r"|(?:after|before|since|until|by|despite|because of|at|from) (?:that|then|this)\b"
    r"|at the (?:same )?time(?! of)"
    r"|the (?:latter|former (?:is|was)|other|rest|same)\b"
    r"|(?:all|some|many|most|none|one|each|two) of (?:them|these|those|this|that)"
    r"|(?:all|some|many|most|several|few) (?:\w+ed|were|are|have|had)\b"
)
_POINTS_BACK = re.compile(
    r"(?:\w++ ){1,5}(?:these|those|such an?)\b(?! (?:who|as|of|that|in|with|days))"
    r"|(?:soon|now|later|there|first|today|(?:\w++ ){1,3}(?:later|earlier|ago)|(?:on|in|by|last) \w+) they\b"
    r"|\w+ed (?:by|with|in|from) (?:\w+ ){1,4}it\b"
)
_SPEECH = word_set("said says told wrote writes added adds asked explained explains noted notes recalled")
_PRONOUNS = word_set("he she his her him")
_REPORTS = re.compile(
    r"(?:he|she|they|it) (?:\w+ )?(?:said|says|added|adds|wrote|writes|told|tells|continued|explained|noted)"
)
# Words that can stand before a pronoun without being the person that it means.
_NOBODY = word_set(
    """a an the in on at by for of to from with as if when while after before since during although though once now
    last next this that year years month months week weeks day days night time later earlier ago today yesterday
    police authorities officials investigators prosecutors said say says asked about interview statement eventually
    finally recently first one two three point what according because"""
).union(WEEKDAYS, MONTHS)
_PERSONS = word_set(
    """man woman boy girl mother father mom dad son daughter wife husband brother sister teen teenager child baby
    student teacher officer suspect victim driver pilot judge doctor president spokesman spokeswoman official
    person lawyer attorney actor actress singer resident worker owner friend old star chief leader senator
    governor mayor patient passenger soldier gunman witness neighbor source employee player coach"""
)
_WORD = re.compile(r"[^\W_]+")
# As in "In his speech on Monday, President Okafor said".
_NAMED_AFTER = re.compile(
    r"(?:In|After|Before|Since|During|Throughout|Given|When|While|As|On|At|For|With|Despite|Now that"
    r"|\w+ \w+ (?:after|into|from)) "
    r"[^“\"]{0,160}?, (?:former )?[A-Z][\w.]+ [A-Z]"
)
_SAYS = "said|says|state[ds]|add(?:ed|s)|reads?|note[ds]|wrote|told|warned|claim(?:ed|s)|argued|concluded|continued"
# It opens with plain letters and then looks back, since `re` finds those many times faster than a choice of words.
_CITED = re.compile(
    rf"he (?:(?<=\b[Tt]he )(?:[a-z]++ )?([a-z]++) (?:also )?(?:{_SAYS})\b"
    r"|(?:(?<=\b[Aa]ccording to the )|(?<= said the ))([a-z]++)[,.])"
)
# As in "While at the ministry, he": what stands before the pronoun has no subject.
_FRONTED = re.compile(r"(?:[A-Z][a-z]+ed (?:by|as|in|for|with)|While (?:at|in|on)|At|In|On|During) [^,]+,[”\"]? s?he ")
# Who "he" is, the reporter has told before the quotation.
_QUOTED_PRONOUN = re.compile(r"\W+(?:He|She|They|His|Her|Their|These|Those)\b")
_NAME = re.compile(r"(?:\b(in|at|the|The|In|At|on|near) )?((?:[A-Z][a-z]+ )*)([A-Z][a-z]+)")


def leans(text: str, tokens: list[str], quoted: list[range], language: str, nearby: str | None) -> bool:
    """True for "He said...", "But that..." and a quotation with no speaker.

    `nearby` is the text around the sentence, or None where capitals do not mark names.
    """
    if language == "en" and (_FRONTED.match(text) or (quoted and _QUOTED_PRONOUN.match(text))):
        return True
    if quoted:
        text = _outside(text, quoted)
        tokens = _WORD.findall(text.lower())
        if quoted[0].start == 0 and len(tokens) < (3 if language == "en" else 2) and _SPEECH.isdisjoint(tokens):
            return True
    opens_with_quotation = bool(quoted) and quoted[0].start == 0
    if language != "en":
        return bool(tokens) and tokens[0] in _OPENERS_BY_LANGUAGE.get(language, ())
    opening = " ".join(tokens[:8])
    if not tokens or (_STANDS_ALONE.match(opening) and _PRONOUNS.isdisjoint(tokens)):
        return False
    if tokens[0] in _OPENERS_BY_LANGUAGE["en"] or _LEANING_PHRASE.match(opening):
        return True
    if _POINTS_BACK.match(opening) or (tokens[0] == "because" and "," not in text):
        return True
    if _REPORTS.fullmatch(" ".join(tokens[-2:])) and not opens_with_quotation:
        return True
    return not _PRONOUNS.isdisjoint(tokens) and _pronoun_has_no_owner(text, nearby)


def needs_person(tokens: list[str]) -> bool:
    return tokens[0] in _PRONOUNS or not _PRONOUNS.isdisjoint(tokens[-2:])


def mentions_person(text: str, tokens: list[str]) -> bool:
    if not (_PERSONS.isdisjoint(tokens) and _PRONOUNS.isdisjoint(tokens)):
        return True
    names = (found for found in _NAME.finditer(text) if not found[1] and found[3].lower() not in _NOBODY)
    return any(found[2] or found.start() or not is_common_word(found[3].lower()) for found in names)


def cited_source(text: str) -> str | None:
    """The noun of "the letter stated" or "according to the report", which another article may use for another one."""
    found = _CITED.search(text)
    return found[1] or found[2] if found else None


def introduces(text: str, noun: str) -> bool:
    return re.search(rf"\b(?:[Aa]n?|[Aa]nother) (?:[\w-]+ ){{0,3}}{noun}\b", text) is not None


def _outside(text: str, quoted: list[range]) -> str:
    starts = [0, *(quotation.stop + 1 for quotation in quoted)]
    ends = [*(quotation.start for quotation in quoted), len(text)]
    return " ".join(text[start:end] for start, end in zip(starts, ends, strict=True))


def _pronoun_has_no_owner(text: str, nearby: str | None) -> bool:
    """Whether "he" or "she" comes before any name or word for a person."""
    if _NAMED_AFTER.match(text):
        return False
    for position, found in enumerate(_WORD.finditer(text)):
        word = found.group()
        lowered = word.lower()
        if lowered in _PRONOUNS:
            return True
        if lowered in _PERSONS:
            return False
        if nearby is None:
            may_be_name = word.isalpha()
        else:
            # Any first word has a capital, but a name comes up again.
            may_be_name = word[0].isupper() and (position > 0 or nearby.count(word) > 1 or _is_own_subject(text, word))
        if may_be_name and lowered not in _NOBODY:
            return False
    return False


def _is_own_subject(text: str, first_word: str) -> bool:
    """As in "Okafor said he..."."""
    following = _WORD.search(text, text.find(first_word) + len(first_word))
    return following is not None and following.group() in _SPEECH
