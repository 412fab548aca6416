"""ROUGE's own ASCII tokenizer, its length limits, and the Unicode tokenizer for text that it would erase."""

import re
import string
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import pairwise

import regex

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.languages import language_code
from mdsum_udfs.evaluation.rouge.porter import nltk_stem, perl_stem
from mdsum_udfs.evaluation.rouge.variant import Variant
from mdsum_udfs.text import abbreviations
from mdsum_udfs.text.lexicon import wordnet_table
from mdsum_udfs.text.sentences import split_sentences
from mdsum_udfs.text.words import words

ASCII, UNICODE = "ascii", "unicode"

_KEPT = string.ascii_letters + string.digits + "\n"
_WORDS_AND_NEWLINES = bytes(ord(chr(byte).lower() if chr(byte) in _KEPT else " ") for byte in range(256))
_NOT_LETTERS = bytes(byte for byte in range(256) if chr(byte) not in string.ascii_letters)
_LETTER = regex.compile(r"[\p{L}\p{M}]")
_LATIN_LETTER = regex.compile(r"[\p{Latin}\p{Inherited}]")
_END_MARKS = ".!?…。！？।॥؟۔።။"
# A word, a mark that ends a sentence, and any closing marks. A stop between two digits is part of a number.
_SENTENCE_END = re.compile(rf"\b(\w++)[^\w{_END_MARKS}]*+(?!(?<=\d)\.\d)([{_END_MARKS}])[^\w\s]*+")
_SPACES = re.compile(rb"\s+")
_ADDED_IN_WORDNET_3 = frozenset(("ashes", "cognosenti", "gps", "halfpence", "lisente", "morses", "staretsy"))


@lru_cache
def declared_language(name: str | None) -> str | None:
    """A row's language as a code. One odd name must not stop a corpus, and it is at any rate not English."""
    try:
        return language_code(name) if name and name.strip() else None
    except UsageError:
        return "und"


def choose_tokenizer(texts: Iterable[str], language: str) -> str:
    return UNICODE if language != "en" or any(map(_is_mostly_non_latin, texts)) else ASCII


def _is_mostly_non_latin(text: str) -> bool:
    if text.isascii():
        return False
    data = text.encode("ascii", "ignore")
    others = len(text) - len(data)
    # As a rule the first few words outweigh them.
    if any(others <= len(part.translate(None, _NOT_LETTERS)) for part in (data[: 2 * others + 16], data)):
        return False
    return len(_LETTER.findall(text)) > 2 * len(_LATIN_LETTER.findall(text))


def split_lines(text: str, language: str) -> str:
    """Start a line at each sentence. Nothing is dropped, so only the summary-level LCS changes."""
    lines = []
    for line in text.split("\n"):
        starts = [span.start for span in split_sentences(line, language)[1:]]
        lines += [line[start:end].strip() for start, end in pairwise([0, *starts, len(line)])]
    return "\n".join(lines)


def resplit(text: str) -> str:
    """A sentence a line, by a rule that sees neither the text's own lines, its case, nor the spaces around its marks.

    Systems differ in all three, and ROUGE ignores them everywhere else. The product's splitter relies on them.
    """
    titles = abbreviations.titles("en")

    def ending(found: re.Match[str]) -> str:
        word, mark = found.groups()
        is_abbreviation = (len(word) == 1 and word.isalpha()) or word.lower() in titles
        return found[0] if mark == "." and is_abbreviation else found[0] + "\n"

    return "\n".join(line.strip() for line in _SENTENCE_END.sub(ending, " ".join(text.split())).split("\n"))


def separate_words(text: str, tokenizer: str, variant: Variant, *, for_lcs: bool = False) -> bytes:
    """The scored part of a text, as lower-case words with nothing but spaces and newlines between them."""
    if variant.word_limit or variant.byte_limit:
        text = _shorten(text, variant, for_lcs)
    if tokenizer == UNICODE:
        return "\n".join(" ".join(words(line)) for line in text.split("\n")).encode()
    if not variant.perl and not text.isascii():
        # The only two characters beyond ASCII whose lower case is within it. This is far quicker than `lower`.
        text = text.replace("\N{LATIN CAPITAL LETTER I WITH DOT ABOVE}", "i ").replace("\N{KELVIN SIGN}", "k")
    return text.encode("ascii", "replace").translate(_WORDS_AND_NEWLINES)


def _shorten(text: str, variant: Variant, for_lcs: bool) -> str:
    """Cut as ROUGE-1.5.5's `-l` and `-b` do, where line breaks cost nothing."""
    room = variant.word_limit or variant.byte_limit or 0
    kept = []
    for line in text.encode(errors="replace").split(b"\n"):
        if variant.word_limit:
            # The script counts white space at the start of a line as a word.
            parts = _SPACES.split(line.rstrip()) if variant.perl and line.strip() else line.split()
            size, line = len(parts), b" ".join(parts[:room])
        else:
            size, line = len(line), line[:room]
        kept.append(line)
        if size >= room:
            break
        # For the LCS, the script forgets to add up the bytes, and so cuts only at a line that is too long alone.
        room -= 0 if for_lcs else size
    return b"\n".join(kept).decode(errors="ignore")


@cache
def stemmer(perl: bool, exceptions: bool) -> Callable[[str], str]:
    porter = perl_stem if perl else nltk_stem
    irregular = _irregular_forms() if exceptions else {}

    @lru_cache(maxsize=500_000)
    def stem(word: str) -> str:
        return word if len(word) <= 3 else irregular.get(word) or porter(word)

    return stem


def _irregular_forms() -> dict[str, str]:
    """The script's table: WordNet 2.0's exception lists in alphabetical order, where the last entry wins."""
    lists = wordnet_table()["irregular"]
    forms = {form: bases[0] for part in sorted(lists) for form, bases in lists[part].items()}
    return {form: base for form, base in forms.items() if form not in _ADDED_IN_WORDNET_3}
