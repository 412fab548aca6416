"""Chosen sentences that must stay together. Orderers move whole runs, so none parts one from the one it needs."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from mdsum_udfs.text.prepared import PreparedCluster

Picks: TypeAlias = Mapping[int, float]  # chosen sentence to the method's score
Run: TypeAlias = list[int]


def runs_of(cluster: PreparedCluster, picks: Picks) -> list[Run]:
    """Each self-standing pick with those that lean on it, sorted by position and then by document.

    A pick that stands between the two in their article joins their run, which thus keeps the article's order.
    """
    runs: list[Run] = []
    for index in sorted(picks):
        run, needed = [index], cluster.sentences[index].needs
        while needed is not None and needed in picks and run[0] > needed:
            run = runs.pop() + run
        runs.append(run)
    return sorted(runs, key=lambda run: cluster.sentences[run[0]].position)


def joined(runs: Iterable[Run]) -> list[int]:
    return [index for run in runs for index in run]


def seam(cluster: PreparedCluster, first: Run, second: Run) -> tuple[str, str]:
    """The two sentences that meet when `second` follows `first`."""
    return cluster.sentences[first[-1]].text, cluster.sentences[second[0]].text
