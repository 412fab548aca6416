"""Runs every system of the paper on a cluster before and after refinement, embedding each sentence once."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.batching import run_together
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.evaluation.rouge.scoring import score_pairs
from mdsum_udfs.methods import method_of
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.methods.selection import Budget, Selection
from mdsum_udfs.models import Embedder
from mdsum_udfs.ordering import position
from mdsum_udfs.papers.huang.thresholds import THRESHOLDS, judge_thresholds
from mdsum_udfs.settings import Settings
from mdsum_udfs.text.prepared import PreparedCluster
from mdsum_udfs.text.scan import scan

BASELINES = {"Lead-3": "lead", "LexRank": "lexrank", "TextRank": "textrank", "SumBasic": "sumbasic", "KLSum": "klsum"}
SYNONYMS = {
    "N.": ("noun",),
    "N.+V.": ("noun", "verb"),
    "N.+Adj.": ("noun", "adjective"),
    "N.+V.+Adj.": ("noun", "verb", "adjective"),
}
UNCLUSTERED = {name: f"{name}, no clustering" for name in SYNONYMS}
NOUNS, K_MEANS = "N.", "N., k-means"
METRICS = ("rouge1", "rouge2", "rougeSU")
MEASURES = (*(f"{metric}_f" for metric in METRICS), "length", "redundancy")
# Section 5.1.3 says "about the same length or even shorter" than the reference, and gives no figure.
_ABOUT_AS_LONG = 1.1

_SYSTEMS: dict[str, dict[str, Any]] = {
    **{name: {"method": method} for name, method in BASELINES.items()},
    **{name: {"parts_of_speech": parts} for name, parts in SYNONYMS.items()},
    **{UNCLUSTERED[name]: {"parts_of_speech": parts, "clustering": "none"} for name, parts in SYNONYMS.items()},
    K_MEANS: {"clustering": "kmeans"},
}


def run_systems(
    originals: Sequence[Cluster], refined: Sequence[Cluster | None], settings: Settings, embed: Embedder
) -> list[dict[str, Any]]:
    """For each cluster, the `scores` of every system on both versions, and the refined one's `validity`."""
    embed = _remembering(embed)
    # Most clusters leave refinement as they came, and are then summarized only once.
    prepared = {cluster: prepare(cluster, settings) for cluster in dict.fromkeys([*originals, *filter(None, refined)])}
    scores = {name: _run_system(prepared, settings, embed, options) for name, options in _SYSTEMS.items()}
    short = [prepared[cluster] for cluster in originals if _is_as_short_as_its_reference(cluster)]
    whole = _score(short, [range(len(cluster.sentences)) for cluster in short], settings)
    judged = [judge_thresholds(prepared[cluster], THRESHOLDS) if cluster else [] for cluster in refined]
    return [
        {
            "scores": [
                {"data": data, "system": name, **(in_its_place or scores[name][cluster])}
                for data, cluster, in_its_place in (("original", before, whole.get(before)), ("refined", after, None))
                if cluster and cluster.references
                for name in _SYSTEMS
            ],
            "validity": validity,
        }
        for before, after, validity in zip(originals, refined, run_together(judged, embed), strict=True)
    ]


def _run_system(
    prepared: dict[Cluster, PreparedCluster], settings: Settings, embed: Embedder, options: dict[str, Any]
) -> dict[Cluster, dict[str, Any]]:
    # Every sentence is embedded for k-means anyway, so the shortcuts would save nothing.
    settings = Settings.of(settings, **options, shortcuts=False)
    select = method_of(settings).select
    clusters = [cluster for cluster in prepared.values() if cluster.source.references]
    tasks = [select(cluster, Budget(), settings) if cluster.sentences else Selection({}) for cluster in clusters]
    orders = [
        position.order(cluster, selection.scores, settings)
        for cluster, selection in zip(clusters, run_together(tasks, embed), strict=True)
    ]
    return _score(clusters, orders, settings)


def _is_as_short_as_its_reference(cluster: Cluster) -> bool:
    """Before refinement, all the sentences of such a cluster are its summary, whatever the system (5.1.3)."""
    words = sum(len(scan(document.text).hashes) for document in cluster.documents)
    lengths = [len(scan(reference).hashes) for reference in cluster.references]
    return bool(lengths) and words <= _ABOUT_AS_LONG * fmean(lengths)


def _score(
    clusters: Sequence[PreparedCluster], orders: Sequence[Iterable[int]], settings: Settings
) -> dict[Cluster, dict[str, Any]]:
    summaries = [
        "\n".join(cluster.sentences[index].text for index in order)
        for cluster, order in zip(clusters, orders, strict=True)
    ]
    sources = [cluster.source for cluster in clusters]
    columns = score_pairs(
        summaries, [each.references for each in sources], settings, [each.language for each in sources]
    )
    return {source: {name: columns[name][row].item() for name in MEASURES} for row, source in enumerate(sources)}


def _remembering(embed: Embedder) -> Embedder:
    vectors: dict[str, NDArray[np.float32]] = {}

    def embed_new(texts: Sequence[str]) -> NDArray[np.float32]:
        if new := [text for text in dict.fromkeys(texts) if text not in vectors]:
            vectors.update(zip(new, embed(new), strict=True))
        return np.array([vectors[text] for text in texts])

    return embed_new
