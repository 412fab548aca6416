"""Each byte of a file is fetched once, however many tasks there are."""

import gzip
import io
import json
import zipfile
from dataclasses import replace
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from local_s3 import bucket  # noqa: F401
from mdsum_udfs.readers import read_rows
from mdsum_udfs.readers.archives import files_in
from mdsum_udfs.readers.files import find_sources
from mdsum_udfs.readers.streams import lines_starting_in
from mdsum_udfs.readers.tasks import plan_tasks
from reading import written

COLUMNS = frozenset({"text"})


def rows_of(parts):
    files = (file for part in parts for file in files_in(replace(part, columns=COLUMNS)))
    return [row.columns for file in files for row in read_rows(file)]


def zipped(texts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for number, text in enumerate(texts):
            archive.writestr(f"{number}.txt", text)
    return file.getvalue()


def parquet(texts):
    file = io.BytesIO()
    pq.write_table(pa.table({"text": texts}), file, row_group_size=7)
    return file.getvalue()


def jsonl(texts):
    return "".join(json.dumps({"text": text}) + "\n" for text in texts).encode()


WRITERS = {
    "a.jsonl": jsonl,
    "a.json": jsonl,
    "a.jsonl.gz": lambda texts: gzip.compress(jsonl(texts), 1),
    "a.csv": lambda texts: "\n".join(["text", *texts]).encode(),
    "a.src": lambda texts: "\n".join(texts).encode(),
    "a.zip": zipped,
    "a.parquet": parquet,
    "list.json": lambda texts: json.dumps([{"text": text} for text in texts], indent=1).encode(),
    "wide.jsonl": lambda texts: jsonl(texts).decode().encode("utf-16"),
}


@given(st.text("a\n", max_size=30), st.integers(1, 8))
def test_ranges_that_tile_a_file_give_each_line_once(text, count):
    edges = [len(text) * part // count for part in range(count + 1)]
    parts = [lines_starting_in(io.BytesIO(text.encode()), *edges[at : at + 2]).readlines() for at in range(count)]
    assert [line.decode() for part in parts for line in part] == text.splitlines(keepends=True)


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.zip", "a.parquet", "list.json", "wide.jsonl"])
def test_stripes_share_out_the_records_of_one_file(tmp_path, name):
    texts = [f"Text {number}." * 50 for number in range(50)]
    (file,) = find_sources([str(written(tmp_path, name, WRITERS[name](texts)))])
    shares = [rows_of([replace(file, stripe=stripe, stripes=3)]) for stripe in range(3)]
    assert sorted(row["text"] for share in shares for row in share) == sorted(texts)
    assert all(shares) == name.startswith("a.")


@pytest.mark.parametrize(("name", "tasks"), [("a.jsonl", 4), ("a.jsonl.gz", 1), ("a.csv", 1), ("a.src", 1)])
def test_each_byte_on_s3_is_fetched_once_and_in_large_blocks(bucket, name, tasks):  # noqa: F811
    chance = Random(0)
    data = WRITERS[name]([chance.randbytes(20_000).hex() for _ in range(600)])
    planned = plan_tasks(find_sources([bucket.put(name, data)]), cores=4, cut_lines=True)
    assert len(planned) == tasks
    assert len(rows_of(part for task in planned for part in task)) == 600
    print(f"{name}: {sum(bucket.sent):,} of {len(data):,} bytes in {len(bucket.sent)} requests")
    assert len(data) <= sum(bucket.sent) < 1.05 * len(data)
    assert len(bucket.sent) <= 6 * tasks
