"""State a cluster as a search problem: what each sentence is worth, needs and costs."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.arrays import Floats, Integers, distinct
from mdsum_udfs.methods.coverage.concepts import FEW_DOCUMENTS, Concepts
from mdsum_udfs.methods.coverage.introductions import introductions
from mdsum_udfs.methods.coverage.questions import match_questions
from mdsum_udfs.methods.coverage.search import DRAWS_AN_EXCHANGE, MOST_COMPARED, Problem, poisson_gains, search
from mdsum_udfs.methods.selection import Budget, Selection, costs, take
from mdsum_udfs.methods.sentence_types import type_weights
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.furniture import is_news
from mdsum_udfs.text.language import UNSPACED_LANGUAGES
from mdsum_udfs.text.opening import opening_scores
from mdsum_udfs.text.prepared import PreparedCluster
from mdsum_udfs.text.verbs import narrates
from mdsum_udfs.text.voice import DOUBTED_TWICE, reporting_voice
from mdsum_udfs.text.words import WEEKDAYS

TOKEN_PRICE = 0.35
# One in a hundred picks that follow their neighbour refers to something untold, and one in five after a long jump.
JUMP_PRICE = 0.5
REPEAT_COSINE = 0.38
# Many articles tell each fact many times, and a brief draws on their leads alone.
CROWDED_REPEAT_COSINE = 0.28
BRIEF_SENTENCES = 4
# Openings and leads are what other articles most often reword.
LEAD_REPEAT_SHARE = 0.8
# Those were set in English, so other languages ask for more.
REPEAT_COSINE_ELSEWHERE = 0.55
KEY_STEMS = 30
FEWEST_WORDS = 6
QUERY_WEIGHT = 4.0
_FLASH_STEMS = 2
_WEEKDAY_BITS = {day: 1 << at for at, day in enumerate(WEEKDAYS)}
# An accused person's answer belongs to the story, whatever its words.
_DENIALS = dict.fromkeys(("denied", "denies", "deny", "guilty", "innocent", "acquitted"), 1)
# An exchange looks at every sentence, so a large cluster gets fewer exchanges.
_SENTENCES_EXCHANGED = 300_000


def cover(
    cluster: PreparedCluster,
    concepts: Concepts,
    expected: Floats,
    pair_worth: float,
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

    flashes = _flashes(cluster)
    seeds += flashes
    first_gain = np.concatenate([[0], np.cumsum(np.bincount(concepts.concept))])
    content_row, content = _content_sets(cluster, concepts, [*flashes, *_template_leads(cluster)])
    needs = _needs(cluster, opening, seeds) if settings.filters else np.full(count, -1)
    is_on_story = _is_on_story(cluster, concepts, expected, opening)
    is_wanted = is_on_story | (needs >= 0) | (relevance[:count] > 0)
    if limit < cost.sum():
        is_wanted &= ~_stands_above(cluster, opening)
    problem = Problem(
        concepts=concepts.concept,
        offsets=np.searchsorted(concepts.row, np.arange(count + 1)),
        gains=poisson_gains(expected, np.where(concepts.is_pair, pair_worth, 1.0), first_gain),
        first_gain=first_gain,
        content=content,
        content_offsets=np.searchsorted(content_row, np.arange(count + 1)),
        appeal=steering * _readability(cluster, is_wanted),
        needs=needs,
        sizes=np.diff(cluster.offsets),
        costs=cost,
        price=TOKEN_PRICE,
        document=cluster.prose.document[:count],
        jump_price=JUMP_PRICE,
        repeat_cosine=_repeat_cosines(cluster, opening, is_brief=limit <= BRIEF_SENTENCES * cost.mean()),
        own_repeat_cosine=REPEAT_COSINE if cluster.language == "en" else REPEAT_COSINE_ELSEWHERE,
        weekdays=_weekdays(cluster),
    )
    # With a count of sentences as the limit, exchanges would only trade short sentences for long ones.
    exchanges = 0 if budget.sentences else min(settings.exchanges, _SENTENCES_EXCHANGED // count)
    draws = _draws(settings.seed, exchanges)
    picks, gains = search(problem, limit, np.array(seeds, np.int64), draws)
    scores = dict(zip(picks, gains, strict=True))
    if not picks or (budget.sentences and len(picks) < limit):
        scores = {pick: scores.get(pick, 0.0) for pick in take(cluster, [*picks, *range(count)], budget)}
    note = f"repeats were sought among the first {MOST_COMPARED} picks" if len(picks) > MOST_COMPARED else None
    return Selection(scores, note)


@lru_cache(maxsize=4)
def _draws(seed: int, exchanges: int) -> Integers:
    return np.random.default_rng(abs(seed)).integers(1 << 30, size=(exchanges, DRAWS_AN_EXCHANGE))


def _stands_above(cluster: PreparedCluster, opening: int) -> NDArray[np.bool_]:
    """An article keeps its order, so a pick from above the opening would open the summary in its place."""
    index = np.arange(len(cluster.sentences))
    return (index < opening) & (index >= opening - cluster.sentences[opening].position)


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


def _repeat_cosines(cluster: PreparedCluster, opening: int, is_brief: bool) -> Floats:
    if cluster.language != "en":
        return np.full(len(cluster.sentences), REPEAT_COSINE_ELSEWHERE)
    is_crowded = is_brief or len(cluster.source.documents) > FEW_DOCUMENTS
    is_lead = cluster.prose.position[: len(cluster.sentences)] == 0
    is_lead[opening] = True
    return (CROWDED_REPEAT_COSINE if is_crowded else REPEAT_COSINE) * np.where(is_lead, LEAD_REPEAT_SHARE, 1)


def _weekdays(cluster: PreparedCluster) -> Integers:
    return np.bitwise_or.reduceat(cluster.values_of_words(_WEEKDAY_BITS)[cluster.tokens], cluster.offsets[:-1])


def _is_on_story(cluster: PreparedCluster, concepts: Concepts, expected: Floats, opening: int) -> NDArray[np.bool_]:
    """Teasers for other stories stand inside articles too. They share no word with the opening, and no key word."""
    row, stem = cluster.prose.content_sets
    stems = len(cluster.prose.stem_names)
    weight = (expected * concepts.documents * (concepts.stop_share == 0))[:stems]
    is_key = np.zeros(stems, np.bool_)
    is_key[np.argsort(-weight, kind="stable")[:KEY_STEMS]] = True
    is_key[stem[row == opening]] = True
    is_key[cluster.stems[cluster.values_of_words(_DENIALS) > 0]] = True
    return np.bincount(row, is_key[stem], len(cluster.prose.document))[: len(cluster.sentences)] > 0


def _flashes(cluster: PreparedCluster) -> list[int]:
    """A document of one sentence, beside longer ones, that tells of the story something that they do not."""
    prose = cluster.prose
    sizes = np.bincount(prose.document)
    if sizes.max() == 1 or not (sizes == 1).any():
        return []
    row, stem = prose.content_sets
    is_own = np.bincount(stem)[stem] == 1
    own, shared = (np.bincount(row, flags, len(prose.document)) for flags in (is_own, ~is_own))
    found = np.flatnonzero((sizes[prose.document] == 1) & (own >= _FLASH_STEMS) & (shared >= own))
    texts = {index: cluster.sentences[index].text for index in found.tolist() if index < len(cluster.sentences)}
    return [index for index, text in texts.items() if is_news(text, cluster.language) and narrates(text)][-1:]


def _template_leads(cluster: PreparedCluster) -> list[int]:
    return [
        index for index, each in enumerate(cluster.sentences) if not each.position and each.document in cluster.apart
    ]


def _content_sets(cluster: PreparedCluster, concepts: Concepts, unique: list[int]) -> tuple[Integers, Integers]:
    """What each row is compared by. The `unique` ones get nothing: they look like others, and yet repeat none."""
    row, content = cluster.prose.content_sets
    if cluster.language in UNSPACED_LANGUAGES:
        # Where a token is one character, only a pair of them means something.
        uses = (concepts.row * len(concepts) + concepts.concept)[concepts.is_pair[concepts.concept]]
        row, content = np.divmod(distinct(uses), len(concepts))
    is_compared = ~np.isin(row, unique) if unique else slice(None)
    return row[is_compared], content[is_compared]
