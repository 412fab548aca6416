import bz2
import gzip
import io
import lzma
import re
import socket
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from random import Random

import pyarrow as pa
import pytest
from warcio.archiveiterator import WARCIterator
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from mdsum_udfs.readers import http_responses, read_rows
from mdsum_udfs.readers.files import find_sources
from mdsum_udfs.readers.warc_records import Damage, read_range
from reading import records_in, texts_of

CASES = Path(__file__).parents[2] / "cases" / "files"


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a reader opened a connection"))


def paragraphs(name):
    return [
        f"The café of {name} reopened on Monday after a flood, the owners said, and {count} people came to see it. "
        "Repairs to the kitchen and the dining room had taken most of the winter, and cost more than expected."
        for count in (40, 75, 90)
    ]


def page(name, charset="utf-8"):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs(name))
    return (
        f'<html><head><meta charset="{charset}"><title>{name} reopens</title>'
        '<meta property="article:published_time" content="2026-02-03T10:00:00Z"></head><body>'
        f'<nav><a href="/">Home</a></nav><article><h1>{name} reopens</h1>{body}'
        '<img src="http://pictures.invalid/a.png"></article><footer>All rights reserved</footer></body></html>'
    ).encode(charset)


def record(name, *, zipped, status="200 OK", kind="text/html", payload=None, headers=()):
    output = io.BytesIO()
    writer = WARCWriter(output, gzip=zipped)
    http = StatusAndHeaders(status, [("Content-Type", kind), *headers], protocol="HTTP/1.1")
    body = io.BytesIO(payload or page(name))
    # Left to warcio these differ on each run, and with them the record's deflated bytes.
    fixed = {"WARC-Record-ID": f"<urn:crc:{name}{zlib.crc32(body.getvalue())}>", "WARC-Date": "2026-02-04T00:00:00Z"}
    url = f"http://www.{name}.invalid/"
    writer.write_record(writer.create_warc_record(url, "response", body, http_headers=http, warc_headers_dict=fixed))
    return output.getvalue()


def outcomes(path):
    return [found.get("reason") or found["documents"][0]["source"].partition(".")[0] for found in records_in(path)]


@pytest.mark.parametrize("packing", ["plain", "each record", "whole file"])
def test_a_warc_gives_each_page_its_text_title_date_and_outlet(tmp_path, packing):
    archive = b"".join(record(name, zipped=packing == "each record") for name in ("ann", "bob"))
    path = tmp_path / ("a.warc" if packing == "plain" else "a.warc.gz")
    path.write_bytes(gzip.compress(archive) if packing == "whole file" else archive)
    first, second = (found["documents"][0] for found in records_in(path))
    assert first["text"].split("\n\n")[-3:] == paragraphs("ann")
    assert "rights reserved" not in first["text"]
    assert (first["title"], first["date"][:10], second["source"]) == ("ann reopens", "2026-02-03", "bob.invalid")


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("damage", ["start overwritten", "end missing"])
def test_reading_goes_on_after_a_damaged_record(tmp_path, zipped, damage):
    first, middle, last = (record(name, zipped=zipped) for name in ("ann", "bob", "cat"))
    middle = b"\xff" * 30 + middle[30:] if damage == "start overwritten" else middle[:-200]
    path = tmp_path / ("a.warc.gz" if zipped else "a.warc")
    path.write_bytes(first + middle + last)
    before, damaged, after = outcomes(path)
    assert (before, after) == ("ann", "cat")
    assert f"damaged WARC record at byte {len(first)}" in damaged


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("kept", [0.05, 0.3, 0.9])
def test_an_archive_that_breaks_off_reports_its_last_record(tmp_path, zipped, kept):
    last = record("bob", zipped=zipped)
    path = tmp_path / ("a.warc.gz" if zipped else "a.warc")
    path.write_bytes(record("ann", zipped=zipped) + last[: int(len(last) * kept)])
    whole, cut = outcomes(path)
    assert whole == "ann"
    assert "damaged" in cut


def test_what_is_no_article_is_rejected_by_cause(tmp_path, monkeypatch):
    monkeypatch.setattr(http_responses, "MAX_PAGE_BYTES", 5000)
    bomb = {"payload": gzip.compress(b" " * 10**6), "headers": [("Content-Encoding", "gzip")]}
    variants = [{"status": "404 Not Found"}, {"kind": "image/png"}, {"payload": b"<html></html>"}, bomb, {}]
    (tmp_path / "a.warc").write_bytes(b"".join(record("ann", zipped=False, **variant) for variant in variants))
    assert outcomes(tmp_path) == [
        "HTTP status 404",
        "not a web page: image/png",
        "the page has no article text",
        "larger than the limit of 5,000 once decompressed",
        "ann",
    ]


def test_a_subfolder_of_pages_or_texts_is_a_cluster(tmp_path):
    (tmp_path / "flood").mkdir()
    (tmp_path / "flood" / "a.html.gz").write_bytes(gzip.compress(page("ann", "windows-1252")))
    (tmp_path / "flood" / "b.txt").write_bytes(b"\xef\xbb\xbfFirst.\r\n\r\nSecond.\r\n")
    (tmp_path / "loose.HTM").write_bytes(page("bob"))
    html, text, loose = records_in(tmp_path)
    assert [found["cluster_id"] for found in (html, text, loose)] == ["flood", "flood", None]
    assert paragraphs("ann")[0] in texts_of(html)[0]
    assert texts_of(text) == ["First.\n\nSecond."]


@pytest.mark.parametrize("name", ["whirlwind.warc", "whirlwind.warc.gz", "whirlwind.warc.wet", "whirlwind.warc.wet.gz"])
def test_common_crawl_files_are_read(shared, name):
    (found,) = records_in(shared / "archives" / "commoncrawl" / name)
    assert found["documents"][0]["source"] == "an.wikipedia.org"
    assert "Escopete" in texts_of(found)[0]


def test_warcio_samples_have_no_damage(shared):
    found = records_in(shared / "archives" / "warcio")
    assert len(found) == 6
    assert not [record for record in found if "damaged" in record.get("reason", "")]
    assert sum("revisit" in record.get("reason", "") for record in found) == 2


def test_a_news_please_record_is_an_article(shared):
    (found,) = records_in(shared / "archives" / "news-please")
    assert all(found["documents"][0][name] for name in ("text", "title", "date", "url", "source"))


def read_case(name):
    found = records_in(CASES / name)
    articles = [record["documents"][0] for record in found if record["kind"] == "article"]
    return articles, [record["reason"] for record in found if record["kind"] == "rejected"]


@pytest.mark.parametrize(
    ("name", "field", "value", "cause"),
    [
        ("charset-in-header.warc", "text", "£40,000", None),
        ("encoding-br.warc", "title", "Fallencombe clinic cuts waiting times by half", None),
        ("encoding-zstd.warc", "title", "Cracked pier closes Harrolstoke bridge for six weeks", None),
        ("chunked-capital.warc", "text", "The public library in Fallenstoke", None),
        ("truncated-record.warc", "text", "Ferry crews", "WARC-Truncated"),
        ("partial-206.warc", "text", "Otters", "206"),
        ("revisit.warc", "text", "bridge", "revisit"),
        ("robots.warc", "text", "Ferry crews", "a file for crawlers"),
        ("date-in-url.warc", "date", "2024-03-13T09:30:00Z", None),
        ("time-of-day.html", "date", "2024-03-13T09:30:00Z", None),
    ],
)
def test_an_ordinary_archive_gives_its_one_article(name, field, value, cause):
    (article,), reasons = read_case(name)
    assert value in article[field]
    assert [cause in reason for reason in reasons] == [True] * bool(cause)


@pytest.mark.parametrize(("name", "cause"), [("section-front.html", "listing"), ("paywall-de.html", "paywall")])
def test_a_page_that_is_no_article_is_rejected_by_cause(name, cause):
    articles, (reason,) = read_case(name)
    assert not articles
    assert cause in reason


def test_the_time_of_capture_dates_what_has_no_date_of_its_own():
    articles, _ = read_case("undated.wet")
    assert [article["date"] for article in articles] == ["2024-03-13T09:30:00Z", "2024-03-14T11:30:00Z"]


def test_captures_of_one_address_differ_in_when_they_were_updated(tmp_path):
    days = (b"2026-02-04T00:00:00Z", b"2026-02-05T00:00:00Z")
    one = record("ann", zipped=False)
    (tmp_path / "a.warc").write_bytes(b"".join(re.sub(rb"(?<=WARC-Date: )\S+", day, one) for day in days))
    rows = [row.columns for row in read_rows(*find_sources([str(tmp_path)]))]
    assert [(row["date"], row["updated"]) for row in rows] == [("2026-02-03T10:00:00Z", day.decode()) for day in days]


def chunks(body):
    return b"".join(b"%x\r\n%b\r\n" % (len(part), part) for part in (body[:100], body[100:], b""))


GZIP, CHUNKED = ("Content-Encoding", "gzip"), ("Transfer-Encoding", "chunked")
ANN = page("ann")


@pytest.mark.parametrize(
    ("payload", "headers", "status", "outcome"),
    [
        (chunks(gzip.compress(ANN)), [("content-encoding", "X-GZIP"), CHUNKED], "200 OK", "ann"),
        (zlib.compress(ANN), [("Content-Encoding", "deflate")], "200 OK", "ann"),
        (zlib.compress(ANN, wbits=-15), [("Content-Encoding", "deflate")], "200 OK", "ann"),
        (ANN, [GZIP, CHUNKED], "200 OK", "ann"),
        (ANN, [("Content-Encoding", "UTF-8")], "200 OK", "ann"),
        (ANN, [("Content-Length", str(len(ANN) + 2))], "200 OK", "ann"),
        (ANN, [("Content-Range", f"bytes 0-{len(ANN) - 1}/{len(ANN)}")], "206 Partial Content", "ann"),
        (b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + ANN, [], "103 Early Hints", "ann"),
        (ANN[:-300], [("Content-Length", str(len(ANN)))], "200 OK", "cut short"),
        (gzip.compress(ANN)[:-30], [GZIP], "200 OK", "cut short"),
        (chunks(ANN)[:-300], [CHUNKED], "200 OK", "cut short"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_response_is_read_if_and_only_if_it_is_whole(tmp_path, payload, headers, status, outcome):
    (tmp_path / "a.warc").write_bytes(record("ann", zipped=False, payload=payload, headers=headers, status=status))
    (found,) = outcomes(tmp_path)
    assert found == outcome or (outcome != "ann" and outcome in found)


def in_stripes(path, stripes):
    (source,) = find_sources([str(path)])
    return [found for stripe in range(stripes) for found in read_range(replace(source, stripe=stripe, stripes=stripes))]


def random_records(random, zipped, count):
    sizes = random.choices([10, 3000, 90_000], [3, 3, 1], k=count)
    return [record("ann", zipped=zipped, payload=random.randbytes(size)) for size in sizes]


@pytest.mark.parametrize("packing", ["plain", "each record", "whole file", "several files"])
def test_any_number_of_stripes_reads_the_records_that_warcio_does(tmp_path, packing):
    records = random_records(Random(1), packing == "each record", 30)
    if packing == "several files":
        records.insert(0, record("ann", zipped=False, payload=Random(2).randbytes(90_000)))
    parts = {"whole file": [records], "several files": [records[:9], records[9:]]}.get(packing)
    path = tmp_path / ("a.warc" if packing == "plain" else "a.warc.gz")
    path.write_bytes(b"".join([gzip.compress(b"".join(part)) for part in parts] if parts else records))
    peer = WARCIterator(io.BytesIO(b"".join(records)), no_record_parse=True)
    expected = [found.raw_stream.read() for found in peer]
    for stripes in (1, 2, 7, 60):
        assert [found.block for found in in_stripes(path, stripes)] == expected


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("seed", range(130))
def test_damage_is_reported_once_and_costs_no_other_record(tmp_path, zipped, seed):
    random = Random(seed)
    records = random_records(random, zipped, 12)
    hit = random.randrange(len(records))
    others = [WARCIterator(io.BytesIO(one)) for one in records[:hit] + records[hit + 1 :]]
    cut = random.randrange(20, len(records[hit]) - 20)
    records[hit] = random.choice([records[hit][:cut], records[hit][cut:], random.randbytes(cut)])
    path = tmp_path / ("a.warc.gz" if zipped else "a.warc")
    path.write_bytes(b"".join(records))
    found, blank = in_stripes(path, 1), len(records[hit]) - len(records[hit].lstrip(b"\0\r\n\t "))
    assert [item.offset for item in found if isinstance(item, Damage)] == [sum(map(len, records[:hit])) + blank]
    ids = [item.fields["warc-record-id"] for item in found if not isinstance(item, Damage)]
    assert ids == [next(other).rec_headers["WARC-Record-ID"] for other in others]
    assert in_stripes(path, random.randint(2, 20)) == found


def test_padding_between_records_is_no_damage(tmp_path):
    (tmp_path / "a.warc.gz").write_bytes(b"".join(record(name, zipped=True) + bytes(99) for name in ("ann", "bob")))
    assert outcomes(tmp_path) == ["ann", "bob"]


@pytest.mark.parametrize(("name", "zipped"), [("a.warc.gz", False), ("a.warc", True)])
def test_an_archive_is_known_by_its_bytes_and_not_its_name(tmp_path, name, zipped):
    (tmp_path / name).write_bytes(record("ann", zipped=zipped) + record("bob", zipped=zipped))
    assert outcomes(tmp_path) == ["ann", "bob"]


@pytest.mark.parametrize("first_size", [10, 90_000])
def test_an_archive_that_was_gzipped_whole_and_breaks_off_says_so(tmp_path, first_size):
    random = Random(0)
    records = [
        record("ann", zipped=False, kind="image/png", payload=random.randbytes(size)) for size in (first_size, 9)
    ]
    records += [record("bob", zipped=False), record("cat", zipped=False, payload=random.randbytes(90_000))]
    (tmp_path / "a.warc.gz").write_bytes(gzip.compress(b"".join(records))[:-5000])
    *_, whole, cut = outcomes(tmp_path)
    assert whole == "bob"
    assert "is lost" in cut


@pytest.mark.parametrize("suffix", ["bz2", "xz", "zst"])
def test_an_archive_in_any_compression_is_read(tmp_path, suffix):
    compress = {"bz2": bz2.compress, "xz": lzma.compress, "zst": lambda data: pa.compress(data, "zstd", True)}[suffix]
    (tmp_path / f"a.warc.{suffix}").write_bytes(compress(record("ann", zipped=False) + record("bob", zipped=False)))
    assert outcomes(tmp_path) == ["ann", "bob"]


def test_archives_and_pages_in_a_zip_file_are_read(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as members:
        members.writestr("a.warc.gz", record("ann", zipped=True))
        members.writestr("b.html", page("bob"))
    assert [found["documents"][0]["title"] for found in records_in(tmp_path)] == ["ann reopens", "bob reopens"]


def test_changed_bytes_in_a_record_never_stop_the_reading(tmp_path):
    random = Random(0)
    whole = record("ann", zipped=False, payload=chunks(gzip.compress(ANN)), headers=[GZIP, CHUNKED])
    for _ in range(300):
        changed = bytearray(whole)
        for place in random.sample(range(600), 3):
            changed[place] = random.choice(b"\0\r\n :-9a\xff")
        (tmp_path / "a.warc").write_bytes(changed + record("bob", zipped=False))
        assert records_in(tmp_path)[-1]["documents"][0]["title"] == "bob reopens"
