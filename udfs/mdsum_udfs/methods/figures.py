"""Finds where two articles give different figures for one thing."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from mdsum_udfs.text import word_set
from mdsum_udfs.text.candidate import Candidate
from mdsum_udfs.text.language import get_language
from mdsum_udfs.text.words import SPELLED_NUMBERS, words

_NUMBER = rf"(?<![\w.,:/$£€-])(?:\d+(?:[.,]\d+)*|{'|'.join(SPELLED_NUMBERS)})\b(?![-:/])"
_TOLLS = {
    **dict.fromkeys(word_set("dead died killed killing kills deaths fatalities toll"), "dead"),
    **dict.fromkeys(word_set("injured injuring injures wounded wounding hurt"), "injured"),
    **dict.fromkeys(word_set("missing unaccounted"), "missing"),
}
_OF_A_TOLL = r"(?!(?:of|and|or|but|who|that|after|in|on|at|more|days?|weeks?|months?|years?|hours?|minutes?)\b)"
_TOLL = re.compile(
    rf"(?P<number>{_NUMBER})(?: {_OF_A_TOLL}[a-z]+){{0,3}}? "
    r"(?P<toll>dead|died|killed|deaths|fatalities|injured|wounded|hurt|missing|unaccounted)\b"
    r"|\b(?P<verb>kill(?:ed|ing|s)|injur(?:ed|ing|es)|wound(?:ed|ing)|toll\b[^.,;\d]{0,60}? (?:to|at|reached))"
    rf" (?:at least |more than |nearly |about )?(?P<count>{_NUMBER})(?! (?:of|more|days?|weeks?|months?|years?)\b)"
)
# The currency is found by looking back from the first digit, since `re` is quick only at finding a pattern's start.
_QUANTITY = re.compile(r"(\d(?<![\w.,:/-].)(?:(?<=(?<![\w.,:/-])([$£€]).))?\d*(?:[.,]\d+)*)[ -]?(%|[^\W\d]{3,})?")
_ANY_FIGURE = re.compile(rf"\d+(?:[.,]\d+)*|\b(?:{'|'.join(SPELLED_NUMBERS)})\b")
_LOOKS_BACK = re.compile(r"\b(?:(?:19|20)\d\d|since|ago|last (?:week|month|year)|earlier this|so far this)\b")
# An article gives its own event's toll at the top. One further down may be of another event.
_TOP_SENTENCES = 3
# Tolls further apart than this count different things.
_WIDEST_RATIO = 8
# Two sentences give a figure for one thing when they share this much of their other words, by Dice's coefficient.
_SAME_SUBJECT = 0.55
# A rounded figure agrees with one this near.
_ROUNDING = 0.1
_MOST_COMPARED = 40


class Figure(NamedTuple):
    measure: str
    value: float
    sentence: Candidate


def disagreements(by_document: list[list[Candidate]], language: str) -> Iterator[tuple[Figure, Figure]]:
    """Pairs of figures, from two documents, that cannot both be right."""
    tolls: defaultdict[str, list[Figure]] = defaultdict(list)
    quantities: defaultdict[str, list[Figure]] = defaultdict(list)
    stop_words = get_language(language).stop_words
    for candidates in by_document:
        fit = [candidate for candidate in candidates if not candidate.flaw]
        top = [figure for each in fit[:_TOP_SENTENCES] for figure in tolls_in(each)] if language == "en" else []
        for figure in {figure.measure: figure for figure in reversed(top)}.values():
            tolls[figure.measure].append(figure)
        for figure in (figure for each in fit for figure in _quantities_in(each, stop_words)):
            quantities[figure.measure].append(figure)
    for first, second in _differing(tolls):
        if max(first.value, second.value) <= _WIDEST_RATIO * min(first.value, second.value):
            yield first, second
    for first, second in _differing(quantities):
        if _are_of_one_thing(first, second, stop_words):
            yield first, second


def tolls_in(sentence: Candidate) -> Iterator[Figure]:
    if not _TOLLS.keys().isdisjoint(sentence.tokens) and not _LOOKS_BACK.search(text := sentence.text.lower()):
        for found in _TOLL.finditer(text):
            word = found["toll"] or words(found["verb"])[0]
            yield Figure(_TOLLS[word], _value(found["number"] or found["count"]), sentence)


def mentions(candidates: list[Candidate], value: float) -> bool:
    return any(_value(number) == value for each in candidates for number in _ANY_FIGURE.findall(each.text.lower()))


def _quantities_in(sentence: Candidate, stop_words: frozenset[str]) -> Iterator[Figure]:
    for found in _QUANTITY.finditer(sentence.text):
        number, currency, unit = found.groups("")
        unit = "" if unit in stop_words or not (unit.islower() or unit == "%") else unit.replace("percent", "%")
        if currency or unit:
            yield Figure(currency + unit, _value(number), sentence)


def _differing(by_measure: dict[str, list[Figure]]) -> Iterator[tuple[Figure, Figure]]:
    for figures in by_measure.values():
        # The last of very many too, since documents come by date and the latest figure is the one to tell.
        sample = (
            figures
            if len(figures) <= _MOST_COMPARED
            else figures[: _MOST_COMPARED // 2] + figures[-_MOST_COMPARED // 2 :]
        )
        for first, second in combinations(sample, 2):
            if first.sentence.document != second.sentence.document and not _agree(first.value, second.value):
                yield first, second


def _agree(first: float, second: float) -> bool:
    is_rounded = any(value >= 100 and value % 10 == 0 for value in (first, second)) or (first % 1 == 0) != (
        second % 1 == 0
    )
    return first == second or (is_rounded and abs(first - second) <= _ROUNDING * max(first, second))


def _are_of_one_thing(first: Figure, second: Figure, stop_words: frozenset[str]) -> bool:
    ours, theirs = (
        {token for token in each.sentence.tokens if not token.isdigit()} - stop_words for each in (first, second)
    )
    return 2 * len(ours & theirs) >= _SAME_SUBJECT * (len(ours) + len(theirs))


def _value(number: str) -> float:
    """A comma before three digits parts thousands. Of further marks, as in a version number, the first counts."""
    if number in SPELLED_NUMBERS:
        return SPELLED_NUMBERS[number]
    if number.isdecimal():
        return float(number)
    return float(".".join(re.split("[.,]", re.sub(r",(?=\d{3}\b)", "", number))[:2]))
