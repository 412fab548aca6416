"""Coverage, precision and redundancy against extracts, and responsiveness against answers."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from mdsum_udfs.text.sentences import split_sentences
from mdsum_udfs.text.words import words

# A fact is conveyed by any one of several sets of source sentences.
Fact = Sequence[Sequence[str]]

EXTRACT_MEASURES = ("coverage", "precision", "extract_redundancy")
ANSWER_MEASURES = ("responsiveness_exact", "responsiveness_edit")

# A summary may trim a dateline or a conjunction, and is still quoting the sentence.
_LEAST_QUOTED_SHARE = 0.6


def extract_scores(summary: str, facts: Sequence[Fact]) -> dict[str, float]:
    """Precision counts every correct sentence and coverage each fact once, so their difference is redundancy."""
    whole, picks = _plain(summary), _sentences(summary)
    correct: set[int] = set()

    def is_quoted(sentence: str) -> bool:
        wanted = _plain(sentence)
        # The summary may be split in other places than the extract was.
        shortest = 0 if wanted in whole else _LEAST_QUOTED_SHARE * len(wanted)
        quoting = {at for at, pick in enumerate(picks) if wanted in pick or (pick in wanted and len(pick) >= shortest)}
        correct.update(quoting)
        return bool(quoting)

    coverage = fmean([max(fmean([is_quoted(sentence) for sentence in group]) for group in fact) for fact in facts])
    precision = len(correct) / len(picks) if picks else 0.0
    return dict(zip(EXTRACT_MEASURES, (coverage, precision, precision - coverage), strict=True))


def answer_scores(summary: str, answers: Sequence[str]) -> dict[str, float]:
    """The share of the answers that a summary holds, and how nearly it holds them."""
    text = _plain(summary)
    wanted = [_plain(answer) for answer in answers]
    exact = fmean(answer in text for answer in wanted)
    letters = text.replace(" ", "")
    spellings = [answer.replace(" ", "") for answer in wanted]
    edit = fmean(1 - fewest_edits(spelling, letters) / len(spelling) for spelling in spellings)
    return dict(zip(ANSWER_MEASURES, (exact, edit), strict=True))


def fewest_edits(pattern: str, text: str) -> int:
    """The least Levenshtein distance between `pattern` and any stretch of `text` (Sellers 1980)."""
    if pattern in text:
        return 0
    characters = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    steps = np.arange(len(text) + 1)
    row = np.zeros(len(text) + 1, np.int64)
    for done, character in enumerate(pattern, 1):
        row[1:] = np.minimum(row[1:] + 1, row[:-1] + (characters != ord(character)))
        row[0] = done
        row = np.minimum.accumulate(row - steps) + steps
    return int(row.min())


def _sentences(summary: str) -> list[str]:
    """A line break always ends a sentence, and other systems' summaries may have none."""
    spans = ((line, span) for line in summary.splitlines() for span in split_sentences(line))
    return [text for line, span in spans if (text := _plain(line[span.start : span.end])).strip()]


def _plain(text: str) -> str:
    """Lower-case words with a space on either side of each, so that `in` matches whole words only."""
    return f" {' '.join(words(text))} "
