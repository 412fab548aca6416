"""Recognize, by its shape, text that is not one whole sentence."""

import re

from mdsum_udfs.text import word_set
from mdsum_udfs.text.verbs import PLAIN_VERBS

FEWEST_WORDS = 4
MOST_WORDS = 90

_END_MARK = re.compile(r"""[.!?。！？।॥؟۔።။;](?: ?["'”’“»«)\]」』）])*$""")
_CUT_SHORT = re.compile(r"(?:\. ?\. ?\.|…)\W*$|\. \.$|following\.$")
_DROP_CAPITAL = re.compile(r"(?:T h(?:e|is|ere)|W hen|F or|I [nt]) ")
_SMALL_WORD = re.compile(r" [a-z]{4}| (?:is|was|are|has|had|did|won|met|led)\b")
_CAPITALIZED_WORD = re.compile(r" [A-Z]")

_VERBLESS_WORDS = 12
_MAY_BE_VERB = re.compile(r" [a-z]+(?:ed|s)\b|['’]s\b")
_STARTS_WITH_PARTICIPLE = re.compile(r"[A-Z][a-z]{3,}ed (?:with|by|in|on|at|for|to|from) [^,;:—]*$")
_CAPITAL_IN_MID_SENTENCE = re.compile(r"(?<=[a-z\d]) ([A-Z][a-z]*) (?=[a-z])")
_OPENERS = word_set("The An In On It He She They When After While If There This But")


def is_finished(text: str) -> bool:
    return text.endswith(".") or _END_MARK.search(text, len(text) - 10) is not None


def misshapen(text: str, length: int, cased: bool) -> str | None:
    """Name what keeps the text from being one whole sentence: headline, fragment or run-on."""
    if not is_finished(text):
        return "fragment" if text.endswith((":", "…", ",")) else "headline"
    if length < FEWEST_WORDS or _CUT_SHORT.search(text, len(text) - 10):
        return "fragment"
    if length > MOST_WORDS:
        return "run-on"
    if text.count("(") != text.count(")") or text.count("[") != text.count("]"):
        return "fragment"
    if (text[0] in "([" and text[-1] in ")]") or text[0] in ",.;:)…":
        return "fragment"
    if cased and _DROP_CAPITAL.match(text):
        return "fragment"
    if cased and text[0].islower() and text.split(maxsplit=1)[0].islower():
        return "fragment"
    return "headline" if cased and _is_title_case(text) else None


def _is_title_case(text: str) -> bool:
    return not _SMALL_WORD.search(text) and 2 * len(_CAPITALIZED_WORD.findall(text)) > text.count(" ") + 1


def lacks_verb(text: str, tokens: list[str]) -> bool:
    """For English with capitals: "The cabin of a plane." and "Charged with theft." are no sentences."""
    if not PLAIN_VERBS.isdisjoint(tokens):
        return False
    if tokens[0] in ("the", "a", "an"):
        return len(tokens) <= _VERBLESS_WORDS and not _MAY_BE_VERB.search(text)
    return _STARTS_WITH_PARTICIPLE.match(text) is not None


def is_glued(text: str, nearby: str) -> bool:
    """For English with capitals: whether a headline with no end mark has run into the article's first sentence."""
    for found in _CAPITAL_IN_MID_SENTENCE.finditer(text):
        word = found[1]
        restarts_sentence = len(word) > 1 and text.startswith(f"{word} ") and f" {word.lower()} " in nearby
        if word in _OPENERS or restarts_sentence:
            return True
    return False
