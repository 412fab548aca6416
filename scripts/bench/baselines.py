"""The baselines beside sumy's on one core: ROUGE, and processor time from raw text to summary."""

import argparse
import time
from collections.abc import Callable
from functools import partial

from baselines_sumy import SUMY_METHODS, sumy_summarizer
from harness import print_table, read_jsonl
from mdsum_udfs.core.cluster import Cluster
from mdsum_udfs.evaluation.rouge import rouge
from mdsum_udfs.methods.summarizer import summarize_clusters
from mdsum_udfs.settings import Settings

METHODS = ("lead", *SUMY_METHODS, "oracle")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clusters", help="JSON Lines with `documents` and `summary`")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    parser.add_argument("--first", type=int, help="only this many clusters")
    arguments = parser.parse_args()
    rows = list(read_jsonl(arguments.clusters))[: arguments.first]
    table = []
    for method in arguments.methods:
        systems = {
            "mdsum": partial(summarize, Settings(method=method, order="position")),
            "mdsum, --no-filters": partial(summarize, Settings(method=method, order="position", filters=False)),
        }
        if method in SUMY_METHODS:
            systems["sumy"] = sumy_summarizer(method)
        table += [[method, name, *measure(system, rows)] for name, system in systems.items()]
    print_table(["Method", "Implementation", "R-1", "R-2", "Length", "ms a cluster"], table)


def summarize(settings: Settings, row: dict) -> str:
    cluster = Cluster.from_texts(row["documents"], references=(row["summary"],))
    return summarize_clusters([cluster], settings)[0].summary


def measure(system: Callable[[dict], str], rows: list[dict]) -> list[float]:
    system({"documents": ["Imports are not timed. Neither is loading."], "summary": "Loading."})
    started = time.process_time()
    summaries = list(map(system, rows))
    milliseconds = 1000 * (time.process_time() - started) / len(rows)
    scores = rouge(summaries, [row["summary"] for row in rows], metrics=("rouge1", "rouge2"))
    return [100 * scores["rouge1_f"].mean(), 100 * scores["rouge2_f"].mean(), scores["length"].mean(), milliseconds]


if __name__ == "__main__":
    main()
