"""A mark that may end a sentence, and the words around it."""

import re
from typing import NamedTuple

# The marks of Chinese, Indic scripts, Arabic, Urdu, Ethiopic, Burmese, Armenian, Khmer, Tibetan, Mongolian and
# Ol Chiki. They mean nothing else, so they need no judging.
SCRIPT_MARKS = "。｡！？।॥؟۔።፧။։។៕།᠃᱾"
_NEXT_WORD = re.compile(r"""\s*+[-"'“”‘„«»(\[¿¡—– ]{0,4}(\w*)(\.?)""")
_LAST_WORD = re.compile(r"[^\s(\[\"“„‘«—–/-]*$")
_LONGEST_LAST_WORD = 12
_BRACKET_CLOSES = re.compile(r"[^()（）《》\n]*[)）》]")
_BRACKET_IS_OPEN = re.compile(r"[(（《][^()（）《》]*$")
_LONGEST_ASIDE = 60
_DOMAINS = ("Com", "Org", "Net")
_IN_ADDRESS = re.compile(r"(?:@|://|=)\S*$")
_PLAIN_END = re.compile(r"[\w%)]")
_PLAIN_START = re.compile(r"[\"“‘]?(?:[^\W\d]{2,}|[AI])(?:['’]\w+)?,? ")


def is_small(word: str) -> bool:
    """Whether a word lacks a capital that it could have. Georgian letters count as small, but have no title case."""
    return word.islower() and word != word.title()


class Ending(NamedTuple):
    """The mark stands at text[at], in a sentence from `start`. Any closing quotation marks run up to `cut`."""

    text: str
    start: int
    at: int
    mark: str
    cut: int
    cased: bool

    @property
    def is_enclosed(self) -> bool:
        """Whether a closing quotation mark or bracket follows the mark."""
        return self.cut > self.at + len(self.mark)

    def last_word(self) -> str:
        found = _LAST_WORD.search(self.text, max(self.start, self.at - _LONGEST_LAST_WORD), self.at)
        return found.group() if found else ""

    def next_word(self) -> tuple[str, bool]:
        """The word after the cut, and whether it has a full stop of its own."""
        found = _NEXT_WORD.match(self.text, self.cut)
        return (found[1], bool(found[2])) if found else ("", False)

    def before(self, length: int) -> str:
        return self.text[max(self.start, self.at - length) : self.at]

    def after(self, length: int) -> str:
        return self.text[self.cut : self.cut + length]

    def is_in_brackets(self) -> bool:
        """Whether a short aside or a title goes on past the cut."""
        closes = _BRACKET_CLOSES.match(self.after(_LONGEST_ASIDE))
        return bool(closes and not self.is_enclosed and _BRACKET_IS_OPEN.search(self.before(_LONGEST_ASIDE)))

    def numbers_a_list(self, last: str) -> bool:
        return last.isdigit() and len(last) <= 2 and self.at - len(last) - self.start <= 1

    def lost_its_space(self) -> bool:
        """Whether a capitalized word is glued to the mark, as in "2021.The", and neither is part of an address."""
        word, is_dotted = self.next_word()
        if not word.istitle() or is_dotted or word in _DOMAINS:
            return False
        if self.text[self.cut - 1] == "”":
            return True
        if _IN_ADDRESS.search(self.before(_LONGEST_ASIDE)):
            return False
        # After small letters, as nearly always, the next word may end in any way.
        tail = self.before(4).replace(" ", "")
        if tail.isalpha() and tail.islower():
            return True
        return bool(_PLAIN_END.match(self.before(1)) and _PLAIN_START.match(self.after(_LONGEST_ASIDE)))
