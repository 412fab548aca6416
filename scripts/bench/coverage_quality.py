"""ROUGE of the coverage method beside the baselines, and of the trained model under cross-validation.

python scripts/bench/coverage_quality.py DEV.jsonl --multilingual MULTILING.jsonl --folds 5
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import msgspec
import numpy as np

from harness import print_table, read_jsonl
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.evaluation.rouge import rouge
from mdsum_udfs.methods.coverage.salience.examples import examples_of
from mdsum_udfs.methods.coverage.salience.training import FEWEST_STORIES, train
from mdsum_udfs.methods.prepare import prepare
from mdsum_udfs.methods.summarizer import summarize_clusters
from mdsum_udfs.settings import Settings

HEADER = ["R-1", "R-2", "Length", "R-1, `val`", "R-2, `val`", "R-1, `train`", "R-2, `train`"]


def read_clusters(path: Path) -> list[Cluster]:
    return [
        Cluster.from_texts(
            row["documents"],
            row["id"],
            references=tuple(row.get("summaries") or [row["summary"]]),
            language=row.get("language"),
        )
        for row in read_jsonl(path)
    ]


def summaries(clusters: list[Cluster], **options: object) -> list[str]:
    return [summary.summary for summary in summarize_clusters(clusters, Settings.of(**options))]


def scores(clusters: list[Cluster], texts: list[str]) -> tuple[np.ndarray, np.ndarray, int]:
    references = [list(cluster.references) for cluster in clusters]
    result = rouge(texts, references, metrics=("rouge1", "rouge2"), language=clusters[0].language)
    return 100 * result["rouge1_f"], 100 * result["rouge2_f"], round(result["length"].mean())


def figures(clusters: list[Cluster], texts: list[str]) -> list[object]:
    one, two, length = scores(clusters, texts)
    is_val = np.array([cluster.cluster_id.startswith("val") for cluster in clusters])
    return [one.mean(), two.mean(), length, *(each[part].mean() for part in (is_val, ~is_val) for each in (one, two))]


def cross_validated(clusters: list[Cluster], folds: int) -> list[str]:
    examples = [examples_of(prepare(cluster, Settings()), seed=0) for cluster in clusters]
    texts = [""] * len(clusters)
    with tempfile.TemporaryDirectory() as folder:
        for fold in range(folds):
            taught = [found for number, found in enumerate(examples) if found and number % folds != fold]
            stories = Counter(key for found in taught for key in found.all_keys.tolist())
            model = train(taught, {key: count for key, count in stories.items() if count >= FEWEST_STORIES}, seed=0)
            file = Path(folder) / f"{fold}.json"
            file.write_bytes(msgspec.json.encode(model))
            texts[fold::folds] = summaries(clusters[fold::folds], salience_model=file)
    return texts


def multilingual(path: Path) -> None:
    by_language = defaultdict(list)
    for cluster in read_clusters(path):
        by_language[cluster.language].append(cluster)
    methods = ("coverage", "lead", "lexrank")
    rows = []
    for language, clusters in sorted(by_language.items()):
        results = (scores(clusters, summaries(clusters, method=method, words=250)) for method in methods)
        rows.append([language, *(f"{one.mean():.1f} / {two.mean():.1f} ({length})" for one, two, length in results)])
    print_table(["Language", *methods], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clusters", type=Path, nargs="?")
    parser.add_argument("--multilingual", type=Path)
    parser.add_argument("--folds", type=int, help="also cross-validate the trained model")
    arguments = parser.parse_args()
    if arguments.clusters:
        clusters = read_clusters(arguments.clusters)
        systems = {
            "`lexrank`, 260 words": summaries(clusters, method="lexrank", words=260),
            "`lead`, 260 words": summaries(clusters, method="lead", words=260),
            "`coverage`, `fast`": summaries(clusters, preset="fast"),
            "`coverage`, `default`": summaries(clusters),
        }
        if arguments.folds:
            systems[f"`coverage`, trained, {arguments.folds} folds"] = cross_validated(clusters, arguments.folds)
        print_table(["System", *HEADER], [[name, *figures(clusters, texts)] for name, texts in systems.items()])
    if arguments.multilingual:
        multilingual(arguments.multilingual)


if __name__ == "__main__":
    main()
