"""mdsum's and datatrove's pipelines, each timed as a whole process on all cores: pipelines.py NAME INPUT OUT"""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def time_pipeline(name: str, source: Path, output: Path):
    from harness import time_process

    return time_process([sys.executable, __file__, name, source, output])


@contextmanager
def _mdsum_job(source: Path, output: Path) -> Iterator[tuple]:
    from mdsum_spark.runs.kept_tables import FolderStore
    from mdsum_spark.runs.progress import Progress
    from mdsum_spark.runtime.session import session_for, size_of
    from mdsum_udfs.core.storage import Location
    from mdsum_udfs.settings import Settings

    size = sum(file.stat().st_size for file in source.iterdir())
    with session_for(Namespace(master=None, conf=[], jars=None), Settings(), size_of(size, False)) as spark:
        yield spark, FolderStore(Location.of(output), Progress(lambda: (0, 0)))


def mdsum_duplicates(texts: Path, output: Path) -> None:
    from mdsum_spark.runs.kept_tables import read_parquet
    from mdsum_spark.stages.duplicates import find_duplicates
    from mdsum_udfs.core.storage import Location

    with _mdsum_job(texts, output) as (spark, store):
        frame = read_parquet(spark, "doc_id string, text string", Location.of(texts))
        store.keep("groups", find_duplicates(frame, store=store))


def mdsum_archives(archives: Path, output: Path) -> None:
    from pyspark.sql import functions as F

    from mdsum_spark.stages.duplicates import find_duplicates
    from mdsum_spark.stages.read import read
    from mdsum_udfs.readers.files import find_sources
    from mdsum_udfs.settings import Settings

    with _mdsum_job(archives, output) as (spark, store):
        articles = read(spark, find_sources([str(archives)]), Settings(), store).articles
        copies = find_duplicates(articles.select("doc_id", "text"), store=store)
        best = copies.where(F.col("doc_id") == F.col("best_copy")).select("doc_id")
        store.keep("articles", articles.join(best, "doc_id", "left_semi"))


def _run_minhash(reading: list, files: int, output: Path, *later: tuple[list, int], **grouping: bool) -> None:
    """datatrove's signature, bucket and cluster stages, with their defaults. A stage is its steps and its tasks."""
    from datatrove.executor import LocalPipelineExecutor
    from datatrove.pipeline.dedup import minhash

    signatures, buckets, groups = (str(output / name) for name in ("signatures", "buckets", "groups"))
    stages = [
        ([*reading, minhash.MinhashDedupSignature(signatures)], files),
        ([minhash.MinhashDedupBuckets(signatures, buckets)], minhash.MinhashConfig().num_buckets),
        ([minhash.MinhashDedupCluster(buckets, groups, **grouping)], 1),
        *later,
    ]
    for number, (pipeline, tasks) in enumerate(stages):
        workers = min(tasks, os.cpu_count() or 1)
        LocalPipelineExecutor(pipeline, tasks=tasks, workers=workers, logging_dir=str(output / f"log{number}")).run()


def datatrove_duplicates(texts: Path, output: Path) -> None:
    """The stage that rewrites texts is left out."""
    from datatrove.pipeline.readers import ParquetReader

    reader = ParquetReader(str(texts), id_key="doc_id")
    _run_minhash([reader], len(list(texts.iterdir())), output, save_cluster_id=True)


def datatrove_archives(archives: Path, output: Path) -> None:
    from datatrove.pipeline.dedup.minhash import MinhashDedupFilter
    from datatrove.pipeline.extractors import Trafilatura
    from datatrove.pipeline.readers import ParquetReader, WarcReader
    from datatrove.pipeline.writers import ParquetWriter

    texts, groups, kept = (str(output / name) for name in ("texts", "groups", "articles"))
    files = len(list(archives.iterdir()))
    # By default it drops a page that takes a second, which would spare it the slowest.
    reading = [WarcReader(str(archives)), Trafilatura(timeout=60), ParquetWriter(texts)]
    filtering = [ParquetReader(texts), MinhashDedupFilter(groups), ParquetWriter(kept)]
    _run_minhash(reading, files, output, (filtering, files))


if __name__ == "__main__":
    globals()[sys.argv[1]](*map(Path, sys.argv[2:]))
