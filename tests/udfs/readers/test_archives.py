import gzip
import io
import socket

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from mdsum_udfs.readers import warc
from reading import records_in, texts_of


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
    writer.write_record(writer.create_warc_record(f"http://www.{name}.invalid/", "response", body, http_headers=http))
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
    monkeypatch.setattr(warc, "MAX_PAGE_BYTES", 5000)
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
    assert [record.get("reason") for record in found] == [None] * 4


def test_a_news_please_record_is_an_article(shared):
    (found,) = records_in(shared / "archives" / "news-please")
    assert all(found["documents"][0][name] for name in ("text", "title", "date", "url", "source"))
