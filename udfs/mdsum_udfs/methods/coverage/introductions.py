"""Tie a sentence that has only "Okafor" or "the official" to the one that says who that is, unless the opening does."""

import re

from mdsum_udfs.text import word_set
from mdsum_udfs.text.leaning import introduces, mentions_person
from mdsum_udfs.text.prepared import PreparedCluster
from mdsum_udfs.text.words import words

_CAPITALIZED = re.compile(r"[A-Z][\w-]*+(?>(?:\.? [A-Z][\w-]*+)*)")
_NO_FIRST_NAME = word_set("Mr Ms Mrs Dr A An But And The When While In On At As If After Before For")
_VERBS = ("said", "says", "told", "tells", "added", "wrote", "explained", "notes")
_SPEAKS_AFTER = (*_VERBS, "According to", "according to")
_SUBJECT = re.compile(
    r"(?:(?:\w+ ){0,3}(?:said|say|says),? (?:that )?)?[Tt]he "
    r"(?:(?P<person>man|woman|boy|girl|teen|official|source|spokesman|spokeswoman|person|pair|couple)|(?P<thing>[a-z]+))"
    r"(?:['’]s|,| (?:was|is|has|had|will|would|did|also|then|\w+ed|said|told|were|are|came|comes|follows|took|went))\b"
)
# "The remarks came after..." sums up whatever stood before it.
_SUMS_UP = re.compile(r" (?:also|came|comes?|follow(?:ed|s)?) ")
_REACH = 8
_NEAR_THE_START = 12
_ARTICLE_TOP = 5000


def introductions(cluster: PreparedCluster, opening: int) -> dict[int, int]:
    return _of_nouns(cluster, opening) | _of_surnames(cluster, opening)


def _of_nouns(cluster: PreparedCluster, opening: int) -> dict[int, int]:
    """For each sentence about "the driver", its article's sentence with "a driver", or else with a person in it."""
    sentences, found = cluster.sentences, {}
    told = sentences[opening].text.lower()
    for index, sentence in enumerate(sentences):
        subject = _SUBJECT.match(sentence.text) if sentence.needs is None and sentence.position else None
        if subject is None or (noun := subject["person"] or subject["thing"]) in told:
            continue
        earlier = range(index - 1, index - 1 - min(sentence.position, _REACH), -1)
        source = next(
            (each for each in earlier if noun in sentences[each].text and introduces(sentences[each].text, noun)), None
        )
        if source is None and subject["person"]:
            source = next(
                (
                    each
                    for each in earlier
                    if noun not in sentences[each].text
                    and mentions_person(sentences[each].text, words(sentences[each].text))
                ),
                None,
            )
        if source is None and _SUMS_UP.match(sentence.text, subject.end("thing")):
            source = index - 1
        if source is not None:
            found[index] = source
    return found


def _of_surnames(cluster: PreparedCluster, opening: int) -> dict[int, int]:
    """For each sentence whose speaker or subject is a bare surname, the article's first to give the name in full."""
    introduced: dict[tuple[int, str], int] = {}
    found: dict[int, int] = {}
    opening_text = cluster.sentences[opening].text
    for index, sentence in enumerate(cluster.sentences):
        for name in _CAPITALIZED.finditer(sentence.text):
            before, _, surname = name.group().rpartition(" ")
            key = (sentence.document, surname)
            if before and before.rstrip(".") not in _NO_FIRST_NAME:
                introduced.setdefault(key, index)
            elif introduced.get(key, index) < index and sentence.needs is None and surname not in opening_text:
                article = cluster.source.documents[sentence.document].text
                is_common_word = article.find(f" {surname.lower()} ", 0, _ARTICLE_TOP) >= 0
                if _speaks_or_acts(sentence.text, name) and not is_common_word:
                    found.setdefault(index, introduced[key])
    return found


def _speaks_or_acts(text: str, name: re.Match[str]) -> bool:
    speaks = text.startswith(_VERBS, name.end() + 1) or text.endswith(_SPEAKS_AFTER, 0, max(name.start() - 1, 0))
    return speaks or name.start() <= _NEAR_THE_START
