"""Files that are small on disk and vast once read get a clear refusal, in a process whose memory is capped."""

import io
import json
import subprocess
import sys
import tarfile
import zipfile
import zlib
from random import Random

import pytest

from conftest import ROOT
from reading import records_in, written

CASES = ROOT / "tests" / "cases" / "files"
READ_UNDER_A_CAP = """
import json, resource, sys, psutil, feedparser, openpyxl, pyarrow.parquet
from reading import records_in
cap = psutil.Process().memory_info().vms + (300 << 20)
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
print(json.dumps({record["file"]: record.get("reason") for record in records_in(sys.argv[1])}))
"""
RSS = '<?xml version="1.0"?>{}<rss version="2.0"><channel><item><description>{}</description></item></channel></rss>'


def zip_of_spaces(name, megabytes):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=4) as archive,
        archive.open(name, "w") as member,
    ):
        for _ in range(megabytes):
            member.write(b" " * 1_000_000)
    return file.getvalue()


def workbook_with(sheet):
    file = io.BytesIO()
    with zipfile.ZipFile(CASES / "articles.xlsx") as original, zipfile.ZipFile(file, "w") as archive:
        for name in original.namelist():
            archive.writestr(name, sheet if name.endswith("sheet1.xml") else original.read(name))
    return file.getvalue()


def nested_zip(depth):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(*(("a.zip", nested_zip(depth - 1)) if depth else ("a.txt", "Rain.")))
    return file.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory works on Linux")
def test_input_past_a_limit_is_refused_under_a_cap_on_memory(tmp_path):
    vast = tarfile.TarInfo("a.jsonl")
    vast.size = 5 << 30
    bomb = zip_of_spaces("xl/sharedStrings.xml", 300)
    laughs = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(9))
    outside = f'<!DOCTYPE rss [<!ENTITY a SYSTEM "file://{written(tmp_path, "_own.txt", "Rain.")}">]>'
    files = {
        "vast.zip": (bomb, "expands past the limit"),
        "vast.xlsx": (bomb, "expands past the limit"),
        "vast.tar.gz": (zlib.compress(vast.tobuf() + bytes(1 << 20), wbits=31), "expands past the limit"),
        "deep.zip": (nested_zip(5), "nested past the limit"),
        "deep.json": ("[" * 1_000_000, "nested past the limit"),
        "deep.jsonl": ('{"text": "Rain.", "a": ' + "[" * 101 + "]" * 101 + "}", "nested past the limit"),
        "deep.rss": (RSS.format("", "<a>" * 1_000_000), "nested past the limit"),
        "deep.xlsx": (workbook_with("<a>" * 1_000_000), "nested past the limit"),
        "laughs.rss": (RSS.format(f'<!DOCTYPE rss [<!ENTITY a0 "ha">{laughs}]>', "&a9;"), "declares entities"),
        "outside.rss": (RSS.format(outside, "&a;").encode("utf-16"), "declares entities"),
    }
    for name, (content, _) in files.items():
        written(tmp_path, name, content)
    reasons = json.loads(
        subprocess.check_output([sys.executable, "-c", READ_UNDER_A_CAP, tmp_path], cwd=ROOT / "tests")
    )
    assert {name: cause in reasons[name] for name, (_, cause) in files.items()} == dict.fromkeys(files, True)


def test_a_feed_that_holds_only_a_path_is_not_followed(tmp_path):
    (record,) = records_in(written(tmp_path, "a.xml", str(CASES / "feed-rss.xml")))
    assert "not an RSS or Atom feed" in record["reason"]


NAMES = [
    *(
        "articles.zip",
        "articles.tar.gz",
        "articles.xlsx",
        "feed.atom",
        "feed-rss.xml",
        "ids-uuid.parquet",
        "wcep.jsonl",
    ),
    *("nexis-uni.txt", "nexis-classic.txt", "factiva.txt", "excel-unicode.txt", "spark-written.csv", "newsapi.json"),
    "saved-dataset/data-00000-of-00001.arrow",
]


@pytest.mark.parametrize("name", NAMES)
def test_a_damaged_file_gives_records_or_rejections_and_never_an_error(tmp_path, name):
    chance, original = Random(0), (CASES / name).read_bytes()
    for _ in range(40):
        start = chance.randrange(len(original))
        length = chance.choice([1, 1, 30, 300, len(original)])
        damaged = (
            original[:start] + chance.choice([b"", chance.randbytes(min(length, 30))]) + original[start + length :]
        )
        found = records_in(written(tmp_path, name, damaged), day_first=True)
        assert found
        json.dumps(found, ensure_ascii=False).encode()
