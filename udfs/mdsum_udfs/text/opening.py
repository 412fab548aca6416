"""Find the sentence that tells the story."""

import re

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.text.language import get_language
from mdsum_udfs.text.prepared import PreparedCluster, Sentence, once_a_cluster
from mdsum_udfs.text.verbs import narrates
from mdsum_udfs.text.voice import reporting_voice
from mdsum_udfs.text.words import words

# A lead sentence of this many words has room for who, what and where. A shorter one gains nothing by being short.
_LEAD_WORDS = 24
_POSITION_DECAY = 0.3
_MID_STORY = re.compile(
    r" (?:also|Mr|Ms|Mrs|added|however|this|these|other)\b"
    r"|^\W*(?:Mr|Ms|Mrs|In addition|The [a-z]+ (?:[a-z]+ed|was|is|said)) "
)
_MID_STORY_DOUBT = 0.7
_BACKGROUND = re.compile(r" (?:since|after|while|following|amid|in the wake of) ")
_IN_BACKGROUND = 0.6
_IN_THE_MIDDLE = re.compile(r"(?:The (?:[a-z]+ )?[a-z]+,? (?:which|who|came|comes|happened|occurred|follows)|[A-Z ]+:)")
_NO_EVENT_DOUBT = 0.8
_LATER_DAY_DOUBT = 0.85
_LONE_NAME = re.compile(r"(?:^|[a-z,] (?<! the )(?<! in )(?<! of )(?<! at ))([A-Z][a-z]+)(?:['’]s)? (?=[a-z])")
_SENTENCES_SEARCHED = 100
_WORTH_READING = 0.5


@once_a_cluster
def opening_scores(cluster: PreparedCluster) -> NDArray[np.float64]:
    """How well each sentence would open a summary, from 0 to 1. One that leans on another scores 0.

    A sentence scores by the words that it shares with the top of every article, and by standing near the top of its
    own.
    """
    prose, count = cluster.prose, len(cluster.sentences)
    if not count:
        return np.zeros(0)
    row, stem = prose.content_sets
    article_size = np.bincount(prose.document)[prose.document]
    prominence = ((1.0 + prose.position) ** -0.5 * (3.0 + article_size) ** -0.3)[row]
    of_stem = np.bincount(stem, prominence, len(prose.stem_names))
    weight = of_stem[stem]
    typical = weight.mean() if len(row) else 1.0
    told = 0.01 + np.bincount(row, np.log1p(weight / typical), len(prose.document))[:count]
    quoted = np.bincount(prose.row, prose.is_quoted)[:count] / np.diff(cluster.offsets)
    scores = told / np.maximum(cluster.lengths, _LEAD_WORDS) ** 0.7 * (1.0 + prose.position[:count]) ** -_POSITION_DECAY
    scores *= (
        (1 - 0.8 * quoted) * reporting_voice(cluster) ** 2 * [sentence.needs is None for sentence in cluster.sentences]
    )
    scores *= _of_first_day(cluster)[prose.document[:count]]
    for index in np.flatnonzero(scores >= _WORTH_READING * scores.max()).tolist():
        sentence = cluster.sentences[index]
        if _MID_STORY.search(sentence.text) or _has_bare_surname(cluster, sentence):
            scores[index] *= _MID_STORY_DOUBT
        if cluster.language == "en":
            scores[index] *= _directness(cluster, index, of_stem)
    return scores / scores.max()


def _of_first_day(cluster: PreparedCluster) -> NDArray[np.float64]:
    """The first day's articles tell the event itself, and later ones take it as known."""
    days = [document.day for document in cluster.source.documents]
    first = min(filter(None, days), default=None)
    return np.array([_LATER_DAY_DOUBT if day and day != first else 1.0 for day in days])


def _directness(cluster: PreparedCluster, index: int, of_stem: NDArray[np.number]) -> float:
    """Highest where the main clause says who did what, and the story is not tucked in behind a "since" or "after"."""
    text, tokens = cluster.sentences[index].text, slice(*cluster.offsets[index : index + 2])
    weights = of_stem[cluster.prose.stem[tokens]] ** 2 * cluster.prose.is_content[tokens]
    background = _BACKGROUND.search(text)
    share = weights[: len(words(text[: background.start()]))].sum() / max(weights.sum(), 1e-9) if background else 1
    is_report = narrates(text) and not _IN_THE_MIDDLE.match(text)
    return min(1, _IN_BACKGROUND + share) * (1 if is_report else _NO_EVENT_DOUBT)


def _has_bare_surname(cluster: PreparedCluster, candidate: Sentence) -> bool:
    """Whether it uses alone a name that comes after a first name elsewhere, and so takes it as known."""
    stop_words = get_language(cluster.language).stop_words
    text = candidate.text
    # An article that opens with a lone name, such as "Google", shows that it needs no introduction.
    for found in _LONE_NAME.finditer(text, 0 if candidate.position else 1):
        name = found[1]
        if (
            name.lower() in stop_words
            or name.endswith("day")
            or text.count(name) > 1
            or _follows_a_name(text, name, stop_words)
        ):
            continue
        if any(_follows_a_name(other.text, name, stop_words) for other in cluster.sentences[:_SENTENCES_SEARCHED]):
            return True
    return False


def _follows_a_name(text: str, name: str, stop_words: frozenset[str]) -> bool:
    before, is_there, _ = text.partition(f" {name}")
    word = before.rpartition(" ")[2]
    return bool(is_there) and word.isalpha() and word.istitle() and word.lower() not in stop_words
