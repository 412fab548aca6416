"""WordNet's synonym sets, base forms, commonest parts of speech and place names, from the tables in the wheel."""

import functools
import gzip
from collections import defaultdict
from importlib.resources import files
from typing import Any

import msgspec

from mdsum_udfs.text.language import get_language

# WordNet's rules of detachment: an ending, and what replaces it in the base form.
_ENDINGS = {
    "noun": (
        *(("s", ""), ("ses", "s"), ("ves", "f"), ("xes", "x"), ("zes", "z")),
        *(("ches", "ch"), ("shes", "sh"), ("men", "man"), ("ies", "y")),
    ),
    "verb": (("s", ""), ("ies", "y"), ("es", "e"), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")),
    "adjective": (("er", ""), ("est", ""), ("er", "e"), ("est", "e")),
    "adverb": (),
}
_REMEMBERED_WORDS = 1 << 18


@functools.cache
def wordnet_table() -> dict[str, Any]:
    """`synsets`, `counts` and `irregular`, each by part of speech."""
    return _read("wordnet.json.gz")


@functools.cache
def _names() -> dict[str, frozenset[str]]:
    """A table of its own, since every job needs it and the other takes twenty times as long to load."""
    return {kind: frozenset(names) for kind, names in _read("names.json.gz").items()}


def _read(name: str) -> Any:
    return msgspec.json.decode(gzip.decompress((files("mdsum_udfs") / "data" / name).read_bytes()))


def is_city(name: str) -> bool:
    return name.lower() in _names()["cities"]


def is_region(name: str) -> bool:
    """Whether it names a country, state or province."""
    return name.lower() in _names()["regions"]


def is_common_word(word: str) -> bool:
    """Whether a lower-case word is an ordinary English one, and not only a name."""
    english = get_language("en")
    is_pronoun = word.endswith(("thing", "body")) or word in ("anyone", "everyone", "someone")  # WordNet has none
    return is_pronoun or word in english.stop_words or english.stems([word])[0] in _names()["common"]


@functools.cache
def _synsets_by_lemma(part: str) -> dict[str, list[str]]:
    index = defaultdict(list)
    for synset in wordnet_table()["synsets"][part]:
        for lemma in synset.split(" "):
            if "_" not in lemma:  # a token is never a phrase
                index[lemma].append(synset)
    return dict(index)


def base_forms(word: str, part: str) -> list[str]:
    """The lemmas of which a lower-case word is a form."""
    bases = wordnet_table()["irregular"][part].get(word) or [
        word.removesuffix(ending) + replacement for ending, replacement in _ENDINGS[part] if word.endswith(ending)
    ]
    return [form for form in dict.fromkeys([word, *bases]) if form in _synsets_by_lemma(part)]


@functools.lru_cache(_REMEMBERED_WORDS)
def commonest_part_of_speech(word: str) -> str | None:
    """`noun`, `verb`, `adjective` or `adverb`, or None for a word that WordNet lacks. Ties go to the earlier."""
    counts = wordnet_table()["counts"]
    uses = {
        part: sum(counts[part].get(form, 0) for form in forms) for part in _ENDINGS if (forms := base_forms(word, part))
    }
    return max(uses, key=uses.__getitem__, default=None)


def synonyms(word: str, part: str) -> set[str]:
    """Every lemma that shares a synset with the word, its own base forms included."""
    synsets = (synset for form in base_forms(word, part) for synset in _synsets_by_lemma(part)[form])
    return {lemma for synset in synsets for lemma in synset.split(" ")}
