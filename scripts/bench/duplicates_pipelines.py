"""The two duplicate finders that the benchmarks time, each as a whole process on all cores.

python scripts/bench/duplicates_pipelines.py mdsum|datatrove DOCUMENTS OUT
"""

import os
import struct
import sys
from argparse import Namespace
from pathlib import Path


def run_mdsum(documents: Path, output: Path) -> None:
    from mdsum_spark.runs.kept_tables import FolderStore, read_parquet
    from mdsum_spark.runs.progress import Progress
    from mdsum_spark.runtime.session import session_for, size_of
    from mdsum_spark.stages.duplicates import find_duplicates
    from mdsum_udfs.core.storage import Location
    from mdsum_udfs.settings import Settings

    size = sum(file.stat().st_size for file in documents.iterdir())
    with session_for(Namespace(master=None, conf=[], jars=None), Settings(), size_of(size, False)) as spark:
        store = FolderStore(Location.of(output), Progress(lambda: (0, 0)))
        frame = read_parquet(spark, "doc_id string, text string", Location.of(documents))
        store.keep("groups", find_duplicates(frame, store=store))


def run_datatrove(documents: Path, output: Path) -> None:
    """Its signature, bucket and cluster stages, with their defaults. The stage that rewrites texts is left out."""
    from datatrove.executor import LocalPipelineExecutor
    from datatrove.pipeline.dedup import minhash
    from datatrove.pipeline.readers import ParquetReader

    signatures, buckets, groups = (str(output / name) for name in ("signatures", "buckets", "groups"))
    reader = ParquetReader(str(documents), id_key="doc_id")
    stages = [
        ([reader, minhash.MinhashDedupSignature(signatures)], len(list(documents.iterdir()))),
        ([minhash.MinhashDedupBuckets(signatures, buckets)], minhash.MinhashConfig().num_buckets),
        ([minhash.MinhashDedupCluster(buckets, groups, save_cluster_id=True)], 1),
    ]
    for number, (pipeline, tasks) in enumerate(stages):
        workers = min(tasks, os.cpu_count() or 1)
        LocalPipelineExecutor(pipeline, tasks=tasks, workers=workers, logging_dir=str(output / f"log{number}")).run()


def mdsum_groups(documents: Path, output: Path) -> dict[str, object]:
    import pyarrow.parquet as pq

    rows = pq.read_table(output / "groups", filters=[("copies", ">", 1)]).to_pylist()
    return {row["doc_id"]: row["best_copy"] for row in rows}


def datatrove_groups(documents: Path, output: Path) -> dict[str, object]:
    """It names a document by its task and its row, and its reader passes over empty texts."""
    import pyarrow.parquet as pq

    groups = {}
    for task, file in enumerate(sorted(documents.iterdir())):
        ids = [row["doc_id"] for row in pq.read_table(file).to_pylist() if row["text"]]
        members = struct.iter_unpack("<II", (output / "groups" / f"{task:06}.clusters").read_bytes())
        groups |= {ids[row]: group for row, group in members}
    return groups


PIPELINES = {"mdsum": (run_mdsum, mdsum_groups), "datatrove": (run_datatrove, datatrove_groups)}

if __name__ == "__main__":
    name, source, target = sys.argv[1:]
    PIPELINES[name][0](Path(source), Path(target))
