"""The paper's SBERT filter: a cluster of two documents goes whole if they are too unlike, or identical."""

from mdsum_udfs.core.batching import Asking
from mdsum_udfs.refinement.knowledge import Knowledge
from mdsum_udfs.refinement.story import Removal, Story
from mdsum_udfs.settings import Settings

# The paper's "equal to 1.0", within the rounding of a vector's length.
_IDENTICAL = 0.9999


def apply(story: Story, knowledge: Knowledge, settings: Settings) -> Asking[str, list[Removal]]:
    if len(story.texts) != 2 or not settings.sbert_filter:
        return []
    first, second = yield [text.content for text in story.texts]
    cosine = float(first @ second)
    if settings.min_similarity <= cosine < _IDENTICAL:
        return []
    return [
        Removal(text, "identical_pair" if cosine >= _IDENTICAL else "dissimilar_pair", cosine) for text in story.texts
    ]
