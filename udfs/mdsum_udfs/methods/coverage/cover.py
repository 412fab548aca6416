"""State a cluster as a search problem: what each sentence is worth, needs and costs."""

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import Floats, Integers, distinct
from mdsum_udfs.methods.coverage.concepts import Concepts
from mdsum_udfs.methods.coverage.questions import match_questions
from mdsum_udfs.methods.coverage.search import DRAWS_AN_EXCHANGE, MOST_COMPARED, Problem, poisson_gains, search
from mdsum_udfs.methods.coverage.speakers import introductions
from mdsum_udfs.methods.selection import Budget, Selection, costs, take
from mdsum_udfs.methods.sentence_types import type_weights
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.language import UNSPACED_LANGUAGES
from mdsum_udfs.text.opening import opening_scores
from mdsum_udfs.text.prepared import PreparedCluster
from mdsum_udfs.text.voice import DOUBTED_TWICE, reporting_voice

PAIR_WORTH = 1.1
TOKEN_PRICE = 0.35
REPEAT_COSINE = 0.38
# The opening is what other articles most often reword.
REPEAT_COSINE_OF_OPENING = 0.32
KEY_STEMS = 20
# Those were set against a sentence encoder in English, so other languages ask for more.
REPEAT_COSINE_ELSEWHERE = 0.55
FEWEST_WORDS = 6
QUERY_WEIGHT = 4.0
# An exchange looks at every sentence, so a large cluster gets fewer exchanges.
_SENTENCES_EXCHANGED = 300_000


def cover(
    cluster: PreparedCluster,
    concepts: Concepts,
    expected: Floats,
    budget: Budget,
    settings: Settings,
) -> Selection:
    """Choose sentences, given how often a good summary is expected to use each concept."""
    count = len(cluster.sentences)
    cost, limit = costs(cluster, budget)
    relevance, seeds = match_questions(cluster)
    steering = type_weights(cluster, settings) * (1 + QUERY_WEIGHT * relevance[:count] ** 2)
    opening = int(np.argmax(opening_scores(cluster) * (cost <= limit)))
    # The shortest summaries have room only for what was asked.
    if (not seeds and np.ptp(steering) == 0) or 4 * cost[opening] <= limit:
        seeds.insert(0, opening)

    first_gain = np.concatenate([[0], np.cumsum(np.bincount(concepts.concept))])
    content_row, content = _content_sets(cluster, concepts)
    needs = _needs(cluster, opening, seeds) if settings.filters else np.full(count, -1)
    is_on_story = _is_on_story(cluster, concepts, expected, opening)
    problem = Problem(
        concepts=concepts.concept,
        offsets=np.searchsorted(concepts.row, np.arange(count + 1)),
        gains=poisson_gains(expected, np.where(concepts.is_pair, PAIR_WORTH, 1.0), first_gain),
        first_gain=first_gain,
        content=content,
        content_offsets=np.searchsorted(content_row, np.arange(count + 1)),
        appeal=steering * _readability(cluster, is_on_story | (needs >= 0) | (relevance[:count] > 0)),
        needs=needs,
        sizes=np.diff(cluster.offsets),
        costs=cost,
        price=TOKEN_PRICE,
        repeat_cosine=_repeat_cosines(cluster, opening),
    )
    # With a count of sentences as the limit, exchanges would only trade short sentences for long ones.
    exchanges = 0 if budget.sentences else min(settings.exchanges, _SENTENCES_EXCHANGED // count)
    draws = np.random.default_rng(abs(settings.seed)).integers(1 << 30, size=(exchanges, DRAWS_AN_EXCHANGE))
    picks, gains = search(problem, limit, np.array(seeds, np.int64), draws)
    scores = dict(zip(picks, gains, strict=True))
    if not picks or (budget.sentences and len(picks) < limit):
        scores = {pick: scores.get(pick, 0.0) for pick in take(cluster, [*picks, *range(count)], budget)}
    note = f"repeats were sought among the first {MOST_COMPARED} picks" if len(picks) > MOST_COMPARED else None
    return Selection(scores, note)


def _readability(cluster: PreparedCluster, belongs: NDArray[np.bool_]) -> Floats:
    """A scrap or an aside is no way to fill the last few words, unless there is nothing else."""
    voice = reporting_voice(cluster)
    is_readable = belongs & (cluster.lengths >= FEWEST_WORDS) & (voice > DOUBTED_TWICE)
    return voice * is_readable if is_readable.any() else voice


def _needs(cluster: PreparedCluster, opening: int, seeds: list[int]) -> Integers:
    needs = np.array([-1 if sentence.needs is None else sentence.needs for sentence in cluster.sentences])
    for sentence, introduction in introductions(cluster, opening).items():
        if sentence not in seeds:
            needs[sentence] = introduction
    return needs


def _repeat_cosines(cluster: PreparedCluster, opening: int) -> Floats:
    if cluster.language != "en":
        return np.full(len(cluster.sentences), REPEAT_COSINE_ELSEWHERE)
    cosines = np.full(len(cluster.sentences), REPEAT_COSINE)
    cosines[opening] = REPEAT_COSINE_OF_OPENING
    return cosines


def _is_on_story(cluster: PreparedCluster, concepts: Concepts, expected: Floats, opening: int) -> NDArray[np.bool_]:
    """Teasers for other stories stand inside articles too. They share no word with the opening, and no key word."""
    row, stem = cluster.prose.content_sets
    stems = len(cluster.prose.stem_names)
    weight = (expected * concepts.documents * (concepts.stop_share == 0))[:stems]
    is_key = np.zeros(stems, np.bool_)
    is_key[np.argsort(-weight, kind="stable")[:KEY_STEMS]] = True
    is_key[stem[row == opening]] = True
    return np.bincount(row, is_key[stem], len(cluster.prose.document))[: len(cluster.sentences)] > 0


def _content_sets(cluster: PreparedCluster, concepts: Concepts) -> tuple[Integers, Integers]:
    """What each row is compared by. Where a token is one character, only a pair of them means something."""
    if cluster.language not in UNSPACED_LANGUAGES:
        return cluster.prose.content_sets
    uses = (concepts.row * len(concepts) + concepts.concept)[concepts.is_pair[concepts.concept]]
    return np.divmod(distinct(uses), len(concepts))
