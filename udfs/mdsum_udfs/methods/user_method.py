"""Calls a user's own method on batches of stories, and finds the sources of what it wrote."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from mdsum_udfs.core import user_code
from mdsum_udfs.core.cluster import Cluster, Document
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.language import get_language
from mdsum_udfs.text.language_guess import guess_language
from mdsum_udfs.text.sentences import split_sentences
from mdsum_udfs.text.words import count_words

# Enough to fill a model's batch, and few enough that trying each alone after a failure costs little.
STORIES_A_BATCH = 32


@dataclass(frozen=True, slots=True)
class Story:
    """What a user's method is given. The references are withheld, so that no method can score by them."""

    id: str
    query: str | None
    documents: tuple[Document, ...]
    language: str | None
    words: int | None
    sentences: int | None
    characters: int | None


class WrittenSentence(NamedTuple):
    """One that stands in no source has no place."""

    text: str
    doc_id: str | None = None
    start: int | None = None
    end: int | None = None


class Written(NamedTuple):
    status: Literal["ok", "empty", "failed"]
    sentences: tuple[WrittenSentence, ...] = ()
    note: str | None = None


def write_summaries(clusters: Sequence[Cluster], settings: Settings) -> list[Written]:
    """What the user's method makes of each cluster."""
    method = user_code.load(settings.method)
    stories = [_story(cluster, settings) for cluster in clusters if _has_text(cluster)]
    batches = (stories[start : start + STORIES_A_BATCH] for start in range(0, len(stories), STORIES_A_BATCH))
    written = (each for batch in batches for each in _write(method, batch))
    no_text = Written("empty", note="no article has any text")
    return [next(written) if _has_text(cluster) else no_text for cluster in clusters]


def _has_text(cluster: Cluster) -> bool:
    return any(document.text.strip() or document.title for document in cluster.documents)


def _story(cluster: Cluster, settings: Settings) -> Story:
    query, language = cluster.query or settings.query, cluster.language or settings.language
    limits = settings.words, settings.sentences, settings.characters
    return Story(cluster.cluster_id, query, cluster.documents, language, *limits)


def _write(method: Callable[..., Any], stories: list[Story]) -> list[Written]:
    try:
        return list(map(_sourced, _texts(method(list(stories)), len(stories)), stories))
    except user_code.FAILURES as error:
        if len(stories) == 1:
            return [Written("failed", note=user_code.failure_of(method, error))]
    # Only a call of its own shows which story is at fault.
    return [each for story in stories for each in _write(method, [story])]


def _texts(result: Any, count: int) -> list[str]:
    if result is None or isinstance(result, str | dict):
        raise TypeError(
            f"the method returned {type(result).__name__}, and must return a list with a text for each story"
        )
    texts = ["" if text is None else text for text in result]
    if len(texts) != count:
        raise ValueError(f"the method returned {len(texts)} texts for a batch of {count}")
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"the method returned {type(text).__name__} for a story, and must return a text")
        text.encode()  # half a surrogate pair would stop the whole table from being written
    return texts


def _sourced(text: str, story: Story) -> Written:
    language = get_language(story.language or guess_language([text])).code
    lines = (" ".join(line.split()) for line in text.splitlines())
    sentences = [line[span.start : span.end] for line in lines for span in split_sentences(line, language)]
    if not sentences:
        return Written("empty", note="the method returned no text")
    kept = list(_within_limit(sentences, story))
    if not kept:
        return Written("empty", note="the method's first sentence is over the length limit")
    note = f"cut to the length limit, from {len(sentences)} sentences" if len(kept) < len(sentences) else None
    return Written("ok", tuple(_placed(sentence, story.documents) for sentence in kept), note)


def _within_limit(sentences: list[str], story: Story) -> Iterator[str]:
    if story.words:
        costs, room = list(map(count_words, sentences)), story.words
    elif story.characters:
        # A line break follows every sentence but the last.
        costs, room = [len(sentence) + 1 for sentence in sentences], story.characters + 1
    else:
        costs, room = [1] * len(sentences), story.sentences or len(sentences)
    return (sentence for sentence, spent in zip(sentences, itertools.accumulate(costs), strict=True) if spent <= room)


def _placed(sentence: str, documents: Sequence[Document]) -> WrittenSentence:
    # Whole words only: "4 people died." does not stand in "14 people died." or in "1,204 people died."
    words = r"\s+".join(map(re.escape, sentence.split()))
    pattern = re.compile(rf"(?<!\w)(?<!\d[.,]){words}" + (r"(?!\w)" if sentence[-1].isalnum() else r"(?!\d)"))
    for document in documents:
        if found := pattern.search(document.text):
            return WrittenSentence(sentence, document.doc_id, *found.span())
    return WrittenSentence(sentence)
