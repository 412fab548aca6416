"""The five sentence types of the NTCIR-4 system (section 5.1), told from the clues in data/sentence_clues.toml."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.settings import Settings
from mdsum_udfs.settings.paragraphs import SentenceType
from mdsum_udfs.text.language import get_language
from mdsum_udfs.text.prepared import PreparedCluster
from mdsum_udfs.text.quotations import quotations, straightened

SENTENCE_TYPES: tuple[SentenceType, ...] = get_args(SentenceType)

# Small but not zero, so that a story with few sentences of the type asked for still gets a whole summary.
OTHER_TYPE_WEIGHT = 0.1

_NEAR_THE_TOP = 3
_FAR_DOWN = 5
_SHORT_WORDS = 10
_HEADING_SHARE = 0.4
_YEAR = re.compile(r"(?<![\d$£€.,])(?:1[5-9]|20)\d\d(?![.,]?\d)")


class _Clue(NamedTuple):
    type: SentenceType
    weight: float
    sign: str | None
    pattern: re.Pattern[str] | None


def classify(cluster: PreparedCluster, indices: Iterable[int] | None = None) -> list[SentenceType]:
    """The type of each sentence of a cluster, or of those at `indices`."""
    language = get_language(cluster.language)
    headings = [set(language.content_stems(document.title or "")) for document in cluster.source.documents]
    clues = _clues(cluster.language)
    types = []
    for index in range(len(cluster.sentences)) if indices is None else indices:
        sentence = cluster.sentences[index]
        heading = headings[sentence.document]
        shared = heading.intersection(language.content_stems(sentence.text)) if heading else set()
        text = straightened(unicodedata.normalize("NFKC", sentence.text).lower())
        signs = _signs(cluster, index, text, len(shared) / max(len(heading), 1))
        totals = dict.fromkeys(SENTENCE_TYPES, 0.0)
        for kind, weight, sign, pattern in clues:
            if pattern.search(text) if pattern else signs[sign]:
                totals[kind] += weight
        types.append(max(totals, key=totals.__getitem__))
    return types


def type_weights(cluster: PreparedCluster, settings: Settings) -> NDArray[np.float64]:
    """What `summary_type` makes each sentence worth: 1 if it is of that type, or if no type is asked for."""
    if settings.summary_type is None:
        return np.ones(len(cluster.sentences))
    return np.array([1.0 if kind == settings.summary_type else OTHER_TYPE_WEIGHT for kind in classify(cluster)])


def _signs(cluster: PreparedCluster, index: int, text: str, heading_share: float) -> dict[str | None, bool]:
    sentence = cluster.sentences[index]
    date = cluster.source.documents[sentence.document].date
    # News looks back far more often than ahead, so in an undated article every year counts as past.
    this_year = date[:4] if date else "9999"
    years = _YEAR.findall(text)
    return {
        "always": True,
        "opens the article": sentence.position == 0,
        "is near the top": sentence.position < _NEAR_THE_TOP,
        "is far down": sentence.position >= _FAR_DOWN,
        "is short": cluster.lengths[index] < _SHORT_WORDS,
        "repeats the heading": heading_share >= _HEADING_SHARE,
        "is mostly a quotation": sum(map(len, quotations(text)[0])) >= 0.4 * len(text),
        "names an earlier year": any(year < this_year for year in years),
        "names a later year": any(year > this_year for year in years),
    }


@cache
def _clues(language: str) -> list[_Clue]:
    tables = tomllib.loads((files("mdsum_udfs") / "data" / "sentence_clues.toml").read_text("utf-8"))
    return [
        _Clue(kind, clue["weight"], clue.get("sign"), _pattern(clue, whole_words=language != "ja"))
        for table in (tables["any"], tables.get(language, {}))
        for kind in SENTENCE_TYPES
        for clue in table.get(kind, ())
    ]


def _pattern(clue: Mapping[str, Any], whole_words: bool) -> re.Pattern[str] | None:
    if "phrases" not in clue:
        return re.compile(clue["pattern"]) if "pattern" in clue else None
    phrases = "|".join(map(re.escape, clue["phrases"]))
    return re.compile(rf"\b(?:{phrases})(?!\w)" if whole_words else phrases)
