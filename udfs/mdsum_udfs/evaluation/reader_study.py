"""The reader study of Huang et al. (5.3): blind versions of each summary to rate and rank, and their tally."""

import hashlib
import string
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from mdsum_udfs.evaluation.statistics import Interval, interval
from mdsum_udfs.readers.source import BadRecordError

RATINGS = range(1, 6)
LETTERS = string.ascii_uppercase


class Version(NamedTuple):
    item: str  # the one link between the sheet and the key
    cluster_id: str
    letter: str
    system: str
    summary: str


class Answer(NamedTuple):
    system: str
    rating: int | None
    rank: int | None  # 1 is the best


@dataclass(frozen=True)
class Tally:
    system: str
    shares: list[float]  # of its ratings, those at each of RATINGS
    ratings: int
    rating: Interval | None
    rank_score: Interval | None  # as in the paper, the best of three versions scores 3


def blind_versions(cluster_id: str, summaries: Mapping[str, str], seed: int) -> list[Version]:
    """Each system's summary under a letter. The letters are dealt anew for each story."""
    systems = sorted(summaries)
    Random(f"{seed} {cluster_id} {sorted(summaries.values())}").shuffle(systems)
    # From all that the story's rows show and hide, so that a sheet fits no key but its own.
    digest = hashlib.sha256(ascii((cluster_id, [(name, summaries[name]) for name in systems])).encode()).hexdigest()
    return [
        Version(f"item-{digest[:10]}-{letter.lower()}", cluster_id, letter, system, summaries[system])
        for letter, system in zip(LETTERS, systems, strict=False)
    ]


def read_mark(cell: object, highest: int, what: str) -> int | None:
    """A whole number from 1 to `highest`, or None for an empty cell."""
    text = "" if cell is None else str(cell).strip()
    if not text:
        return None
    for number in range(1, highest + 1):
        if text.replace(",", ".") in (f"{number}", f"{number}.0", f"{number}.00"):
            return number
    raise BadRecordError(f"{what} must be a whole number from 1 to {highest}, not {text[:40]!r}")


def tally(answers: Iterable[Answer], systems: list[str], seed: int) -> list[Tally]:
    by_system = defaultdict(list)
    for answer in answers:
        by_system[answer.system].append(answer)
    tallies = []
    for system in systems:
        ratings = sorted(answer.rating for answer in by_system[system] if answer.rating)
        scores = sorted(len(systems) + 1 - answer.rank for answer in by_system[system] if answer.rank)
        shares = [ratings.count(level) / max(len(ratings), 1) for level in RATINGS]
        rating, rank_score = (interval(values, seed) if values else None for values in (ratings, scores))
        tallies.append(Tally(system, shares, len(ratings), rating, rank_score))
    return tallies
