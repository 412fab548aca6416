"""Average linkage within a block of articles. One article between two stories cannot chain them into one.

The bar for joining rises with the crowd: how alike a story is to the other stories near it. The parts of one large
story crowd each other at first, so the crowd is measured again after each round of joining.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.grouping.calibration import Calibration
from mdsum_udfs.grouping.profiles import Node
from mdsum_udfs.grouping.similarity import Matrix, bars, compare_all
from mdsum_udfs.settings import Settings

_ROUNDS = 6
# The assumed crowd is halved in an archive of this size.
_FEW_ARTICLES = 100
# The crowd is the mean similarity of the stories at these ranks. The nearest few may be the same story.
_NEAREST, _FARTHEST = 4, 20
_LEAST_COHERENCE = 0.01


class Linked(NamedTuple):
    """For each node of a block, the place of another."""

    story: list[int]  # one that stands for its story
    original: list[int]  # the first of its near copies


class _Stories(NamedTuple):
    """One entry a node. Those of a node that is its own `leader` describe its story."""

    leader: NDArray[np.int64]
    size: NDArray[np.float32]
    coherence: NDArray[np.float32]  # the mean similarity within it
    bar: NDArray[np.float32]
    crowd: NDArray[np.float32]
    first_day: NDArray[np.float32]  # infinite with no date, which is near any other
    last_day: NDArray[np.float32]
    settled: NDArray[np.int64]  # its different texts that had a story before


def link(block: Sequence[Node], archive: int, settings: Settings, calibration: Calibration) -> Linked:
    """`archive` is the number of nodes in all blocks. Nodes that have a `story` come first, and stay together."""
    days = np.array([node["day"] for node in block], np.float32)
    alike, timely, are_copies = compare_all(block, days, calibration)
    originals = _originals(block, are_copies, days, settings.story_days)
    stories = _Stories(
        leader=np.arange(len(block)),
        size=np.ones(len(block), np.float32),
        coherence=np.ones(len(block), np.float32),
        bar=bars(block, alike, archive, settings, calibration),
        crowd=np.zeros(len(block), np.float32),
        first_day=np.where(np.isnan(days), np.float32("inf"), days),
        last_day=np.where(np.isnan(days), np.float32("-inf"), days),
        settled=np.array(
            [node["story"] is not None and originals[at] == at for at, node in enumerate(block)], np.int64
        ),
    )
    firsts: dict[str, int] = {}
    is_growing = np.array([node["story"] is None for node in block])
    for place, node in enumerate(block):
        leader = stories.leader[originals[place]] if node["story"] is None else firsts.setdefault(node["story"], place)
        if leader != place:
            _join(alike, timely, stories, is_growing, leader, place)
    powers = calibration.size_power, calibration.coherence_power
    least_crowd = calibration.assumed_crowd * _FEW_ARTICLES / (_FEW_ARTICLES + archive)
    for _ in range(_ROUNDS):
        leaders = np.flatnonzero(stories.leader == np.arange(len(block)))
        _measure_crowds(alike, leaders, np.empty(_FARTHEST, np.float32), stories.crowd)
        dated = calibration.dated_crowd_weight * np.maximum(stories.crowd, least_crowd)
        stories.crowd[:] = np.where(np.isinf(stories.first_day), calibration.crowd_weight * stories.crowd, dated)
        work = np.full((3, len(block)), np.inf, np.float32)
        partners = np.full(len(block), -1)
        limits = settings.story_days, settings.story_articles
        if not _join_best(alike, timely, stories, is_growing, leaders, work[0], work[1], partners, *limits, *powers):
            break
    return Linked(stories.leader.tolist(), originals)


def _originals(
    block: Sequence[Node], are_copies: NDArray[np.bool_], days: NDArray[np.float32], most_days: int
) -> list[int]:
    originals = list(range(len(block)))
    for place in np.flatnonzero(are_copies.sum(axis=1) > 1).tolist():
        earlier = np.flatnonzero(are_copies[place, :place] & ~(np.abs(days[:place] - days[place]) > most_days)).tolist()
        story = block[place]["story"]
        copied = next((other for other in earlier if story is None or story == block[other]["story"]), place)
        originals[place] = originals[copied]
    return originals


@compiled()
def _measure_crowds(
    alike: Matrix, leaders: NDArray[np.int64], nearest: NDArray[np.float32], crowds: NDArray[np.float32]
) -> None:
    for story in leaders:
        for rank in range(_FARTHEST):
            nearest[rank] = 0
        for other in leaders:
            if alike[story, other] > nearest[-1] and other != story:
                rank = _FARTHEST - 1
                while rank and nearest[rank - 1] < alike[story, other]:
                    nearest[rank] = nearest[rank - 1]
                    rank -= 1
                nearest[rank] = alike[story, other]
        crowds[story] = 0
        for rank in range(_NEAREST, _FARTHEST):
            crowds[story] += nearest[rank] / (_FARTHEST - _NEAREST)


@compiled()
def _join_best(
    alike: Matrix,
    timely: Matrix,
    stories: _Stories,
    is_growing: NDArray[np.bool_],
    leaders: NDArray[np.int64],
    scores: NDArray[np.float32],
    boosts: NDArray[np.float32],
    partners: NDArray[np.int64],
    most_days: int,
    most_articles: int,
    size_power: float,
    coherence_power: float,
) -> int:
    """Join the pair that passes its bar by most, until none passes. A story with no partner has a score to renew."""
    for story in leaders:
        boosts[story] = stories.size[story] ** size_power * stories.coherence[story] ** coherence_power
    joined = 0
    while True:
        story = leaders[0]
        for other in leaders:
            if scores[other] > scores[story]:
                story = other
        if scores[story] <= 1:
            return joined
        partner = partners[story]
        if partner < 0:
            scores[story] = 1
            for other in leaders:
                bar = (stories.bar[story] + stories.crowd[story] + stories.bar[other] + stories.crowd[other]) / 2
                score = timely[story, other] * boosts[story] * boosts[other] / bar
                if score > scores[story] and _may_join(stories, is_growing, story, other, most_days, most_articles):
                    scores[story], partners[story] = score, other
            continue
        _join(alike, timely, stories, is_growing, story, partner)
        joined += 1
        boosts[story] = stories.size[story] ** size_power * stories.coherence[story] ** coherence_power
        scores[story], scores[partner], partners[story] = np.inf, 0, -1
        for other in leaders:
            if partners[other] == story or partners[other] == partner:
                partners[other] = -1


@compiled()
def _may_join(
    stories: _Stories, is_growing: NDArray[np.bool_], one: int, other: int, most_days: int, most_articles: int
) -> bool:
    if one == other or stories.leader[other] != other:
        return False
    # Two stories of an earlier run become one only through a new article. A full one takes no more.
    if not (is_growing[one] or is_growing[other]):
        return False
    if max(stories.settled[one], stories.settled[other]) and (
        max(stories.settled[one], 1) + max(stories.settled[other], 1) > most_articles
    ):
        return False
    if stories.first_day[one] == np.inf or stories.first_day[other] == np.inf:
        return True
    start = max(stories.first_day[one], stories.first_day[other])
    return bool(start - min(stories.last_day[one], stories.last_day[other]) <= most_days)


@compiled()
def _join(
    alike: Matrix, timely: Matrix, stories: _Stories, is_growing: NDArray[np.bool_], kept: int, gone: int
) -> None:
    ours = stories.size[kept] / (stories.size[kept] + stories.size[gone])
    theirs = np.float32(1) - ours
    within = ours**2 * stories.coherence[kept] + theirs**2 * stories.coherence[gone]
    stories.coherence[kept] = max(within + 2 * ours * theirs * timely[kept, gone], _LEAST_COHERENCE)
    stories.bar[kept] = ours * stories.bar[kept] + theirs * stories.bar[gone]
    stories.crowd[kept] = ours * stories.crowd[kept] + theirs * stories.crowd[gone]
    stories.size[kept] += stories.size[gone]
    stories.settled[kept] += stories.settled[gone]
    stories.first_day[kept] = min(stories.first_day[kept], stories.first_day[gone])
    stories.last_day[kept] = max(stories.last_day[kept], stories.last_day[gone])
    is_growing[kept] |= is_growing[gone]
    for other in range(len(alike)):
        if stories.leader[other] == gone:
            stories.leader[other] = kept
        elif stories.leader[other] == other:
            alike[kept, other] = alike[other, kept] = ours * alike[kept, other] + theirs * alike[gone, other]
            timely[kept, other] = timely[other, kept] = ours * timely[kept, other] + theirs * timely[gone, other]
