"""Split, clean and tokenize a cluster once, for every method and orderer to share."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import owners_of
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.core.errors import LimitError, UsageError
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.candidates import Passage, read_passages
from mdsum_udfs.text.furniture import FURNITURE
from mdsum_udfs.text.language import Language, get_language
from mdsum_udfs.text.language_guess import guess_language
from mdsum_udfs.text.prepared import PreparedCluster, Prose, Sentence
from mdsum_udfs.text.topic import off_topic
from mdsum_udfs.text.words import words

MOST_SENTENCES = 200_000

_UNFIT_PROSE = frozenset({"leaning", "quotation", "run-on", "copy", "title"})

# When nothing is fit to read, these flaws are forgiven, a group at a time. A notice or a prompt never is.
_FORGIVEN = ({"leaning"}, {"title", "headline", "fragment", "run-on", "quotation"}, {"caption", "address"})


def prepare(cluster: Cluster, settings: Settings) -> PreparedCluster:
    language = _language_of(cluster, settings)
    passages: list[Passage] = []
    for number, document in enumerate(cluster.documents):
        passages += read_passages(document.text, number, language.code, settings.filters)
        if len(passages) > MOST_SENTENCES:
            raise LimitError(f"the cluster has more than {MOST_SENTENCES:,} sentences")
    query = cluster.query or settings.query
    if not settings.filters:
        return _assemble(cluster, language, query, passages, {}, set())
    left_out = off_topic(_words_by_document(passages), language, query or "")
    passages = [passage for passage in passages if passage.document not in left_out]
    needs = _link(passages)
    if all(passage.flaw for passage in passages):
        _forgive(passages)
    return _assemble(cluster, language, query, passages, needs, left_out)


def _language_of(cluster: Cluster, settings: Settings) -> Language:
    name = (cluster.language or "").strip() or settings.language
    try:
        return get_language(name or guess_language([document.text for document in cluster.documents]))
    except UsageError as error:
        raise LimitError(str(error)) from None  # The fault is one row's, so the job goes on.


def _words_by_document(passages: list[Passage]) -> dict[int, list[str]]:
    tokens: dict[int, list[str]] = defaultdict(list)
    for passage in passages:
        if passage.flaw in (None, "quotation"):
            tokens[passage.document] += passage.tokens
    return tokens


def _link(passages: list[Passage]) -> dict[int, int]:
    """Mark repeats, and tie each leaning passage to the one before it, or mark it if that one is unfit."""
    needs = {}
    first_copy: dict[tuple[str, ...], int] = {}
    before: int | None = None
    for index, passage in enumerate(passages):
        if index and passages[index - 1].document != passage.document:
            before = None
        if passage.flaw in FURNITURE:
            continue  # Furniture interrupts the article, and is no part of it.
        key = tuple(passage.tokens)
        if passage.flaw is None and key in first_copy:
            before = first_copy[key]
            passage.flaw = "repeat" if passages[before].document == passage.document else "copy"
            continue
        if passage.leans and before is None:
            passage.flaw = "leaning"
        elif passage.leans and before is not None:
            needs[index] = before
        before = None if passage.flaw else first_copy.setdefault(key, index)
    return needs


def _forgive(passages: list[Passage]) -> None:
    for flaws in _FORGIVEN:
        distinct = {tuple(passage.tokens): passage for passage in reversed(passages) if passage.flaw in flaws}
        for passage in distinct.values():
            passage.flaw = None
        if distinct:
            return


def _assemble(
    cluster: Cluster,
    language: Language,
    query: str | None,
    passages: list[Passage],
    needs: dict[int, int],
    left_out: set[int],
) -> PreparedCluster:
    fit = [index for index, passage in enumerate(passages) if passage.flaw is None]
    unfit = [index for index, passage in enumerate(passages) if passage.flaw in _UNFIT_PROSE]
    rows = [passages[index] for index in fit + unfit]
    offsets = np.cumsum([0, *(len(passage.tokens) for passage in rows)], dtype=np.int64)
    tokens, vocabulary = _numbered(chain.from_iterable(passage.tokens for passage in rows))
    stems, stem_names = _numbered(language.stems(vocabulary))
    is_stop_word = np.array([word in language.stop_words for word in vocabulary], np.bool_)
    document = np.array([passage.document for passage in rows], np.int64)
    position = np.zeros_like(document)
    # A title counts as standing first, without pushing the lead down.
    reading_order = np.array([row for row in np.argsort(fit + unfit) if rows[row].flaw != "title"], np.int64)
    position[reading_order] = _positions(document[reading_order])
    prose = Prose(
        document=document,
        position=position,
        offsets=offsets,
        row=owners_of(offsets),
        stem=stems[tokens].astype(np.int64),
        is_content=~is_stop_word[tokens],
        is_quoted=_quoted_tokens(rows, offsets),
        stem_names=stem_names,
    )

    number = {index: place for place, index in enumerate(fit)}
    fit_tokens = tokens[: offsets[len(fit)]]
    fit_words = fit_tokens.max(initial=-1) + 1
    sentences = [
        Sentence(row.text, row.document, row.start, row.end, place, row.paragraph, number.get(needs.get(index, -1)))
        for index, row, place in zip(fit, rows, _positions(document[: len(fit)]).tolist(), strict=False)
    ]
    return PreparedCluster(
        source=cluster,
        language=language.code,
        query=query,
        sentences=sentences,
        lengths=np.array([passages[index].length for index in fit], np.int32),
        tokens=fit_tokens,
        offsets=offsets[: len(fit) + 1],
        words=vocabulary[:fit_words],
        stems=stems[:fit_words],
        is_stop_word=is_stop_word[:fit_words],
        prose=prose,
        off_topic=tuple(sorted(left_out)),
    )


def _numbered(items: Iterable[str]) -> tuple[NDArray[np.int32], list[str]]:
    """Number items by first appearance."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    return np.fromiter(map(numbers.__getitem__, items), np.int32), list(numbers)


def _positions(sorted_documents: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.arange(len(sorted_documents)) - np.searchsorted(sorted_documents, sorted_documents)


def _quoted_tokens(rows: list[Passage], offsets: NDArray[np.int64]) -> NDArray[np.bool_]:
    is_quoted = np.zeros(offsets[-1], np.bool_)
    for passage, first in zip(rows, offsets.tolist(), strict=False):
        if passage.flaw == "quotation":
            is_quoted[first : first + len(passage.tokens)] = True
        for quotation in passage.quoted:
            start = first + len(words(passage.text[: quotation.start]))
            is_quoted[start : start + len(words(passage.text[quotation.start : quotation.stop]))] = True
    return is_quoted
