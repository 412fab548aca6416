"""Choose the sentences that cover most: a lazy greedy pass, then exchanges while they help."""

import heapq
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.compiled import compiled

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
    picks: list[int]
    is_picked: NDArray[np.bool_]
    next_gain: NDArray[np.int64]  # for each concept, the index into `gains` of its next use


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


@compiled()
def search(
    problem: Problem, limit: int, seeds: NDArray[np.int64], draws: NDArray[np.int64]
) -> tuple[list[int], list[float]]:
    """Return the picks and what each adds to those before it.

    The seeds that fit are picked first, and stay. Each row of `draws` holds the random numbers of one exchange.
    """
    summary = _Summary([0][:0], np.zeros(len(problem.costs), np.bool_), problem.first_gain.copy())
    for seed in seeds:
        _offer(problem, summary, limit, seed)
    fixed = len(summary.picks)
    _fill(problem, summary, limit, -1)
    best = summary.picks.copy()
    if fixed < len(best) <= MOST_EXCHANGED:
        best_value = _value(problem, summary)
        for draw in draws:
            if len(best) > fixed:
                _exchange(problem, summary, limit, best, fixed, draw)
                value = _value(problem, summary)
                if value > best_value + 1e-9:
                    best, best_value = summary.picks.copy(), value
    return best, _restart(problem, summary, best)


@compiled()
def _exchange(
    problem: Problem, summary: _Summary, limit: int, picks: list[int], fixed: int, draw: NDArray[np.int64]
) -> None:
    """Drop up to three of `picks` and whatever leans on them, maybe try a newcomer, and fill the room."""
    leaving = [picks[fixed + number % (len(picks) - fixed)] for number in draw[2 : 3 + draw[0] % 3]]
    staying = picks[:0]
    for pick in picks:
        if pick not in leaving and (problem.needs[pick] < 0 or problem.needs[pick] in staying):
            staying.append(pick)
    _restart(problem, summary, staying)
    newcomer = draw[1] % len(problem.costs)
    if draw[0] % 2 and problem.appeal[newcomer] > 0:
        _offer(problem, summary, limit, newcomer)
    _fill(problem, summary, limit, leaving[0])


@compiled()
def _value(problem: Problem, summary: _Summary) -> float:
    value = sum(_restart(problem, summary, summary.picks.copy()))
    for pick in summary.picks:
        value -= problem.price * problem.sizes[pick] + _jump(problem, summary, pick)
    return value


@compiled()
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


@compiled()
def _offer(problem: Problem, summary: _Summary, limit: int, sentence: int) -> None:
    """Add a sentence and those it needs, if they fit and repeat nothing."""
    space = np.empty(LONGEST_CHAIN, np.int64)
    chain = space[: _chain(problem, summary, sentence, _room(problem, summary, limit), space)]
    if not _repeats(problem, summary, chain):
        for link in chain[::-1]:
            _add(problem, summary, link)


@compiled()
def _use(problem: Problem, next_gain: NDArray[np.int64], sentence: int) -> float:
    gain = 0.0
    for at in range(problem.offsets[sentence], problem.offsets[sentence + 1]):
        concept = problem.concepts[at]
        gain += problem.gains[next_gain[concept]]
        next_gain[concept] += 1
    return gain * problem.appeal[sentence]


@compiled()
def _release(problem: Problem, next_gain: NDArray[np.int64], sentence: int) -> None:
    for at in range(problem.offsets[sentence], problem.offsets[sentence + 1]):
        next_gain[problem.concepts[at]] -= 1


@compiled()
def _add(problem: Problem, summary: _Summary, sentence: int) -> float:
    summary.picks.append(sentence)
    summary.is_picked[sentence] = True
    return _use(problem, summary.next_gain, sentence)


@compiled()
def _restart(problem: Problem, summary: _Summary, picks: list[int]) -> list[float]:
    while summary.picks:
        sentence = summary.picks.pop()
        summary.is_picked[sentence] = False
        _release(problem, summary.next_gain, sentence)
    return [_add(problem, summary, pick) for pick in picks]


@compiled()
def _room(problem: Problem, summary: _Summary, limit: int) -> int:
    for pick in summary.picks:
        limit -= problem.costs[pick]
    return limit


@compiled()
def _chain(problem: Problem, summary: _Summary, sentence: int, room: int, chain: NDArray[np.int64]) -> int:
    """Write the sentence and the unpicked ones it needs into `chain`. Return how many, or 0 if they do not fit."""
    count = 0
    while sentence >= 0 and not summary.is_picked[sentence]:
        room -= problem.costs[sentence]
        if room < 0 or count == LONGEST_CHAIN:
            return 0
        chain[count] = sentence
        count += 1
        sentence = problem.needs[sentence]
    return count


@compiled()
def _density(problem: Problem, summary: _Summary, chain: NDArray[np.int64]) -> float:
    gain, size = -_jump(problem, summary, chain[-1]), 0
    for sentence in chain:
        gain += _use(problem, summary.next_gain, sentence)
        size += problem.sizes[sentence]
    for sentence in chain:
        _release(problem, summary.next_gain, sentence)
    return gain / size**LENGTH_EXPONENT


@compiled()
def _fill(problem: Problem, summary: _Summary, limit: int, banned: int) -> None:
    """Add the densest chain while one fits. Gains only fall, so a stale density is an upper bound."""
    room = _room(problem, summary, limit)
    space = np.empty(LONGEST_CHAIN, np.int64)
    fitting = np.flatnonzero((problem.costs <= room) & (problem.appeal > 0) & ~summary.is_picked)
    queue = [(-np.inf, sentence) for sentence in fitting]
    while queue and room > 0:
        sentence = heapq.heappop(queue)[1]
        chain = space[: _chain(problem, summary, sentence, room, space)]
        if not len(chain) or banned in chain:
            continue
        density = _density(problem, summary, chain)
        if queue and density < -queue[0][0]:
            heapq.heappush(queue, (-density, sentence))
        elif not _repeats(problem, summary, chain):
            for link in chain[::-1]:
                _add(problem, summary, link)
                room -= problem.costs[link]
            follower = sentence + 1
            if follower < len(problem.needs) and problem.appeal[follower]:
                heapq.heappush(queue, (-np.inf, follower))  # It has just become cheaper.


@compiled()
def _repeats(problem: Problem, summary: _Summary, chain: NDArray[np.int64]) -> bool:
    for sentence in chain:
        for pick in summary.picks[:MOST_COMPARED]:
            if _say_the_same(problem, sentence, pick):
                return True
    return False


@compiled()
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
    if min(days) and not days[0] & days[1]:
        return shared >= _CONTAINED_ON_ANOTHER_DAY * min(one, other)
    if problem.document[first] == problem.document[second]:
        cosine = problem.own_repeat_cosine
    return shared >= min(_CONTAINED * min(one, other), cosine * np.sqrt(one * other))
