"""Documents that do not belong to their story, by their words and then by SBERT."""

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.batching import Asking
from mdsum_udfs.refinement.knowledge import Knowledge
from mdsum_udfs.refinement.story import Removal, Story, Text, comparable_parts
from mdsum_udfs.refinement.topic import LEAST_FOR_THE_CORPUS, Strays, strays
from mdsum_udfs.settings import Settings

# SBERT moves the lexical cosine by this much of its own distance from a neutral value.
_SBERT_WEIGHT = 0.1
_SBERT_NEUTRAL = 0.3
# Twice as many words judged no better.
_EMBEDDED_WORDS = 50
_EMBEDDED_PARTNERS = 2


def apply(story: Story, knowledge: Knowledge, settings: Settings) -> Asking[str, list[Removal]]:
    removals = []
    for texts in comparable_parts(story.texts):
        # Only those within its reach are embedded: SBERT cannot change any other verdict.
        found = strays(texts, LEAST_FOR_THE_CORPUS, _SBERT_WEIGHT * _SBERT_NEUTRAL * settings.sbert_filter)
        gain, is_apart = np.zeros(len(found.places)), np.ones(len(found.places), bool)
        if settings.sbert_filter and len(found.places):
            semantic = yield from _semantic_similarity(texts, found)
            gain, is_apart = _SBERT_WEIGHT * (semantic.clip(0) - _SBERT_NEUTRAL), semantic < settings.min_similarity
        for each in np.flatnonzero((gain < found.shortfall) & is_apart):
            text = texts[found.places[each]]
            # Grouping counts outlets. An article that it has misplaced is still news, and stands in no other story.
            if text.document.outlets is None or not any(map(text.is_news, range(len(text.passages.keys)))):
                removals.append(Removal(text, "off_topic", found.cosines[each].max() + gain[each]))
    return removals


def _semantic_similarity(texts: list[Text], found: Strays) -> Asking[str, NDArray[np.float32]]:
    """Each suspect's highest SBERT cosine with its lexically closest partners, by their openings."""
    partners = np.argsort(-found.cosines, axis=1, kind="stable")[:, : min(_EMBEDDED_PARTNERS, len(texts) - 1)]
    wanted = np.union1d(found.places, partners)
    vectors = yield [texts[index].opening(_EMBEDDED_WORDS) for index in wanted]
    own, others = vectors[np.searchsorted(wanted, found.places)], vectors[np.searchsorted(wanted, partners)]
    return np.einsum("td,tpd->tp", own, others).max(axis=1)
