"""Choose the sentences that cover most: a lazy greedy pass, then exchanges while they help."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.compiled import compiled
from mdsum_udfs.core.inlined import inlined

LENGTH_EXPONENT = 0.85
LONGEST_CHAIN = 3
# A sentence also repeats a much longer one that holds this share of its content stems. A bare name is no repeat.
_CONTAINED = 0.6
_FEWEST_STEMS = 6
# "Voted on Monday to strike" and "called off the strike on Wednesday" share most of their words.
_CONTAINED_ON_ANOTHER_DAY = 0.75
_LONGEST_JUMP = 20
# Exchanges and repeat checks are quadratic in a summary's sentences, so they stop at these many.
MOST_EXCHANGED = 40
MOST_COMPARED = 200
DRAWS_AN_EXCHANGE = 5


class Problem(NamedTuple):
    concepts: NDArray[np.int64]  # sentence i has concepts[offsets[i]:offsets[i + 1]]
    offsets: NDArray[np.int64]
    gains: NDArray[np.float64]  # a concept's k-th use, from 0, gains gains[first_gain[concept] + k]
    first_gain: NDArray[np.int64]
    content: NDArray[np.int64]  # sentence i has the sorted content stems content[content_offsets[i]:...]
    content_offsets: NDArray[np.int64]
    appeal: NDArray[np.float64]  # multiplies a sentence's gain; at 0 it comes only when another needs it
    needs: NDArray[np.int64]  # -1 for a sentence that stands alone
    sizes: NDArray[np.int64]  # tokens
    costs: NDArray[np.int64]  # what each sentence takes from the limit
    price: float  # of a token: an exchange must gain more than the length that it adds is worth
    document: NDArray[np.int64]
    jump_price: float  # of the log of how many of its article's sentences a pick skips
    # Sentences of two articles say the same when their content stems reach the mean of their cosines.
    repeat_cosine: NDArray[np.float64]
    own_repeat_cosine: float  # for two sentences of one article
    weekdays: NDArray[np.int64]  # a bit for each that a sentence names


class _Summary(NamedTuple):
    """NumPy makes these arrays, since lists and array functions inside Numba cost seconds to compile."""

    picks: NDArray[np.int64]  # the first `size[0]` are the summary
    size: NDArray[np.int64]
    is_picked: NDArray[np.bool_]
    next_gain: NDArray[np.int64]  # for each concept, the index into `gains` of its next use
    said_before: NDArray[np.int64]  # for each of `concepts`, how often its sentence has used it already
    chain: NDArray[np.int64]  # the sentence on trial, and the unpicked ones that it needs
    queue: NDArray[np.int64]  # a heap of sentences, the densest first
    bounds: NDArray[np.float64]  # for each place in `queue`, the density when last worked out


@compiled()
def poisson_gains(
    expected: NDArray[np.float64], worth: NDArray[np.float64], first_gain: NDArray[np.int64]
) -> NDArray[np.float64]:
    """A concept's k-th use is worth the chance that a good summary uses it at least k times."""
    gains = np.zeros(first_gain[-1])
    for concept, mean in enumerate(expected):
        log_exactly = -mean
        at_least = 1.0
        for uses in range(first_gain[concept + 1] - first_gain[concept]):
            if uses:
                log_exactly += np.log(mean / uses)
            at_least -= np.exp(log_exactly)
            if at_least < 1e-9:
                break
            gains[first_gain[concept] + uses] = worth[concept] * at_least
    return gains


def search(
    problem: Problem, limit: int, seeds: NDArray[np.int64], draws: NDArray[np.int64]
) -> tuple[list[int], list[float]]:
    """Return the picks and what each adds to those before it.

    The seeds that fit are picked first, and stay. Each row of `draws` holds the random numbers of one exchange.
    """
    count = len(problem.costs)
    picks, best, gains = np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count)
    size, chain = np.zeros(1, np.int64), np.empty(LONGEST_CHAIN, np.int64)
    said_before = np.empty_like(problem.concepts)
    # A pick gives up its own place in the queue, and at most one follower takes it.
    queue, bounds = np.empty(count, np.int64), np.empty(count)
    is_picked, next_gain = np.zeros(count, np.bool_), problem.first_gain.copy()
    summary = _Summary(picks, size, is_picked, next_gain, said_before, chain, queue, bounds)
    chosen = _search(problem, summary, limit, seeds, draws, best, gains)
    return best[:chosen].tolist(), gains[:chosen].tolist()


@compiled(error_model="numpy")
def _search(
    problem: Problem,
    summary: _Summary,
    limit: int,
    seeds: NDArray[np.int64],
    draws: NDArray[np.int64],
    best: NDArray[np.int64],
    gains: NDArray[np.float64],
) -> int:
    """Write the best picks and their gains, and return how many there are."""
    for sentence in range(len(problem.costs)):
        for at in _uses(problem, sentence):
            concept = problem.concepts[at]
            summary.said_before[at] = summary.next_gain[concept] - problem.first_gain[concept]
            summary.next_gain[concept] += 1
        _release(problem, summary, sentence)
    for seed in seeds:
        _offer(problem, summary, limit, seed)
    fixed, chosen, best_value, banned = summary.size[0], 0, 0.0, -1
    for turn in range(len(draws) + 1):
        if turn:
            banned = _drop_some(problem, summary, best[:chosen], fixed, draws[turn - 1])
            newcomer = draws[turn - 1, 1] % len(problem.costs)
            if draws[turn - 1, 0] % 2 and problem.appeal[newcomer] > 0:
                _offer(problem, summary, limit, newcomer)
        _fill(problem, summary, limit, banned)
        value = _restart(problem, summary, summary.picks[: summary.size[0]], gains)
        for pick in summary.picks[: summary.size[0]]:
            value -= problem.price * problem.sizes[pick] + _jump(problem, summary, pick)
        if not turn or value > best_value + 1e-9:
            chosen, best_value = summary.size[0], value
            for place in range(chosen):
                best[place] = summary.picks[place]
        if chosen <= fixed or (not turn and chosen > MOST_EXCHANGED):
            break
    _restart(problem, summary, best[:chosen], gains)
    return chosen


@inlined
def _drop_some(
    problem: Problem, summary: _Summary, picks: NDArray[np.int64], fixed: int, draw: NDArray[np.int64]
) -> int:
    """Start again from `picks`, less up to three and whatever leans on them. Return the first that was drawn."""
    _clear(problem, summary)
    free = len(picks) - fixed
    for place in range(len(picks)):
        needed = problem.needs[picks[place]]
        stays = needed < 0 or summary.is_picked[needed]
        for at in range(2, 3 + draw[0] % 3):
            stays &= place != fixed + draw[at] % free
        if stays:
            _add(problem, summary, picks[place])
    return picks[fixed + draw[2] % free]


@inlined
def _jump(problem: Problem, summary: _Summary, sentence: int) -> float:
    """The price of what is skipped above a sentence, which its writer took the reader to know."""
    above = sentence - 1
    while (
        above >= max(sentence - _LONGEST_JUMP, 0)
        and problem.document[above] == problem.document[sentence]
        and not summary.is_picked[above]
    ):
        above -= 1
    return problem.jump_price * np.log(sentence - above)


@inlined
def _offer(problem: Problem, summary: _Summary, limit: int, sentence: int) -> None:
    """Add a sentence and those it needs, if they fit and repeat nothing."""
    links = _chain(problem, summary, sentence, _room(problem, summary, limit))
    _add_unless_repeated(problem, summary, links)


@inlined
def _uses(problem: Problem, sentence: int) -> range:
    """Unsigned, as are the indices made from them, which Numba then need not test for counting from the end."""
    return range(np.uint64(problem.offsets[sentence]), np.uint64(problem.offsets[sentence + 1]))


@inlined
def _gain(problem: Problem, summary: _Summary, sentence: int) -> float:
    gain = 0.0
    for at in _uses(problem, sentence):
        gain += problem.gains[np.uint64(summary.next_gain[np.uint64(problem.concepts[at])] + summary.said_before[at])]
    return gain * problem.appeal[sentence]


@inlined
def _use(problem: Problem, summary: _Summary, sentence: int) -> None:
    for at in _uses(problem, sentence):
        summary.next_gain[np.uint64(problem.concepts[at])] += 1


@inlined
def _release(problem: Problem, summary: _Summary, sentence: int) -> None:
    for at in _uses(problem, sentence):
        summary.next_gain[np.uint64(problem.concepts[at])] -= 1


@inlined
def _add(problem: Problem, summary: _Summary, sentence: int) -> None:
    summary.picks[summary.size[0]] = sentence
    summary.size[0] += 1
    summary.is_picked[sentence] = True
    _use(problem, summary, sentence)


@inlined
def _clear(problem: Problem, summary: _Summary) -> None:
    for place in range(summary.size[0]):
        summary.is_picked[summary.picks[place]] = False
        _release(problem, summary, summary.picks[place])
    summary.size[0] = 0


@inlined
def _restart(problem: Problem, summary: _Summary, picks: NDArray[np.int64], gains: NDArray[np.float64]) -> float:
    """Make `picks` the summary. Write what each gains, and return the total."""
    _clear(problem, summary)
    total = 0.0
    for place in range(len(picks)):
        gains[place] = _gain(problem, summary, picks[place])
        _add(problem, summary, picks[place])
        total += gains[place]
    return total


@inlined
def _room(problem: Problem, summary: _Summary, limit: int) -> int:
    for place in range(summary.size[0]):
        limit -= problem.costs[summary.picks[place]]
    return limit


@inlined
def _chain(problem: Problem, summary: _Summary, sentence: int, room: int) -> int:
    """Put the sentence on trial, with the unpicked ones it needs. Return how many, or 0 if they do not fit."""
    links = 0
    while sentence >= 0 and not summary.is_picked[sentence]:
        room -= problem.costs[sentence]
        if room < 0 or links == LONGEST_CHAIN:
            return 0
        summary.chain[links] = sentence
        links += 1
        sentence = problem.needs[sentence]
    return links


@inlined
def _density(problem: Problem, summary: _Summary, links: int) -> float:
    gain, size = -_jump(problem, summary, summary.chain[links - 1]), 0
    for link in range(links):
        if link:
            _use(problem, summary, summary.chain[link - 1])
        gain += _gain(problem, summary, summary.chain[link])
        size += problem.sizes[summary.chain[link]]
    for link in range(links - 1):
        _release(problem, summary, summary.chain[link])
    return gain / size**LENGTH_EXPONENT


@inlined
def _fill(problem: Problem, summary: _Summary, limit: int, banned: int) -> None:
    """Add the densest chain while one fits. Gains only fall, so a stale density is an upper bound."""
    room = _room(problem, summary, limit)
    waiting = 0
    for sentence in range(len(problem.costs)):
        if problem.costs[sentence] <= room and problem.appeal[sentence] > 0 and not summary.is_picked[sentence]:
            summary.queue[waiting], summary.bounds[waiting] = sentence, np.inf
            waiting += 1
    while waiting and room > 0:
        sentence = summary.queue[0]
        links = _chain(problem, summary, sentence, room)
        is_allowed = links > 0
        for link in range(links):
            is_allowed &= summary.chain[link] != banned
        bound = -np.inf  # It leaves the queue.
        if is_allowed:
            density = _density(problem, summary, links)
            if (waiting > 1 and density < summary.bounds[1]) or (waiting > 2 and density < summary.bounds[2]):
                bound = density
            elif _add_unless_repeated(problem, summary, links):
                for link in range(links):
                    room -= problem.costs[summary.chain[link]]
                if sentence + 1 < len(problem.needs) and problem.appeal[sentence + 1]:
                    sentence, bound = sentence + 1, np.inf  # Its follower has just become cheaper.
        if bound == -np.inf:
            waiting -= 1
            sentence, bound = summary.queue[waiting], summary.bounds[waiting]
        _replace_first(summary.queue, summary.bounds, waiting, sentence, bound)


@inlined
def _replace_first(
    queue: NDArray[np.int64], bounds: NDArray[np.float64], size: int, sentence: int, bound: float
) -> None:
    """`heapq.heapreplace` without lists."""
    place = 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size:
            child += _goes_first(bounds[child + 1], queue[child + 1], bounds[child], queue[child])
        if _goes_first(bound, sentence, bounds[child], queue[child]):
            break
        queue[place], bounds[place], place = queue[child], bounds[child], child
    queue[place], bounds[place] = sentence, bound


@inlined
def _goes_first(bound: float, sentence: int, other_bound: float, other: int) -> bool:
    return (bound > other_bound) | ((bound == other_bound) & (sentence < other))


@inlined
def _add_unless_repeated(problem: Problem, summary: _Summary, links: int) -> bool:
    for link in range(links):
        for place in range(min(summary.size[0], MOST_COMPARED)):
            if _say_the_same(problem, summary.chain[link], summary.picks[place]):
                return False
    for link in range(links - 1, -1, -1):
        _add(problem, summary, summary.chain[link])
    return True


@inlined
def _say_the_same(problem: Problem, first: int, second: int) -> bool:
    content, offsets = problem.content, problem.content_offsets
    left, right, shared = offsets[first], offsets[second], 0
    while left < offsets[first + 1] and right < offsets[second + 1]:
        difference = content[left] - content[right]
        shared += difference == 0
        left += difference <= 0
        right += difference >= 0
    one = max(offsets[first + 1] - offsets[first], _FEWEST_STEMS)
    other = max(offsets[second + 1] - offsets[second], _FEWEST_STEMS)
    cosine = (problem.repeat_cosine[first] + problem.repeat_cosine[second]) / 2
    days = problem.weekdays[first], problem.weekdays[second]
    if days[0] and days[1] and not days[0] & days[1]:
        return shared >= _CONTAINED_ON_ANOTHER_DAY * min(one, other)
    if problem.document[first] == problem.document[second]:
        cosine = problem.own_repeat_cosine
    return shared >= min(_CONTAINED * min(one, other), cosine * np.sqrt(one * other))
