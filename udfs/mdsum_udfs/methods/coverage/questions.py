"""Match a query's questions, which stand one a line, with sentences."""

import numpy as np

from mdsum_udfs.core.arrays import Floats
from mdsum_udfs.text.language import get_language
from mdsum_udfs.text.prepared import PreparedCluster
from mdsum_udfs.vectors.idf import idf


def match_questions(cluster: PreparedCluster) -> tuple[Floats, list[int]]:
    """Return each row's relevance to its nearest question, from 0 to 1, and the best sentence for each question."""
    prose = cluster.prose
    relevance = np.zeros(len(prose.document))
    answers: list[int] = []
    if not cluster.query:
        return relevance, answers
    language = get_language(cluster.language)
    number = {name: stem for stem, name in enumerate(prose.stem_names)}
    row, stem = prose.content_sets
    rarity = idf(np.bincount(stem, minlength=len(number)), len(relevance))
    for question in cluster.query.splitlines():
        asked = [number[name] for name in language.content_stems(question) if name in number]
        found = np.isin(stem, asked)
        match = np.bincount(row[found], rarity[stem[found]], len(relevance))
        if match[: len(cluster.sentences)].any():
            # Of sentences that match about as well, the shorter leaves more room for other answers.
            answers.append(int(np.argmax(match[: len(cluster.sentences)] / cluster.lengths**0.1)))
            relevance = np.maximum(relevance, match / match.max())
    return relevance, answers
