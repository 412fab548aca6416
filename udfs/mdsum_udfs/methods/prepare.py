"""Split, clean and tokenize a cluster once, for every method and orderer to share."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import accumulate, chain, count

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import owners_of
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.core.errors import LimitError, UsageError
from mdsum_udfs.methods.sources import Sources, choose_sources
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.candidate import Candidate
from mdsum_udfs.text.filters import read_candidates
from mdsum_udfs.text.language import Language, get_language
from mdsum_udfs.text.language_guess import guess_language
from mdsum_udfs.text.prepared import PreparedCluster, Prose, Sentence
from mdsum_udfs.text.words import words

MOST_SENTENCES = 200_000

_TITLES = ("title", "heading")  # in the text, and in a field of its own
_UNFIT_PROSE = frozenset({"leaning", "quotation", "run-on", "copy", "claim", "disputed", "stale", *_TITLES})
_MENU_LINES = 5
_TEASER_WORDS = 15
_NUMBER_MARKS = re.compile(r"[-−–.$£€]\d")

# When nothing is fit to read, these flaws are forgiven, a group at a time. A notice or a prompt never is.
_FORGIVEN = (
    {"leaning", "claim"},
    {"command", "title", "headline", "fragment", "run-on", "quotation"},
    {"caption", "address", "furniture"},
)


def prepare(cluster: Cluster, settings: Settings) -> PreparedCluster:
    language = _language_of(cluster, settings)
    by_document: list[list[Candidate]] = []
    total = 0
    for number, document in enumerate(cluster.documents):
        by_document.append(read_candidates(document.text, number, language.code, settings.filters))
        if (total := total + len(by_document[-1])) > MOST_SENTENCES:
            raise LimitError(f"the cluster has more than {MOST_SENTENCES:,} sentences")
    query = cluster.query or settings.query
    sources = Sources()
    if settings.filters:
        sources = choose_sources(cluster.documents, by_document, language.code, query or "")
        _mark_repeats(by_document, sources)
        for number, (document, own) in enumerate(zip(cluster.documents, by_document, strict=True)):
            if own and (tokens := words(document.title or "")):
                own.insert(
                    0, Candidate(document.title or "", number, 0, 0, -1, tokens, len(tokens), [], False, "heading")
                )
    candidates = list(chain.from_iterable(by_document))
    if all(candidate.flaw for candidate in candidates):
        _forgive(candidates)
    return _assemble(cluster, language, query, candidates, sources)


def _language_of(cluster: Cluster, settings: Settings) -> Language:
    name = (cluster.language or "").strip() or settings.language
    try:
        return get_language(name or guess_language([document.text for document in cluster.documents]))
    except UsageError as error:
        raise LimitError(str(error)) from None  # The fault is one row's, so the job goes on.


def _mark_repeats(by_document: list[list[Candidate]], sources: Sources) -> None:
    """Keep one of each sentence, from the latest version, and none whose antecedent is gone."""
    first_holder: dict[tuple[object, ...], int] = {}
    for number in sorted(range(len(by_document)), key=sources.older.__contains__):
        lead: Candidate | None = None
        for candidate in by_document[number]:
            if candidate.flaw:
                continue
            # A report from a template keeps its own stock sentences. Signs and decimal points are not in the tokens.
            key = (number in sources.apart and number + 1, *candidate.tokens, *_NUMBER_MARKS.findall(candidate.text))
            if key in first_holder:
                candidate.flaw = "repeat" if first_holder[key] == number else "copy"
            elif candidate.needs and candidate.needs.flaw:
                candidate.flaw = "leaning"
            else:
                first_holder[key] = number
                if number in sources.apart:
                    candidate.needs, lead = candidate.needs or lead, lead or candidate


def _forgive(candidates: list[Candidate]) -> None:
    for flaws in _FORGIVEN:
        distinct = {tuple(candidate.tokens): candidate for candidate in reversed(candidates) if candidate.flaw in flaws}
        forgiven = list(distinct.values())
        # A few short lines are a flash or a table of results. Many are a menu, or teasers that were cut off.
        if len(distinct) > _MENU_LINES:
            forgiven = [each for each in forgiven if not _is_menu_line(each)]
            if 2 * len(forgiven) < len(distinct):
                return
        for candidate in forgiven:
            candidate.flaw = None
        if forgiven:
            return


def _is_menu_line(candidate: Candidate) -> bool:
    is_label = candidate.length < _MENU_LINES and "".join(candidate.tokens).isalpha()
    return is_label or (candidate.length < _TEASER_WORDS and candidate.text.endswith(("...", "…")))


def _assemble(
    cluster: Cluster,
    language: Language,
    query: str | None,
    candidates: list[Candidate],
    sources: Sources,
) -> PreparedCluster:
    fit = [index for index, candidate in enumerate(candidates) if candidate.flaw is None]
    unfit = [index for index, candidate in enumerate(candidates) if candidate.flaw in _UNFIT_PROSE]
    rows = [candidates[index] for index in fit + unfit]
    offsets = np.array([0, *accumulate([len(candidate.tokens) for candidate in rows])], np.int64)
    tokens, word_numbers = _numbered(chain.from_iterable([candidate.tokens for candidate in rows]))
    vocabulary = list(word_numbers)
    stems, stem_numbers = _numbered(language.stems(vocabulary))
    is_stop_word = np.fromiter(map(language.stop_words.__contains__, vocabulary), np.bool_, len(vocabulary))
    document = np.array([candidate.document for candidate in rows], np.int64)
    position = np.zeros(len(rows), np.int64)
    is_title = np.array([row.flaw in _TITLES for row in rows], np.bool_)
    # A title counts as standing first, without pushing the lead down.
    reading_order = np.array(fit + unfit).argsort()
    reading_order = reading_order[~is_title[reading_order]]
    position[reading_order] = _positions(document[reading_order])
    prose = Prose(
        document=document,
        position=position,
        offsets=offsets,
        row=owners_of(offsets),
        stem=stems[tokens].astype(np.int64),
        is_content=~is_stop_word[tokens],
        is_quoted=_quoted_tokens(rows, offsets),
        is_title=is_title,
        stem_names=list(stem_numbers),
    )

    number: dict[Candidate | None, int] = {candidates[index]: place for place, index in enumerate(fit)}
    fit_tokens = tokens[: offsets[len(fit)]]
    fit_words = fit_tokens.max(initial=-1) + 1
    sentences = [
        Sentence(row.text, row.document, row.start, row.end, place, row.paragraph, number.get(row.needs), row.doubt)
        for row, place in zip(rows, _positions(document[: len(fit)]).tolist(), strict=False)
    ]
    return PreparedCluster(
        source=cluster,
        language=language.code,
        query=query,
        sentences=sentences,
        lengths=np.array([candidates[index].length for index in fit], np.int32),
        tokens=fit_tokens,
        offsets=offsets[: len(fit) + 1],
        words=vocabulary[:fit_words],
        word_numbers=word_numbers,
        stems=stems[:fit_words],
        is_stop_word=is_stop_word[:fit_words],
        prose=prose,
        left_out=tuple(sources.left_out),
        conflicts=tuple(sources.conflicts),
        apart=frozenset(sources.apart),
    )


def _numbered(items: Iterable[str]) -> tuple[NDArray[np.int32], Mapping[str, int]]:
    """Number items by first appearance."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    numbered = np.fromiter(map(numbers.__getitem__, items), np.int32)
    numbers.default_factory = None
    return numbered, numbers


def _positions(sorted_documents: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.arange(len(sorted_documents)) - sorted_documents.searchsorted(sorted_documents)


def _quoted_tokens(rows: list[Candidate], offsets: NDArray[np.int64]) -> NDArray[np.bool_]:
    is_quoted = np.zeros(offsets[-1], np.bool_)
    for candidate, first in zip(rows, offsets.tolist(), strict=False):
        if candidate.flaw == "quotation":
            is_quoted[first : first + len(candidate.tokens)] = True
        for quotation in candidate.quoted:
            start = first + len(words(candidate.text[: quotation.start]))
            is_quoted[start : start + len(words(candidate.text[quotation.start : quotation.stop]))] = True
    return is_quoted
