"""Split text into sentences, as offsets: in paragraphs, hard-wrapped or flattened.

Paragraphs, quotations and the marks of other scripts are the same in every language. Whether a full stop ends its
sentence is judged in `endings_english` or `endings_foreign`.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

import regex

from mdsum_udfs.core.languages import named_language
from mdsum_udfs.text import endings_english
from mdsum_udfs.text.endings import SCRIPT_MARKS, Ending
from mdsum_udfs.text.paragraphs import iter_paragraphs
from mdsum_udfs.text.quotations import quotations

# A quotation stays in one piece with its speaker unless it is longer than this, in characters.
LONGEST_WHOLE_QUOTATION = 400

# Greek asks with a semicolon, and Armenian is mostly typed with a colon for its full stop.
_OWN_MARKS = {"el": ";\u037e", "hy": ":"}
# French sets a space before its closing mark, German closes with « and ‘, and a footnote goes with its sentence.
_CLOSERS = r"""(?>(?:['"”’“»)\]」』）》](?:\ (?=[”’»](?!\w)))?|[«‘‹›](?!\w)|\s(?=[”»](?!\w))|\[\d{1,3}\])*)"""
_SPACE = re.compile(r"\s*")
_CAPITAL_AFTER_STOP = re.compile(r"\.(?<=[a-z]{3}.)\s+[A-Z]")
_SMALL_AFTER_STOP = re.compile(r"\.(?<=[a-z]{3}.)\s+[a-z]")
_SAMPLE = 3000

# After a quotation: a comma, or a Japanese particle.
_GOES_ON = re.compile(r"\s*[,;،؛，、；]|[とっを]|など")
_CASELESS_WORD = regex.compile(r"\s*\p{Lo}")
_INTRODUCED = re.compile(r"""[:：，]\s*["“«„「『][^"“”«»„「」『』]*$""")
# A short clause that ends in a verb of speaking. 访问 and 顾问 are a visit and an adviser.
_CHINESE_SPEAKER = re.compile(
    r"[^。！？，：“”「」]{0,30}?"
    r"(?:[说說称稱]|(?<![访訪顾顧])[问問]|[说說写寫问問答笑喊]道|回答|补充|補充|"
    r"表示|指出|介[绍紹]|强调|強調|认为|認為|解[释釋]|回[忆憶]|坦言|告[诉訴][记記]者)[。，]"
)


class Span(NamedTuple):
    """A sentence is text[start:end]. Paragraphs count from 0."""

    start: int
    end: int
    paragraph: int


def split_sentences(text: str, language: str = "en", limit: int | None = None) -> list[Span]:
    """Return the sentences, or the first `limit`. Together they hold all but the white space."""
    return list(islice(_splitter(named_language(language) or "en").split(text), limit))


def has_capitals(text: str) -> bool:
    """Whether sentences start with a capital, so that a small letter shows that one goes on."""
    sample = text[:_SAMPLE]
    if sample.islower():
        return False
    small = len(_SMALL_AFTER_STOP.findall(sample))
    return small < 3 or small <= len(_CAPITAL_AFTER_STOP.findall(sample))


@cache
def _splitter(language: str) -> "_Splitter":
    if language == "en":
        return _Splitter("", endings_english.ends_sentence)
    # An English job does not load the libraries.
    from mdsum_udfs.text.endings_foreign import ForeignEndings

    return _Splitter(_OWN_MARKS.get(language, ""), ForeignEndings(language).ends_sentence)


class _Splitter:
    def __init__(self, own_marks: str, judge: Callable[[Ending], bool]) -> None:
        mark = f"[.!?…{SCRIPT_MARKS}{own_marks}]"
        self._end = re.compile(rf"(?P<mark>{mark}{mark}*+(?>(?:\ \.(?!\w))*)){_CLOSERS}")
        self._judge = judge

    def split(self, text: str) -> Iterator[Span]:
        cased = has_capitals(text)
        for paragraph, (start, end) in enumerate(iter_paragraphs(text, cased)):
            for cut in self._cuts(text, start, end, cased):
                yield Span(start, cut, paragraph)
                space = _SPACE.match(text, cut)
                start = space.end() if space else cut
            yield Span(start, end, paragraph)

    def _cuts(self, text: str, start: int, end: int, cased: bool) -> Iterator[int]:
        """Yield the end of each sentence of a paragraph but the last."""
        quoted: list[range] | None = None
        for found in self._end.finditer(text, start, end):
            at, cut = found.span()
            if cut == end:
                return
            if quoted is None:
                quoted = quotations(text, start, end)[0][::-1]
            while quoted and quoted[-1].stop < at:
                quoted.pop()
            is_closed = bool(quoted) and quoted[-1].stop == cut - 1
            if not is_closed and _opens_quotation(text, start, cut - 1):
                cut -= 1
            while quoted and quoted[-1].stop < cut:
                quoted.pop()
            if quoted and quoted[-1].start < at:
                if quoted[-1].stop == cut + 1 and text[cut] == " ":
                    cut += 2  # The closing mark of flattened text stands after a space.
                elif len(quoted[-1]) <= LONGEST_WHOLE_QUOTATION:
                    continue
            if cut < end and self._ends_sentence(Ending(text, start, at, found["mark"], cut, cased)):
                yield cut
                start = cut

    def _ends_sentence(self, ending: Ending) -> bool:
        if ending.is_enclosed and _goes_on_after_quotation(ending):
            return False
        if ending.mark[-1] in SCRIPT_MARKS:
            return not ending.is_in_brackets()
        return self._judge(ending)


def _opens_quotation(text: str, start: int, at: int) -> bool:
    """For a mark between a sentence and a word, which has no space to show its side."""
    if text[at] not in '“"' or not (text[at + 1].isalnum() or text[at + 1] in "《‘"):
        return False
    sentence = text[max(start, at - LONGEST_WHOLE_QUOTATION) : at]
    return "„" not in sentence if text[at] == "“" else sentence.count('"') % 2 == 0


def _goes_on_after_quotation(ending: Ending) -> bool:
    """In scripts with no small letter to show it."""
    if _GOES_ON.match(ending.text, ending.cut):
        return True
    if not _CASELESS_WORD.match(ending.text, ending.cut) or _INTRODUCED.search(ending.before(LONGEST_WHOLE_QUOTATION)):
        return False
    return ending.mark[-1] in "?!؟？！" or _CHINESE_SPEAKER.match(ending.text, ending.cut) is not None
