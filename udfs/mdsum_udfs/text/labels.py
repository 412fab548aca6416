"""Labels, speakers and verdicts: the few words that say whose a statement is, or that it is false."""

import re

_FALSE = (
    r"(?:(?:mostly|partly|completely|totally|entirely|simply|also|all) )?"
    r"(?:false|untrue|not (?:true|so|correct|accurate|the case|real)|incorrect|wrong|misleading|baseless|unfounded"
    r"|fake(?: news)?|fabricated|bogus|debunked|unproven|unverified|pants on fire|an? (?:myth|hoax|lie|fabrication)"
    r"|faux|falsch|fals[oa])"
)
_CLAIM = (
    r"(?:(?:the|an?|viral|false|common|online) ){0,2}"
    r"(?:claim(?:s|ed)?|myths?|rumou?rs?|hoax|fiction|misconception|misinformation|disinformation|allegation|lie|satire"
    rf"|what (?:was|is being) claimed|intox|behauptung|mythos|mito|bulo|boato|{_FALSE})(?: (?:no\.? ?|#)?\d+)?"
)
_NEUTRAL = r"updated?\b.*|breaking(?: news)?|exclusive|earlier|previously|original (?:story|post)|just in"
_OTHER = r"fact[ -]?check|(?:the )?facts?|truth|true|reality|verdict|rating|opinion|analysis|correction"
_KNOWN = re.compile(f"{_CLAIM}|{_NEUTRAL}|{_OTHER}", re.IGNORECASE)
_MARK = r"(?:\s*[:：]|\s*(?:[—―]|--)|\s[-–])"
_CLAIM_LABEL = re.compile(
    rf"\W{{0,3}}+(?:{_CLAIM})(?:(?:{_MARK}|[\])!])\s*|\s*$|(?-i:(?<=[A-Z][A-Z]))\.$)", re.IGNORECASE
)
_NEUTRAL_LABEL = re.compile(_NEUTRAL, re.IGNORECASE)
_LABEL = re.compile(
    r"((?:[A-ZÀ-Þ][\w.'’-]*+,? ){0,4}[A-ZÀ-Þ][\w.'’-]*+(?: ?\([^)]{1,30}\))?)(?::|(?<=[A-Z][A-Z]) ?[—–] )\s*"
)
# For text in lower case: `re` skips an alternative by its first letter only where case counts.
_VERDICT = re.compile(
    rf"\W{{0,3}}(?:(?:(?:the|our|ap['’]s) )?(?:verdict|rating|ruling|assessment|facts?|fact[ -]?check|reality|truth)"
    rf"{_MARK}\s*)?"
    r"(?:(?:but|however|except|in fact|no),? )?"
    rf"(?:{_FALSE}\W*(?:$|[.!:])"
    r"|(?:none of (?:that|this|it) is true|(?:that|this|it) (?:never happened|did not happen|didn['’]t happen))"
    r"|(?:that|this|it|(?:that|this|these|those|the) (?:claim|story|rumou?r|post|report|statement)s?)"
    r"(?:, [^,]{1,60},)?"
    rf"(?:(?: is| was| are| were|['’]s| has been| turned out to be) {_FALSE}"
    r"|(?: is| was| are)n['’]t true)(?! (?:that|to|for)\b))"
)
_ATTRIBUTED = re.compile(r"\b(?:said|says|told|wrote|claim\w*|alleg\w+|according|accus\w+|rumou?r\w*|false\w*)\b")


def is_known_label(name: str) -> bool:
    return _KNOWN.fullmatch(name.strip()) is not None


def claim_label_length(sentence: str) -> int:
    """Of the "MYTH:" or "False —" that marks a statement as untrue. It may be the whole line."""
    found = _CLAIM_LABEL.match(sentence)
    return found.end() if found else 0


def label_of(sentence: str) -> tuple[str, int]:
    """The speaker or label that the sentence opens with, and where its own words start."""
    found = (":" in sentence or "—" in sentence or "–" in sentence) and _LABEL.match(sentence)
    return (found[1], found.end()) if found else ("", 0)


def is_update(label: str) -> bool:
    """Whether the label says only when the text was written."""
    return _NEUTRAL_LABEL.fullmatch(label) is not None


def rebuts(sentence: str, before: str) -> bool:
    """Whether the sentence calls the one before it false, and that one would pass for the article's own statement."""
    is_verdict = _VERDICT.match(sentence.lower()) and sentence[0] not in "\"“'‘"
    return bool(is_verdict) and not _ATTRIBUTED.search(before)
