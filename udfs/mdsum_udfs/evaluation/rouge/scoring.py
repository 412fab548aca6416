"""Precision, recall and F1 of a batch of predictions, as `rouge-score` or ROUGE-1.5.5 computes them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import Integers
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.languages import language_code
from mdsum_udfs.evaluation.rouge.grams import ngram_hits, skip_bigram_hits
from mdsum_udfs.evaluation.rouge.lcs import lcs_lengths, union_lcs
from mdsum_udfs.evaluation.rouge.numbering import Pairs, Texts, count_occurrences, number_words, pair_up
from mdsum_udfs.evaluation.rouge.tokenizer import (
    ASCII,
    choose_tokenizer,
    declared_language,
    resplit,
    separate_words,
    split_lines,
    stemmer,
)
from mdsum_udfs.evaluation.rouge.variant import Variant
from mdsum_udfs.settings import Settings
from mdsum_udfs.settings.evaluation import METRIC
from mdsum_udfs.text.language import get_language

Columns = dict[str, NDArray[Any]]
Counts = tuple[Integers, Integers, Integers]  # hits, units in the prediction, units in the reference

# The LCS table takes a bit for each pair of tokens: 500 MB at this limit.
MOST_TOKEN_PAIRS = 4_000_000_000
_BATCH_CHARACTERS = 12_000_000


def score_pairs(
    predictions: Sequence[str | None],
    references: Sequence[Sequence[str]],
    settings: Settings,
    languages: Sequence[str | None] | None = None,
) -> Columns:
    """The columns of a scores table, with a row for each prediction. Each needs at least one reference."""
    variant = Variant.of(settings)
    rows = [(prediction or "", *wanted) for prediction, wanted in zip(predictions, references, strict=True)]
    columns: Columns = {name: np.zeros(len(rows)) for name in variant.columns}
    columns |= {
        "length": np.zeros(len(rows), np.int64),
        "redundancy": np.zeros(len(rows)),
        "empty": np.array([not row[0].strip() for row in rows], bool),
        "tokenizer": np.empty(len(rows), object),
        "reference_count": np.array([len(row) - 1 for row in rows], np.int64),
    }
    usual_language = language_code(settings.language or "en")
    groups = defaultdict(list)
    for index, row in enumerate(rows):
        language = declared_language(languages[index] if languages is not None else None) or usual_language
        if variant.sentences == "resplit":
            rows[index] = tuple(map(resplit, row))
        elif variant.sentences == "split":
            rows[index] = tuple(split_lines(text, language) for text in row)
        groups[choose_tokenizer(row, language), language].append(index)
    for (tokenizer, language), members in groups.items():
        stop_words = get_language(language).stop_words
        batch_of = np.cumsum([sum(map(len, rows[index])) for index in members]) // _BATCH_CHARACTERS
        for batch in np.split(members, np.flatnonzero(np.diff(batch_of)) + 1):
            for name, values in _score_batch([rows[index] for index in batch], tokenizer, variant, stop_words).items():
                columns[name][batch] = values
        columns["tokenizer"][members] = tokenizer
    return columns


def _score_batch(rows: list[tuple[str, ...]], tokenizer: str, variant: Variant, stop_words: frozenset[str]) -> Columns:
    sides = [text for prediction, *wanted in rows for reference in wanted for text in (prediction, reference)]
    first_pairs = np.cumsum([0, *(len(row) - 1 for row in rows[:-1])])
    separated = [separate_words(text, tokenizer, variant) for text in sides]
    reads_twice = bool(variant.perl and variant.byte_limit and "rougeLsum" in variant.metrics)
    if reads_twice:
        separated += [separate_words(text, tokenizer, variant, for_lcs=True) for text in sides]
    texts, words = number_words(separated)
    _check_sizes(texts)
    columns: Columns = {
        "length": np.diff(texts.starts)[2 * first_pairs],
        "redundancy": _redundancy(texts, words, stop_words, 2 * first_pairs),
    }
    if variant.stem and tokenizer == ASCII:
        stem = stemmer(variant.perl, variant.exceptions)
        numbers: dict[str, int] = {}
        stems = np.array([numbers.setdefault(word, len(numbers)) for word in map(stem, words)], np.int32)
        texts = texts._replace(tokens=stems.take(texts.tokens))
    pairs = pair_up(texts._replace(starts=texts.starts[: len(sides) + 1]))
    for metric in variant.metrics:
        counts = _count_rereading(texts) if reads_twice and metric == "rougeLsum" else _count(pairs, metric)
        for part, values in zip("prf", _combine(counts, first_pairs, metric, variant), strict=True):
            columns[f"{metric}_{part}"] = values
    return columns


def _check_sizes(texts: Texts) -> None:
    lengths = np.diff(texts.starts).reshape(-1, 2)
    predicted, wanted = lengths[lengths.prod(axis=1).argmax()]
    if predicted * wanted > MOST_TOKEN_PAIRS:
        raise UsageError(
            f"a prediction of {predicted:,} words and a reference of {wanted:,} are too long to compare "
            f"(their product may be {MOST_TOKEN_PAIRS:,}); score their beginnings with --rouge-words"
        )


def _redundancy(texts: Texts, words: list[str], stop_words: frozenset[str], predictions: Integers) -> NDArray[Any]:
    """Mean occurrences of a distinct word, stop words aside (Huang et al., 5.2.1). NaN without any word."""
    is_content = ~np.fromiter(map(stop_words.__contains__, words), bool, len(words))
    occurrences, distinct = count_occurrences(texts, is_content, predictions)
    return np.divide(occurrences, distinct, out=np.full(len(distinct), np.nan), where=distinct > 0)


def _count(pairs: Pairs, metric: str) -> Counts:
    lengths = np.diff(pairs.starts)
    parts = METRIC.fullmatch(metric)
    assert parts, "the settings check every name"
    if metric == "rougeL":
        hits, units = lcs_lengths(pairs), lengths
    elif metric == "rougeLsum":
        hits, units = _union_hits(pairs), lengths
    elif parts["n"]:
        hits, units = ngram_hits(pairs, int(parts["n"]), 0), np.maximum(lengths - int(parts["n"]) + 1, 0)
    else:
        gap = int(parts["gap"] or -1)
        followed = np.maximum(lengths - 1, 0)
        reach = followed if gap < 0 else np.minimum(followed, gap + 1)
        hits, units = skip_bigram_hits(pairs, gap), reach * lengths - reach * (reach + 1) // 2
        if parts["unigrams"]:
            # ROUGE-1.5.5 leaves out each text's last unigram.
            hits, units = hits + ngram_hits(pairs, 1, 1), units + followed
    return hits, units[0::2], units[1::2]


def _union_hits(pairs: Pairs) -> Integers:
    """A word of the union counts only as often as the prediction holds it."""
    lengths = np.diff(pairs.starts)
    is_prediction = np.repeat(np.arange(len(lengths)) % 2 == 0, lengths)
    kept = np.flatnonzero(union_lcs(pairs) | is_prediction)
    return ngram_hits(pairs._replace(tokens=pairs.tokens[kept], starts=kept.searchsorted(pairs.starts)), 1, 0)


def _count_rereading(texts: Texts) -> Counts:
    """Under a byte limit, ROUGE-1.5.5 finds the LCS in longer texts, which follow those that it clips the hits by."""
    half = len(texts.starts) // 2
    spans = list(map(slice, texts.starts, texts.starts[1:]))
    marks = union_lcs(pair_up(texts))
    hits = []
    for prediction, reference, reread in zip(spans[0:half:2], spans[1:half:2], spans[half + 1 :: 2], strict=True):
        bags = (texts.tokens[reread][marks[reread]], texts.tokens[prediction], texts.tokens[reference])
        union, predicted, wanted = (Counter(bag.tolist()) for bag in bags)
        hits.append((union & predicted & wanted).total())
    lengths = np.diff(texts.starts)
    return np.array(hits), lengths[0:half:2], lengths[half + 1 :: 2]


def _combine(counts: Counts, first_pairs: Integers, metric: str, variant: Variant) -> Sequence[NDArray[Any]]:
    """Join the pairs of each prediction into its precision, recall and F1."""
    if len(first_pairs) == len(counts[0]):
        return _ratios(counts, variant.perl)
    if not variant.best_reference:
        return _ratios([np.add.reduceat(count, first_pairs) for count in counts], variant.perl)
    scores = _ratios(counts, variant.perl)
    if not variant.perl:
        merit = scores[2]
    else:
        # The script takes the best recall, which it has rounded except for the LCS.
        merit = _ratios(counts, rounded=False)[1] if metric.startswith("rougeL") else scores[1]
    owners = np.repeat(first_pairs, np.diff(first_pairs, append=len(merit)))
    best = np.lexsort((-merit, owners))[first_pairs]
    return [part[best] for part in scores]


def _ratios(counts: Sequence[Integers], rounded: bool) -> Sequence[NDArray[Any]]:
    hits, predicted, wanted = counts
    precision, recall = hits / np.maximum(predicted, 1), hits / np.maximum(wanted, 1)
    if rounded:
        precision, recall = _as_printed(precision), _as_printed(recall)
    f1 = np.divide(2 * precision * recall, precision + recall, out=np.zeros(len(hits)), where=precision + recall > 0)
    return precision, recall, _as_printed(f1) if rounded else f1


def _as_printed(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Round to five decimals as `printf` does. NumPy's rounding differs from it close to a tie."""
    printed = values.round(5)
    doubtful = np.abs(values * 1e5 % 1 - 0.5) < 1e-6
    printed[doubtful] = [round(value, 5) for value in values[doubtful].tolist()]
    return printed
