"""Porter's stemmer (1980), in the two dialects that published ROUGE scores rest on.

`rouge-score` uses NLTK's, with NLTK's extensions; ROUGE-1.5.5 has its own. They disagree on words
as common as "days" and "agreement", so neither can stand in for the other.
"""

_STEP_2 = {
    "ational": "ate",
    "tional": "tion",
    "enci": "ence",
    "anci": "ance",
    "izer": "ize",
    "bli": "ble",
    "alli": "al",
    "entli": "ent",
    "eli": "e",
    "ousli": "ous",
    "ization": "ize",
    "ation": "ate",
    "ator": "ate",
    "alism": "al",
    "iveness": "ive",
    "fulness": "ful",
    "ousness": "ous",
    "aliti": "al",
    "iviti": "ive",
    "biliti": "ble",
}
_STEP_3 = {
    "icate": "ic",
    "ative": "",
    "alize": "al",
    "iciti": "ic",
    "ical": "ic",
    "ful": "",
    "ness": "",
}
_STEP_4 = "al ance ence er ic able ible ant ement ou ism ate iti ous ive ize"

_NLTK_IRREGULAR = {
    "skies": "sky",
    "dying": "die",
    "lying": "lie",
    "tying": "tie",
    "innings": "inning",
    "outings": "outing",
    "cannings": "canning",
} | {word: word for word in ["news", "inning", "outing", "canning", "howe", "proceed", "exceed", "succeed"]}

_KINDS = bytes(ord("v" if letter in "aeiou" else "y" if letter == "y" else "c") for letter in map(chr, range(256)))


def _shape(word: str) -> str:
    """Return "c" or "v" for each letter; a "y" is a vowel after a consonant."""
    shape = word.encode().translate(_KINDS).decode()
    if "y" not in shape:
        return shape
    kinds = ["v"]
    for kind in shape:
        if kind == "y":
            kind = "v" if kinds[-1] == "c" else "c"
        kinds.append(kind)
    return "".join(kinds[1:])


def _measure(stem: str) -> int:
    return _shape(stem).count("vc")


class _Rules:
    """Suffix replacements of which only the longest that matches is tried."""

    def __init__(self, replacements: dict[str, str], least_measure: int) -> None:
        self._replacements = replacements
        self._suffixes = tuple(sorted(replacements, key=len, reverse=True))
        self._least_measure = least_measure

    def apply(self, word: str) -> str:
        if not word.endswith(self._suffixes):
            return word
        suffix = next(filter(word.endswith, self._suffixes))
        stem = word.removesuffix(suffix)
        return stem + self._replacements[suffix] if _measure(stem) >= self._least_measure else word


_NLTK_STEP_2 = _Rules(_STEP_2 | {"fulli": "ful"}, 1)
_PERL_STEP_2 = _Rules(_STEP_2 | {"logi": "log"}, 1)
_SHARED_STEP_3 = _Rules(_STEP_3, 1)
_NLTK_STEP_4 = _Rules(dict.fromkeys([*_STEP_4.split(), "ment", "ent"], ""), 2)
_PERL_STEP_4 = _Rules(dict.fromkeys(_STEP_4.split(), ""), 2)
_MENT = _Rules({"ment": ""}, 2)
_ENT = _Rules({"ent": ""}, 2)


def _strip_plural(word: str) -> str:
    if word.endswith(("sses", "ies")):
        return word[:-2]
    return word if word.endswith("ss") else word.removesuffix("s")


def _ends_short(stem: str, nltk: bool) -> bool:
    """Tell whether the stem ends as "hop" does, so that a silent "e" belongs after it."""
    shape = _shape(stem)
    return (shape.endswith("cvc") and stem[-1] not in "wxy") or (nltk and shape == "vc")


def _strip_participle(word: str, nltk: bool) -> str:
    if not word.endswith(("ed", "ing")):
        return word
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) > 0 else word
    stem = word[:-2] if word.endswith("ed") else word[:-3]
    shape = _shape(stem)
    if "v" not in shape:
        return word
    if stem.endswith(("at", "bl", "iz")):
        return stem + "e"
    if stem.endswith(stem[-1] * 2) and shape[-1] == "c":
        return stem if stem[-1] in ("lsz" if nltk else "lszy") else stem[:-1]
    return stem + "e" if shape.count("vc") == 1 and _ends_short(stem, nltk) else stem


def _strip_ion(word: str) -> str:
    return word[:-3] if word.endswith(("sion", "tion")) and _measure(word[:-3]) > 1 else word


def _tidy_ending(word: str, nltk: bool) -> str:
    if word.endswith("e"):
        measure = _measure(word[:-1])
        if measure > 1 or (measure == 1 and not _ends_short(word[:-1], nltk)):
            word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word


def nltk_stem(word: str) -> str:
    """Stem a lower-case word of four letters or more as NLTK's `PorterStemmer()` does."""
    if word in _NLTK_IRREGULAR:
        return _NLTK_IRREGULAR[word]
    word = word[:-1] if len(word) == 4 and word.endswith("ies") else _strip_plural(word)
    if word.endswith("ied"):
        word = word[:-1] if len(word) == 4 else word[:-2]
    word = _strip_participle(word, nltk=True)
    if word.endswith("y") and len(word) > 2 and _shape(word)[-2] == "c":
        word = word[:-1] + "i"
    if word.endswith("alli") and _measure(word[:-4]) > 0:
        word = word[:-2]
    if word.endswith("logi") and _measure(word[:-3]) > 0:
        word = word[:-1]
    word = _SHARED_STEP_3.apply(_NLTK_STEP_2.apply(word))
    word = _strip_ion(word) if word.endswith("ion") else _NLTK_STEP_4.apply(word)
    return _tidy_ending(word, nltk=True)


def perl_stem(word: str) -> str:
    """Stem a lower-case word of four letters or more as ROUGE-1.5.5's `stem` does."""
    word = _strip_participle(_strip_plural(word), nltk=False)
    if word.endswith("y") and "v" in _shape(word[:-1]):
        word = word[:-1] + "i"
    word = _SHARED_STEP_3.apply(_PERL_STEP_2.apply(word))
    # The script runs step 4 as three rules in a row, so a word can lose several suffixes.
    word = _MENT.apply(_PERL_STEP_4.apply(word))
    word = _ENT.apply(word) if word.endswith("ent") else _strip_ion(word)
    return _tidy_ending(word, nltk=False)
