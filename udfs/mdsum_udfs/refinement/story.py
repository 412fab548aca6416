"""A cluster under refinement. Each view of a text is computed once, and only if a rule asks for it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import InitVar, dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import distinct
from mdsum_udfs.core.cluster import Cluster, Document
from mdsum_udfs.dedup import minhash
from mdsum_udfs.dedup.facts import Report
from mdsum_udfs.dedup.shingles import shingles
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.furniture import is_news
from mdsum_udfs.text.hashes import Hashes, fingerprint
from mdsum_udfs.text.language_guess import guess_language
from mdsum_udfs.text.passages import Passages, find_passages, page_vocabulary
from mdsum_udfs.text.scan import Words, scan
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
_MOST_PARTNERS = 40
# What stands between two words and belongs to the second: an opening quote, a bullet, a copyright sign.
_LEAD_IN = re.compile(r"(?<=\n)[^\n]*\Z|(?<=\s)[©(\[]\s*\Z|(?<=\s)\S*\Z")


class Repeat(NamedTuple):
    """What the corpus says of a text that also stands in other clusters."""

    clusters: int
    doc_id: str  # one of its copies


class Removal(NamedTuple):
    text: "Text"
    reason: str
    score: float | None = None
    in_favour_of: "Text | None" = None
    template: int | None = None  # equal for the fillings of one template
    note: str | None = None


class Cut(NamedTuple):
    text: "Text"
    start: int  # in characters of the document as it was read
    end: int
    key: int  # equal for equal passages
    reason: str


_View = TypeVar("_View")


class _shared(Generic[_View]):  # noqa: N801
    """A `cached_property` that is computed once for all of a text's exact copies."""

    def __init__(self, compute: Callable[["Text"], _View]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, text: "Text", owner: type) -> _View:
        name, views = self._compute.__name__, text.views
        if name not in views:
            views[name] = self._compute(text)
        view: _View = views[name]
        return view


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
    latest: Document | None = None  # the last of its outlet's exact copies
    copy_of: InitVar["Text | None"] = None  # an earlier text of the story with the same content

    def __post_init__(self, copy_of: "Text | None") -> None:
        self.views: dict[str, Any] = copy_of.views if copy_of else {}
        self.words: Words = copy_of.words if copy_of else scan(self.content)
        self.length = len(self.words.hashes)

    @_shared
    def text_hash(self) -> int:
        return fingerprint(self.words.hashes)

    @_shared
    def signature(self) -> minhash.Signature:
        return minhash.signature(self.words)

    @_shared
    def shingles(self) -> Hashes:
        return distinct(shingles(self.words.hashes))

    @_shared
    def template_shingles(self) -> Hashes:
        """Shingles in which all numbers are alike."""
        return distinct(shingles(self.words.masked))

    @_shared
    def template_sample(self) -> Hashes:
        return self.template_shingles[:TEMPLATE_SAMPLE] if self.length <= LONGEST_TEMPLATE else np.empty(0, np.int64)

    @_shared
    def passages(self) -> Passages:
        return find_passages(self.words)

    @_shared
    def terms(self) -> Hashes:
        return tfidf.content_terms(self.words, self.language)

    @_shared
    def vector(self) -> Vector:
        return tfidf.vector(self.terms, self.weights)

    @_shared
    def subject(self) -> int:
        """Its weightiest term, on which copies of one article mostly agree."""
        terms, values = self.vector
        return int(terms[values.argmax()]) if len(terms) else 0

    @_shared
    def is_furniture(self) -> NDArray[np.bool_]:
        return page_vocabulary().holds(self.words.hashes)

    @_shared
    def furniture(self) -> float:
        """The share of its words that are page furniture."""
        return int(np.count_nonzero(self.is_furniture)) / max(1, self.length)

    @property
    def is_notice(self) -> bool:
        """Whether it is short, and speaks mostly of the page itself."""
        return self.length <= _LONGEST_NOTICE and self.furniture >= _NOTICE_FURNITURE and not self.is_mostly_prose

    @_shared
    def is_mostly_prose(self) -> bool:
        """Whether its furniture stands apart, as in a brief with a footer. A notice has it all through."""
        bounds = self.passages.bounds
        plain_words = self.passages.sizes[~np.logical_or.reduceat(self.is_furniture, bounds[:-1])].sum()
        return bool(plain_words >= max(_LEAST_PROSE_WORDS, _PROSE_SHARE * self.length))

    @cached_property
    def report(self) -> Report:
        return Report(replace(self.latest or self.document, text=self.content), self.language)

    def passage(self, number: int) -> tuple[int, int]:
        """Its start and end in `content`, with no white space at either."""
        first, last = self.passages.bounds[number : number + 2].tolist()
        start = self._before(first) if first else 0
        whole = self.content[start : self._before(last) if last < self.length else len(self.content)]
        start += len(whole) - len(whole.lstrip())
        return start, start + len(whole.strip())

    def is_news(self, passage: int) -> bool:
        return is_news(self.content[slice(*self.passage(passage))], self.language)

    def _before(self, word: int) -> int:
        previous, start = self.words.starts[word - 1 : word + 1].tolist()
        lead_in = _LEAD_IN.search(self.content, max(previous, start - 20), start)
        return lead_in.start() if lead_in else start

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
        texts = []
        seen: dict[str, Text] = {}
        for position, each in enumerate(documents):
            text = Text(position, each, each.text, language, weights, copy_of=seen.get(each.text))
            text.content = seen.setdefault(each.text, text).content  # one string, which is quick to compare
            text.repeat = repeats.get(text.text_hash) if repeats else None
            texts.append(text)
        return cls(texts)

    def remove(self, removals: Sequence[Removal]) -> None:
        if not removals:
            return
        gone = {removal.text.position for removal in removals}
        self.texts = [text for text in self.texts if text.position not in gone]
        self.removals += removals

    @property
    def kept(self) -> tuple[Document, ...]:
        return tuple(replace(text.document, text=text.content) for text in self.texts)

    def originals(self) -> list[str | None]:
        """For each removal, the id of its copy or later version, followed on where that was removed in turn."""
        replaced = {removal.text.position: removal.in_favour_of for removal in self.removals}

        def last(removal: Removal) -> str | None:
            text = removal.in_favour_of
            while text and (following := replaced.get(text.position)):
                text = following
            if text is None and removal.reason == "duplicate_across_clusters" and removal.text.repeat:
                return removal.text.repeat.doc_id
            return text.document.doc_id if text else None

        return list(map(last, self.removals))


def first_copies(texts: Sequence[Text]) -> dict[str, Text]:
    """The first text with each content, in their order."""
    first: dict[str, Text] = {}
    for text in texts:
        first.setdefault(text.content, text)
    return first


def comparable_parts(texts: list[Text]) -> list[list[Text]]:
    count = -(-len(texts) // _MOST_COMPARED)
    return [texts[start::count] for start in range(count)]


def closeness(texts: Sequence[Text], others: Sequence[Text]) -> list[float]:
    """Each text's highest lexical cosine with any of `others`, or with an even sample of very many."""
    if not texts:
        return []
    sample = [other.vector for other in others[:: 1 + len(others) // _MOST_PARTNERS]]
    parts = (texts[start : start + _MOST_PARTNERS] for start in range(0, len(texts), _MOST_PARTNERS))
    cosines = (tfidf.cosines([*sample, *(text.vector for text in part)]) for part in parts)
    return [best for each in cosines for best in each[len(sample) :, : len(sample)].max(axis=1, initial=0).tolist()]
