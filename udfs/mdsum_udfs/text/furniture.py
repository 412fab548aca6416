"""The one judge of page furniture: captions, credits, prompts, notices and addresses, which are no part of the news."""

import re
import tomllib
from collections import defaultdict
from functools import cache
from importlib.resources import files
from typing import Any

from mdsum_udfs.text import word_set
from mdsum_udfs.text.lexicon import is_common_word
from mdsum_udfs.text.quotations import quotations
from mdsum_udfs.text.shape import is_finished
from mdsum_udfs.text.verbs import is_command, narrates
from mdsum_udfs.text.words import words

LISTED_FURNITURE = word_set("caption credit prompt notice address")
# The sentence model's verdict keeps a sentence out of a summary, but is not sure enough to take it from the corpus.
FURNITURE = LISTED_FURNITURE | {"furniture"}

# A text speaks of its page when this share of its words are page words.
PAGE_SHARE = 0.2

_CAPITALIZED = re.compile(r"\b[A-Z][a-z]+")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_SHORTHANDS = {
    "<month>": _MONTH,
    "<command>": r"(?:^\W*|\bplease,? |[,:—–-] |\b(?:or|and|you can|be sure to) )",
}

_ADDRESS_SIGNS = re.compile(r"[/@|©<{}]")
_ADDRESS = re.compile(r"https?:|www\.|\.(?:com|org|net|gov|ly|co|uk)/|\w@\w+\.\w|[|©{}]|</?[a-z]+[ />]|\( ?@\w+ ?\)")
_CREDIT_LINE = re.compile(r"\(?[A-Z][\w.'’ -]{2,40}/ ?[A-Z][\w.'’ /&-]{1,50}\)?(?<!\.)$")
_NAME = r"[A-Z][\w'’-]++(?: [A-Z]\.)? [A-Z][\w'’-]++"
_BYLINE = re.compile(
    rf"(?:By By|By|BY|Written by|Posted by) (?!\w+day|(?i:{_MONTH}) \d){_NAME}(?:\.?$|,? [A-Z|/-]| and [A-Z])"
    rf"|({_NAME}(?: [A-Z]\w+)?) \1"
    rf"|{_NAME}, (?:[A-Z]\w+ ){{3,4}}(?:is|was|has|will) "
    r"|[A-Z]+\.COM "
)
_RUNNING_TIME = re.compile(r"\(\d\d?:\d\d\) [A-Z]")
# The links of a name's pop-up card, run into the sentence.
_HOVER_CARD = re.compile(r"[a-z'’] MORE\b")

_SCENE_VERBS = word_set(
    """speak speaks attend attends arrive arrives gestures wave waves listen listens walk walks stand stands sit sits
    hold holds smiles perform performs talks addresses look looks leave leaves react reacts gather gathers patrol
    patrols carry carries load loads watch watches greet greets wait waits marches celebrate celebrates testifies
    appears delivers embrace embraces hug hugs shakes inspect inspects displays pray prays meets visits
    wears poses points answers makes takes gives sings plays rides lays places signs shows examines"""
)
_OCCASION = re.compile(
    r" (?:during|outside) |(?: on| in|,) (?:early |late )?(?:\w+day|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
)
_NARRATIVE = re.compile(
    r'\b(?:says?|was|were|has|have|had|is|are|will|would|could|can|may|to|who|that|[a-z]+ed)\b|["“]'
)


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((files("mdsum_udfs") / "data" / "furniture.toml").read_text(encoding="utf-8"))


@cache
def page_words() -> frozenset[str]:
    """The words in which an English page speaks of itself."""
    return word_set(_table()["page_words"])


@cache
def _reader_words(language: str) -> frozenset[str]:
    return word_set(_table()["reader_words"].get(language, ""))


@cache
def _clues_by_word() -> dict[str, list[tuple[str, re.Pattern[str], bool]]]:
    by_word = defaultdict(list)
    for kind in _table():
        for clue in _table()[kind] if kind in FURNITURE else ():
            written = "|".join(clue["patterns"])
            pattern = re.compile(re.sub(r"<\w+>", lambda name: _SHORTHANDS[name.group()], written))
            for word in clue["words"].split():
                by_word[word].append((kind, pattern, clue.get("weak", False)))
    return dict(by_word)


def is_news(text: str, language: str) -> bool:
    """Whether a sentence, taken alone, reports on the world, and does not speak of its page or to a visitor."""
    tokens = words(text)
    if len(tokens) < 2 or not is_finished(text) or furniture(text, tokens):
        return False
    quoted, unpaired = quotations(text)
    if quoted or unpaired:
        return True
    if not _reader_words(language).isdisjoint(tokens) or is_command(text):
        return False
    is_about_page = sum(map(page_words().__contains__, tokens)) >= PAGE_SHARE * len(tokens)
    return not is_about_page or (language == "en" and (narrates(text) or names_something(text)))


def names_something(text: str) -> bool:
    """Whether an English sentence has a name in it that is not of a page's parts."""
    names = [(found.start(), found.group().lower()) for found in _CAPITALIZED.finditer(text)]
    return any(
        name not in page_words() and ((start > 0 and not text.istitle()) or not is_common_word(name))
        for start, name in names
    )


def furniture(text: str, tokens: list[str]) -> str | None:
    """Name the kind of furniture that a sentence is. `tokens` are its words in lower case."""
    lowered = text.lower()
    clues = _clues_by_word()
    for token in sorted(clues.keys() & tokens, key=tokens.index):
        for kind, pattern, is_weak in clues[token]:
            found = pattern.search(lowered)
            if (
                found
                and not (is_weak and narrates(text))
                and not any(found.end() - 1 in quotation for quotation in quotations(text)[0])
            ):
                return kind
    if _ADDRESS_SIGNS.search(text) or "www." in lowered:
        if _CREDIT_LINE.match(text):
            return "caption"
        if _ADDRESS.search(lowered):
            return "address"
    if ":" in text and _RUNNING_TIME.search(text):
        return "caption"
    if " MORE" in text and _HOVER_CARD.search(text):
        return "prompt"
    return "credit" if _BYLINE.match(text) else None


def describes_scene(text: str, tokens: list[str]) -> bool:
    """Whether a paragraph of one sentence tells of a dated event in the present tense, as only captions do."""
    if "said" in tokens or "says" in tokens or _SCENE_VERBS.isdisjoint(tokens):
        return False
    verb = text.find(f" {next(token for token in tokens if token in _SCENE_VERBS)} ")
    is_scene = verb > 0 and not _NARRATIVE.search(text, 0, verb) and _OCCASION.search(text, verb) is not None
    return is_scene and not narrates(text)
