"""Megabytes of text a second for each reader, on one core: python scripts/bench/reading_speed.py ARTICLES [MEGABYTES]

The articles, in JSON Lines with `title`, `date` and `text`, are written again in each format. The clock
covers all that a task does, from the file's bytes to records with their dates, languages and other columns.
"""

import csv
import gzip
import html
import io
import itertools
import json
import sys
import tarfile
import tempfile
import textwrap
import time
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from harness import print_table, read_jsonl
from mdsum_udfs.readers.corpus import read_records
from mdsum_udfs.readers.files import find_sources
from mdsum_udfs.settings import Settings

ROUNDS = 3


def lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def as_html(text):
    return "".join(f"<p>{html.escape(line)}</p>" for line in text.split("\n"))


def write_csv(path, rows):
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])


def write_workbook(path, rows):
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for cells in (rows[0].keys(), *(row.values() for row in rows)):
        sheet.append(list(cells))
    book.save(path)


def write_feed(path, rows):
    item = "<item><title>{}</title><pubDate>{}</pubDate><description><![CDATA[{}]]></description></item>"
    items = "".join(item.format(html.escape(row["title"]), row["date"], as_html(row["text"])) for row in rows)
    path.write_text(f'<rss version="2.0"><channel><title>Post</title>{items}</channel></rss>')


def write_zip(path, rows):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, row in enumerate(rows):
            archive.writestr(f"{number}.txt", row["text"])


def write_tar(path, rows):
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        for number, row in enumerate(rows):
            data, entry = json.dumps(row).encode(), tarfile.TarInfo(f"{number}.json")
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))


def write_export(layout):
    def write(path, rows):
        wrapped = ("\n\n".join(map(textwrap.fill, row["text"].split("\n"))) for row in rows)
        path.write_text("".join(layout.format(**row, body=body) for row, body in zip(rows, wrapped, strict=True)))

    return write


WRITERS = {
    ("JSON Lines", "a.jsonl"): lambda path, rows: path.write_text(lines(rows)),
    ("JSON Lines, gzip", "a.jsonl.gz"): lambda path, rows: path.write_bytes(gzip.compress(lines(rows).encode(), 6)),
    ("JSON Lines with HTML in each text", "html.jsonl"): lambda path, rows: path.write_text(
        lines(row | {"text": as_html(row["text"])} for row in rows)
    ),
    ("JSON Lines with three other columns", "wide.jsonl"): lambda path, rows: path.write_text(
        lines(row | {"author": "Ida Quill", "views": 7, "tags": ["a", "b"]} for row in rows)
    ),
    ("JSON, wrapped", "a.json"): lambda path, rows: path.write_text(
        json.dumps({"response": {"results": rows}}, indent=1)
    ),
    ("CSV", "a.csv"): write_csv,
    ("Parquet", "a.parquet"): lambda path, rows: pa.parquet.write_table(pa.Table.from_pylist(rows), path),
    ("Arrow", "a.arrow"): lambda path, rows: pa.feather.write_feather(pa.Table.from_pylist(rows), path),
    ("Multi-News", "a.src"): lambda path, rows: path.write_text(
        "".join(row["text"].replace("\n", "NEWLINE_CHAR") + " ||||| \n" for row in rows)
    ),
    ("Excel", "a.xlsx"): write_workbook,
    ("RSS", "a.rss"): write_feed,
    ("Nexis", "nexis.txt"): write_export(
        "1 of 9 DOCUMENTS\n\nPost\n\nMarch 13, 2024\n\n{title}\n\nLENGTH: 9\n\n{body}\n\n"
    ),
    ("Factiva", "factiva.txt"): write_export(
        "{title}\n\n9 words\n13 March 2024\nPost\nPOST\nEnglish\n\n{text}\n\nDocument POST000020240313ek3d00001\n\n"
    ),
    ("Zip of text files", "a.zip"): write_zip,
    ("tar.gz of JSON files", "a.tar.gz"): write_tar,
}


def seconds_to_read(path, count):
    (source,) = find_sources([str(path)])
    started = time.process_time()
    assert sum(record["kind"] != "rejected" for record in read_records(source, Settings())) == count
    return time.process_time() - started


def main(path, megabytes="20"):
    articles = [
        {name: ILLEGAL_CHARACTERS_RE.sub(" ", row[name]) for name in ("title", "date", "text")}
        for row in read_jsonl(path)
    ]
    mean_bytes = sum(len(row["text"].encode()) for row in articles) / len(articles)
    rows = list(itertools.islice(itertools.cycle(articles), int(float(megabytes) * 1e6 / mean_bytes)))
    text_megabytes = sum(len(row["text"].encode()) for row in rows) / 1e6
    table = []
    with tempfile.TemporaryDirectory() as folder:
        for (label, name), write in WRITERS.items():
            write(Path(folder, name), rows)
            seconds = min(seconds_to_read(Path(folder, name), len(rows)) for _ in range(ROUNDS))
            table.append((label, round(text_megabytes / seconds), f"{len(rows) / seconds:,.0f}"))
    print_table(("Format", "MB of text a second", "Articles a second"), table)


if __name__ == "__main__":
    main(*sys.argv[1:])
