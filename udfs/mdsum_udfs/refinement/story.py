"""A cluster under refinement. Each view of a text is computed once, and only if a rule asks for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import distinct
from mdsum_udfs.core.cluster import Cluster, Document
from mdsum_udfs.dedup.shingles import shingles
from mdsum_udfs.refinement.furniture import is_furniture
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.hashes import fingerprint
from mdsum_udfs.text.language_guess import guess_language
from mdsum_udfs.text.passages import Passages, find_passages
from mdsum_udfs.text.scan import Hashes, scan
from mdsum_udfs.vectors import tfidf
from mdsum_udfs.vectors.tfidf import TermWeights, Vector

# Templates are found by a sample of their shingles. A longer page has room to be found as a near copy.
TEMPLATE_SAMPLE = 24
LONGEST_TEMPLATE = 300

_LONGEST_NOTICE = 150
_NOTICE_FURNITURE = 0.12
_LEAST_PROSE_WORDS = 40
_PROSE_SHARE = 0.6

# A larger cluster is compared in interleaved parts, which keeps the cost of all pairs linear.
_MOST_COMPARED = 400


class Repeat(NamedTuple):
    """What the corpus says of a text that also stands in other clusters."""

    clusters: int
    doc_id: str  # one of its copies


class Removal(NamedTuple):
    text: "Text"
    reason: str
    score: float | None = None
    duplicate_of: str | None = None
    template: int | None = None  # equal for the fillings of one template


class Cut(NamedTuple):
    text: "Text"
    start: int  # in characters of the document as it was read
    end: int
    key: int  # equal for equal passages


@dataclass(eq=False)
class Text:
    """A document, less what has been cut from it."""

    position: int
    document: Document
    content: str
    language: str
    weights: TermWeights
    repeat: Repeat | None = None
    is_allowed: bool = False  # by the user's boilerplate table

    def __post_init__(self) -> None:
        self.words = scan(self.content)
        self.length = len(self.words.hashes)
        self.text_hash: int = fingerprint(self.words.hashes)

    @cached_property
    def shingles(self) -> Hashes:
        return distinct(shingles(self.words.hashes))

    @cached_property
    def template_shingles(self) -> Hashes:
        """Shingles in which all numbers are alike."""
        return distinct(shingles(self.words.masked))

    @cached_property
    def template_sample(self) -> Hashes:
        return self.template_shingles[:TEMPLATE_SAMPLE] if self.length <= LONGEST_TEMPLATE else np.empty(0, np.int64)

    @cached_property
    def passages(self) -> Passages:
        return find_passages(self.words)

    @cached_property
    def terms(self) -> Hashes:
        return tfidf.content_terms(self.words, self.language)

    @cached_property
    def vector(self) -> Vector:
        return tfidf.vector(self.terms, self.weights)

    @cached_property
    def is_furniture(self) -> NDArray[np.bool_]:
        return is_furniture(self.words.hashes)

    @cached_property
    def furniture(self) -> float:
        """The share of its words that are page furniture."""
        return int(np.count_nonzero(self.is_furniture)) / max(1, self.length)

    @property
    def is_notice(self) -> bool:
        """Whether it is short, and speaks mostly of the page itself."""
        return self.length <= _LONGEST_NOTICE and self.furniture >= _NOTICE_FURNITURE and not self.is_mostly_prose

    @cached_property
    def is_mostly_prose(self) -> bool:
        """Whether its furniture stands apart, as in a brief with a footer. A notice has it all through."""
        bounds = self.passages.bounds
        plain_words = np.diff(bounds)[~np.logical_or.reduceat(self.is_furniture, bounds[:-1])].sum()
        return bool(plain_words >= max(_LEAST_PROSE_WORDS, _PROSE_SHARE * self.length))

    def opening(self, words: int) -> str:
        return self.content[: self.words.starts[words]] if words < self.length else self.content


@dataclass
class Story:
    texts: list[Text]  # those still kept, in their order
    removals: list[Removal] = field(default_factory=list)
    cuts: list[Cut] = field(default_factory=list)

    @classmethod
    def of(
        cls, cluster: Cluster, settings: Settings, weights: TermWeights, repeats: Mapping[int, Repeat] | None = None
    ) -> "Story":
        """`repeats` is by text hash."""
        documents = cluster.documents
        language = cluster.language or settings.language or guess_language([each.text[:300] for each in documents])
        texts = [Text(position, each, each.text, language, weights) for position, each in enumerate(documents)]
        for text in texts:
            text.repeat = repeats.get(text.text_hash) if repeats else None
        return cls(texts)

    def remove(self, removals: Sequence[Removal]) -> None:
        if not removals:
            return
        gone = {removal.text.position for removal in removals}
        self.texts = [text for text in self.texts if text.position not in gone]
        # The copies of a text that now turns out to be a copy itself point on to the one that stays.
        stays = {each.text.document.doc_id: each.duplicate_of for each in removals if each.reason == "near_duplicate"}
        self.removals = [
            each._replace(duplicate_of=stays[each.duplicate_of]) if each.duplicate_of in stays else each
            for each in self.removals
        ]
        self.removals += removals


def comparable_parts(texts: list[Text]) -> list[list[Text]]:
    count = -(-len(texts) // _MOST_COMPARED)
    return [texts[start::count] for start in range(count)]


def closeness(text: Text, others: Sequence[Text]) -> float:
    """The highest lexical cosine between a text and any of `others`."""
    sample = others[:: max(1, len(others) // 20)]
    return max((tfidf.cosine(text.vector, other.vector) for other in sample), default=0.0)
