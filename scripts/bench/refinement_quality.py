"""Precision and recall of a run's `removed/` against the noise labels of Multi-News+.

python scripts/bench/refinement_quality.py RUN LABELLED.parquet [LABELLED.parquet ...]
"""

import argparse
from collections import defaultdict

import pyarrow.parquet as pq

from harness import print_table
from mdsum_spark.runs.folder import RunFolder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", help="the output of `mdsum refine` or `mdsum run`")
    parser.add_argument("labelled", nargs="+", help="Parquet files with `id` and `noisy`; only their rows are scored")
    arguments = parser.parse_args()

    rows = (row for path in arguments.labelled for row in pq.read_table(path, columns=["id", "noisy"]).to_pylist())
    labels = {row["id"]: row["noisy"] for row in rows}
    by_reason = defaultdict(list)
    for row in RunFolder(arguments.run).rows("removed", ["cluster_id", "position", "reason"]):
        if row["cluster_id"] in labels:
            by_reason[row["reason"]].append(labels[row["cluster_id"]][row["position"]])
    by_reason = dict(sorted(by_reason.items(), key=lambda item: -len(item[1])))
    by_reason["all"] = [label for removed in by_reason.values() for label in removed]

    noisy = sum(map(sum, labels.values()))
    print_table(
        ["Reason", "Removed", "Precision", "Recall"],
        [
            [reason, len(removed), f"{sum(removed) / len(removed):.3f}", f"{sum(removed) / noisy:.3f}"]
            for reason, removed in by_reason.items()
        ],
    )


if __name__ == "__main__":
    main()
