"""Documents of one sentence."""

import numpy as np

from mdsum_udfs.core.arrays import distinct
from mdsum_udfs.refinement.knowledge import Knowledge
from mdsum_udfs.refinement.story import Removal, Story, Text, closeness
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.furniture import is_news
from mdsum_udfs.text.hashes import contains
from mdsum_udfs.text.sentences import split_sentences

# A longer one may be a text that has lost its punctuation, and is left to the off-topic rule.
_LONGEST_SENTENCE = 30
_ON_TOPIC = 0.06


def apply(story: Story, knowledge: Knowledge, settings: Settings) -> list[Removal]:
    return [Removal(text, "single_sentence") for text in story.texts if _is_one_sentence(text)]


def apply_safely(story: Story, knowledge: Knowledge, settings: Settings) -> list[Removal]:
    """Beside longer documents, a stray line goes, and so does a headline that adds nothing. A flash is news."""
    single = {text: None for text in story.texts if text.length <= _LONGEST_SENTENCE and _is_one_sentence(text)}
    longer = [text for text in story.texts if text not in single]
    lines = [
        text for text in single if longer and not text.is_allowed and not is_news(text.content.strip(), text.language)
    ]
    told = distinct(np.concatenate([text.words.hashes for text in longer])) if lines else None
    return [
        Removal(text, "single_sentence", score)
        for text, score in zip(lines, closeness(lines, longer), strict=True)
        if score < _ON_TOPIC or (told is not None and contains(told, text.words.hashes).all())
    ]


def _is_one_sentence(text: Text) -> bool:
    return len(split_sentences(text.content, text.language, limit=2)) < 2
