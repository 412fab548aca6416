"""Documents with the same words as an earlier one in their cluster."""

from mdsum_udfs.dedup.facts import is_before
from mdsum_udfs.refinement.knowledge import Knowledge
from mdsum_udfs.refinement.story import Removal, Story
from mdsum_udfs.settings import Settings


def apply(story: Story, knowledge: Knowledge, settings: Settings) -> list[Removal]:
    first = {text.text_hash: text for text in reversed(story.texts)}
    removals = []
    for text in story.texts:
        if (kept := first[text.text_hash]) is not text:
            removals.append(Removal(text, "duplicate", 1.0, kept))
            # A correction can be taken back, and then the first text is the latest again.
            if text.document.source == kept.document.source and is_before(kept.latest or kept.document, text.document):
                kept.latest = text.document
    return removals
