"""What takes a prepared story to say of a summary: its sentences' types, and the questions that it cannot answer."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import stopwordsiso

from mdsum_spark.explorer.parts import Row
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.methods.sentence_types import classify
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.language import get_language
from mdsum_udfs.text.prepared import PreparedCluster
from mdsum_udfs.text.words import words

# Types alone are not worth the wait for a larger story.
_MOST_TYPED_CHARACTERS = 300_000
# An answer may put some of a question in other words, but hardly most of it.
_LEAST_ASKED_SHARE = 0.5
# These ask for a story as a whole, and its articles have no cause to use them.
_ASKING = {"happen", "happens", "happened", "happening", "story", "news", "latest", "summarize", "summarise"}


def remarks_on(sentences: list[Row], cluster: Cluster, settings: Settings) -> dict[str, Any]:
    is_large = sum(len(document.text) for document in cluster.documents) > _MOST_TYPED_CHARACTERS
    if not sentences or (is_large and not (cluster.query or settings.query)):
        return {"types": [], "notices": []}
    prepared = prepare(cluster, settings)
    ends = {(sentence.document, sentence.end): index for index, sentence in enumerate(prepared.sentences)}
    indices = [ends.get((sentence["place"], sentence["end"])) for sentence in sentences]
    known = [index for index in indices if index is not None]
    types: dict[int | None, str] = dict(zip(known, classify(prepared, known), strict=True))
    return {"types": list(map(types.get, indices)), "notices": list(_unanswered(prepared))}


def _unanswered(story: PreparedCluster) -> Iterator[str]:
    language = get_language(story.language)
    numbers = {name: stem for stem, name in enumerate(story.prose.stem_names)}
    row, stem = story.prose.content_sets
    for question in filter(None, map(str.strip, (story.query or "").splitlines())):
        content = [word for word in words(question) if word not in language.stop_words and word not in _ASKING]
        # A longer list of stop words has the "many" of "how many", which no answer repeats.
        content = [word for word in content if word not in stopwordsiso.stopwords(language.code)] or content
        asked = dict(zip(language.stems(content), content, strict=True))
        found = np.isin(stem, [numbers[name] for name in asked if name in numbers])
        most = np.bincount(row[found])[: len(story.sentences)].max(initial=0)
        # One character of an unspaced script is no word to show.
        missing = " or ".join(f"“{word}”" for name, word in asked.items() if name not in numbers and len(word) > 1)
        if most < _LEAST_ASKED_SHARE * len(asked):
            cause = f"none has {missing}" if missing else "none has enough of its words"
            yield f"No sentence answers “{question}”: {cause}. The summary below is no answer to it."
        elif missing:
            yield f"No sentence has {missing}, so the summary may not answer “{question}”."
