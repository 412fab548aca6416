"""From WARC files to deduplicated articles, beside datatrove: each as a whole process on all cores."""

import argparse
import gzip
import io
import os
import re
import sys
import tempfile
from pathlib import Path
from random import Random

import pyarrow.parquet as pq
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from harness import ROOT, print_table
from mdsum_udfs.pages import extract
from pipelines import time_pipeline

sys.path.append(str(ROOT / "scripts"))
from page_training.sets import Page, load_pages

# The text between two tags, where it is long enough to be prose and has nothing that a script would.
_PROSE = re.compile(rb'(?<=>)[^<>{}"=;]{80,}(?=<)')
# One page in this many is an exact copy of the page before, at another address.
_COPY_EVERY = 5


def write_archives(pages: list[Page], folder: Path, count: int) -> None:
    """Saved pages, again and again with their words shuffled. One file a core, which datatrove needs to use them."""

    def shuffled(prose: re.Match) -> bytes:
        first, *words, last = prose[0].split(b" ") if prose[0].count(b" ") else (prose[0], b"")
        return b" ".join([first, *random.sample(words, len(words)), last])

    random, cores, html = Random(0), os.cpu_count() or 1, b""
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pages", type=int, default=20_000)
    parser.add_argument("--pipelines", nargs="+", default=["mdsum", "datatrove"])
    arguments = parser.parse_args()
    pages = [page for page in load_pages(arguments.data) if not page.is_listing]
    for page in pages[::50]:
        extract(page.html)  # Numba compiles once a machine, which is not timed
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        archives = Path(scratch, "archives")
        write_archives(pages, archives, arguments.pages)
        for name in arguments.pipelines:
            timing = time_pipeline(f"{name}_archives", archives, Path(scratch, name))
            rows.append([name, timing.seconds, pq.read_table(Path(scratch, name, "articles"), columns=[]).num_rows])
    print_table([f"{arguments.pages:,} pages", "Seconds", "Articles kept"], rows)


if __name__ == "__main__":
    main()
