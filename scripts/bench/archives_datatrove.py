"""From WARC files to deduplicated articles, beside datatrove: each as a whole process on all cores.

python scripts/bench/archives_datatrove.py DATA
"""

import argparse
import gzip
import io
import os
import re
import sys
import tempfile
from argparse import Namespace
from pathlib import Path
from random import Random

from harness import print_table, time_process

# The text between two tags, where it is long enough to be prose and has nothing that a script would.
_PROSE = re.compile(rb'(?<=>)[^<>{}"=;]{80,}(?=<)')
# One page in this many is an exact copy of the page before, at another address.
_COPY_EVERY = 5


def write_archives(data: Path, folder: Path, count: int) -> None:
    """Saved pages, again and again with their words shuffled. One file a core, which datatrove needs to use them."""
    from warcio.statusandheaders import StatusAndHeaders
    from warcio.warcwriter import WARCWriter

    from page_training.sets import load_pages

    def shuffled(prose: re.Match) -> bytes:
        first, *words, last = prose[0].split(b" ") if prose[0].count(b" ") else (prose[0], b"")
        return b" ".join([first, *random.sample(words, len(words)), last])

    random, cores, html = Random(0), os.cpu_count() or 1, b""
    pages = [page for page in load_pages(data) if not page.is_listing]
    folder.mkdir()
    for part in range(cores):
        with (folder / f"{part:03}.warc.gz").open("wb") as file:
            for number in range(part * count // cores, (part + 1) * count // cores):
                page = random.choice(pages)
                html = html if html and number % _COPY_EVERY == 0 else _PROSE.sub(shuffled, page.html)
                record = io.BytesIO()
                writer = WARCWriter(record, gzip=False)
                http = StatusAndHeaders("200 OK", [("Content-Type", "text/html; charset=utf-8")], "HTTP/1.1")
                fields = {"WARC-Identified-Payload-Type": "text/html"}
                url = f"https://{page.site}.example/news/story-number-{number}"
                parts = {"payload": io.BytesIO(html), "length": len(html), "http_headers": http}
                writer.write_record(writer.create_warc_record(url, "response", warc_headers_dict=fields, **parts))
                file.write(gzip.compress(record.getvalue(), 1))


def run_mdsum(archives: Path, output: Path) -> int:
    from pyspark.sql import functions as F

    from mdsum_spark.runs.kept_tables import FolderStore
    from mdsum_spark.runs.progress import Progress
    from mdsum_spark.runtime.session import session_for, size_of
    from mdsum_spark.stages.duplicates import find_duplicates
    from mdsum_spark.stages.read import read
    from mdsum_udfs.core.storage import Location
    from mdsum_udfs.readers.files import find_sources
    from mdsum_udfs.settings import Settings

    sources = find_sources([str(archives)])
    size = sum(source.size for source in sources)
    with session_for(Namespace(master=None, conf=[], jars=None), Settings(), size_of(size, False)) as spark:
        store = FolderStore(Location.of(output), Progress(lambda: (0, 0)))
        articles = read(spark, sources, Settings(), store).articles
        copies = find_duplicates(articles.select("doc_id", "text"), store=store)
        best = copies.where(F.col("doc_id") == F.col("best_copy")).select("doc_id")
        return store.keep("articles", articles.join(best, "doc_id", "left_semi")).count()


def run_datatrove(archives: Path, output: Path) -> int:
    """Its WARC reader, trafilatura and the four stages of MinHash, with their defaults."""
    import pyarrow.parquet as pq
    from datatrove.executor import LocalPipelineExecutor
    from datatrove.pipeline.dedup import minhash
    from datatrove.pipeline.extractors import Trafilatura
    from datatrove.pipeline.readers import ParquetReader, WarcReader
    from datatrove.pipeline.writers import ParquetWriter

    texts, signatures, buckets, copies, kept = (str(output / name) for name in ("t", "s", "b", "c", "articles"))
    files = len(list(archives.iterdir()))
    # By default it drops a page that takes a second, which would spare it the slowest.
    extractor = Trafilatura(timeout=60)
    first = [WarcReader(str(archives)), extractor, ParquetWriter(texts), minhash.MinhashDedupSignature(signatures)]
    stages = [
        (first, files),
        ([minhash.MinhashDedupBuckets(signatures, buckets)], minhash.MinhashConfig().num_buckets),
        ([minhash.MinhashDedupCluster(buckets, copies)], 1),
        ([ParquetReader(texts), minhash.MinhashDedupFilter(copies), ParquetWriter(kept)], files),
    ]
    for number, (pipeline, tasks) in enumerate(stages):
        workers = min(tasks, os.cpu_count() or 1)
        LocalPipelineExecutor(pipeline, tasks=tasks, workers=workers, logging_dir=str(output / f"log{number}")).run()
    return pq.read_table(kept, columns=["id"]).num_rows


PIPELINES = {"mdsum": run_mdsum, "datatrove": run_datatrove}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pages", type=int, default=20_000)
    parser.add_argument("--pipelines", nargs="+", default=list(PIPELINES))
    parser.add_argument("--run", help=argparse.SUPPRESS)  # in the timed process, where `data` is the scratch folder
    arguments = parser.parse_args()
    if name := arguments.run:
        kept = PIPELINES[name](arguments.data / "archives", arguments.data / name)
        (arguments.data / f"{name}.count").write_text(str(kept))
        return
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        write_archives(arguments.data, Path(scratch) / "archives", arguments.pages)
        for name in arguments.pipelines:
            timing = time_process([sys.executable, __file__, scratch, "--run", name])
            rows.append([name, timing.seconds, (Path(scratch) / f"{name}.count").read_text()])
    print_table([f"{arguments.pages:,} pages", "Seconds", "Articles kept"], rows)


if __name__ == "__main__":
    main()
