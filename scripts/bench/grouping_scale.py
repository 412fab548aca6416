"""Times `mdsum group --preset fast`, whole process, on a corpus's documents and on a tenth of them."""

import argparse
import hashlib
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from harness import MDSUM, print_table, time_process
from labelled import b_cubed
from mdsum_spark.runs.folder import RunFolder


def write_loose_articles(clusters: list[dict], path: Path) -> tuple[int, dict[str, str]]:
    """Returns how many there are, and the true story of each one that is not labelled as noise."""
    articles, true = {}, {}
    for cluster in clusters:
        for position, (text, is_noise) in enumerate(zip(cluster["documents"], cluster["noisy"], strict=True)):
            doc_id = hashlib.sha256(f"{cluster['id']} {position}".encode()).hexdigest()[:16]
            articles[doc_id] = text
            if not is_noise:
                true[doc_id] = cluster["id"]
    shuffled = sorted(articles)
    pq.write_table(
        pa.table({"doc_id": shuffled, "text": [articles[name] for name in shuffled]}), path, row_group_size=5000
    )
    return len(articles), true


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="Parquet folder of clusters with id, documents and noisy")
    parser.add_argument("--every", type=int, nargs="+", default=[10, 1], help="a run on every Nth cluster, for each N")
    arguments = parser.parse_args()
    clusters = pq.read_table(arguments.corpus, columns=["id", "documents", "noisy"]).to_pylist()
    rows = []
    for step in arguments.every:
        with tempfile.TemporaryDirectory() as scratch:
            articles, out = Path(scratch) / "articles.parquet", Path(scratch) / "out"
            count, true = write_loose_articles(clusters[::step], articles)
            timing = time_process([*MDSUM, "group", articles, "-o", out, "--preset", "fast"])
            stories = {row["cluster_id"]: row["documents"] for row in RunFolder(out).rows("clusters")}
        found = {
            each["doc_id"]: story
            for story, documents in stories.items()
            for each in documents
            if each["doc_id"] in true
        }
        memory = (timing.driver_megabytes, timing.worker_megabytes, timing.jvm_megabytes)
        rows.append([f"{count:,}", timing.seconds, *memory, *(f"{figure:.3f}" for figure in b_cubed(found, true))])
    print_table(["Articles", "Seconds", "Driver MB", "Worker MB", "JVM MB", "Precision", "Recall", "F1"], rows)


if __name__ == "__main__":
    main()
