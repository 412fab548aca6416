"""Files as their real sources lay them out."""

import io
import json
import re
import tarfile
import zipfile
from datetime import datetime

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from conftest import ROOT
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.readers import archives
from reading import articles_in, records_in, tally_of, texts_of, written

CASES = ROOT / "tests" / "cases" / "files"
DATES = ["2024-03-13T09:30:00Z", "2024-03-14T11:30:00Z", "2024-03-15T13:30:00Z"]
DAYS = [f"{date[:10]}T00:00:00Z" for date in DATES]
ROWS = [{"title": "Rain", "text": "Rain fell."}, {"title": "Snow", "text": "Snow fell."}]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)


def texts_in(path, **options):
    return [article["text"] for article in articles_in(path, **options)]


@pytest.mark.parametrize(
    ("name", "dates", "source"),
    [
        ("articles.tar.gz", DATES, "corvecombe-courier.example"),
        ("articles.xlsx", DATES, "Tansywick Observer"),
        ("feed-rss.xml", DATES, "Marrowmouth Gazette"),
        ("feed.atom", DATES[:2], "Brindlehaven Courier"),
        ("saved-dataset", DATES, "Brindlecombe Observer"),
        ("guardian-api.json", DATES[:2], None),
        ("mongoexport.json", DATES[:2], "Harrolhaven Observer"),
        ("webz.jsonl", DATES[:2], "elderstoke-gazette.example"),
        ("wcep.jsonl", [*DATES, "2024-03-16T15:30:00Z"], None),
        ("nexis-uni.txt", DAYS, "Quarnstoke Observer"),
        ("nexis-classic.txt", DAYS, "Otteryhaven Gazette"),
        ("factiva.txt", DAYS, "Brindlestoke Courier"),
        ("export [2024]/*.jsonl", [None, None], None),
        ("excel-unicode.txt", DATES, "Tansystoke Gazette"),
        ("spark-written.csv", DATES, "Marrowcombe Observer"),
        ("column-pubDate.csv", DATES[:2], None),
        ("column-published_date.jsonl", DATES[:2], None),
        ("column-publication_date.csv", DATES[:2], None),
        ("column-timestamp.jsonl", DATES[:2], None),
        ("dates-gmt-offset.jsonl", DATES, None),
        ("dates-us-zones.csv", [date.replace("-03-", "-07-") for date in DATES], None),
        ("dates-microseconds.parquet", DATES[:2], None),
    ],
)
def test_each_article_has_its_title_date_outlet_and_clean_text(name, dates, source):
    articles = articles_in(CASES / name)
    assert [(article["date"], article["source"]) for article in articles] == [(date, source) for date in dates]
    for article in articles:
        assert 10 < len(article["title"]) < 70
        assert article["text"].endswith((".", "。"))
        assert len(article["text"]) > 300 or article["language"] == "zh"
        assert not re.search(r"[<\\]|Copyright|words|2024", article["text"])


def test_the_particulars_of_each_source_are_kept():
    assert articles_in(CASES / "mongoexport.json")[0]["doc_id"] == "65f1721818f135d25f557203"
    assert articles_in(CASES / "ids-uuid.parquet")[0]["doc_id"] == "3f98e277-4cbd-47ad-9c90-a9587403e430"
    assert [article["language"] for article in articles_in(CASES / "webz.jsonl")] == ["en", "zh"]
    assert "Zoë Lefèvre has given £500" in texts_in(CASES / "excel-unicode.txt")[1]
    assert "Wenna Calloway-Brandt, who" in texts_in(CASES / "nexis-classic.txt")[0]
    assert len(texts_in(CASES / "articles.zip")) == 3
    assert articles_in(CASES / "feed.atom")[0]["updated"] == "2024-03-15T09:30:00Z"
    assert all(
        article["url"] for name in ("feed-rss.xml", "guardian-api.json") for article in articles_in(CASES / name)
    )
    stories = records_in(CASES / "wcep.jsonl")
    assert [(story["cluster_id"], len(story["summaries"])) for story in stories] == [("5101", 1), ("5102", 1)]
    news_api = articles_in(CASES / "newsapi.json")
    assert [(each["date"], each["source"], each["text"][-1]) for each in news_api] == [
        (date, "Quarncombe Gazette", "…") for date in DATES
    ]


def test_a_file_in_another_encoding_is_read_whole_or_stops_the_run(tmp_path):
    with pytest.raises(UsageError, match=r"excel-1252\.csv.*--encoding"):
        tally_of(CASES / "excel-1252.csv", CASES / "webz.jsonl").check_encodings()
    assert len(articles_in(CASES / "excel-1252.csv", encoding="cp1252")) == 4
    written(tmp_path, "a.txt", "Plain.")
    written(tmp_path, "b.txt", "Café.".encode("cp1252"))
    with pytest.raises(UsageError, match="--encoding"):
        tally_of(tmp_path).check_encodings()


def test_an_entity_is_no_sign_that_the_encoding_is_right(tmp_path):
    path = written(tmp_path, "a.csv", "text\n<p>It&rsquo;s wet.</p>\n<p>Café.</p>\n".encode("cp1252"))
    with pytest.raises(UsageError, match="--encoding"):
        tally_of(path).check_encodings()


def test_an_export_in_another_encoding_stops_the_run_beside_files_with_valid_accents(tmp_path):
    written(tmp_path, "a.txt", (CASES / "factiva.txt").read_text().replace("Ferry", "Café").encode("cp1252"))
    written(tmp_path, "b.txt", "Café.")
    with pytest.raises(UsageError, match=r"a\.txt.*--encoding"):
        tally_of(tmp_path).check_encodings()


def test_a_damaged_row_among_valid_accents_costs_only_itself(tmp_path):
    path = written(tmp_path, "a.csv", "text\nCafé.\nCaf\udcc3\nNaïve.\n".encode(errors="surrogateescape"))
    tally_of(path).check_encodings()
    assert [record["kind"] for record in records_in(path)] == ["article", "rejected", "article"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_wins_over_the_option(tmp_path, encoding):
    assert texts_in(written(tmp_path, "a.csv", "text\nCafé.\n".encode(encoding)), encoding="cp1252") == ["Café."]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"meta": {"text": "Terms of use."}, "a": {"b": [{"c": {"items": ROWS}}]}}, indent=1),
        json.dumps({"title": "A feed", "query": "fell", "content": ROWS}),
        json.dumps({"hits": {"hits": [{"_id": str(n), "_source": row} for n, row in enumerate(ROWS)]}}),
        json.dumps({"text": "fell", "results": ROWS}),
        json.dumps({"first": ROWS[0], "second": ROWS[1]}),
        json.dumps([{"totalResults": 2, "articles": [row]} for row in ROWS]),
        "".join(json.dumps({"totalResults": 2, "articles": [row]}) + "\n" for row in ROWS),
        "".join(json.dumps(row, indent=2) + "\n" for row in ROWS),
        json.dumps(
            [
                {name: {"rendered": value} for name, value in zip(("title", "content"), row.values(), strict=True)}
                for row in ROWS
            ]
        ),
        pd.DataFrame(ROWS).to_json(),
    ],
)
def test_records_are_found_in_any_wrapping(tmp_path, content):
    found = records_in(written(tmp_path, "a.json", content))
    assert [(record["kind"], record["documents"][0]["title"], *texts_of(record)) for record in found] == [
        ("article", *row.values()) for row in ROWS
    ]


@pytest.mark.parametrize("name", ["story.copy.plain", "plain", "copy.plain"])
def test_a_flag_names_a_nested_field(tmp_path, name):
    path = written(tmp_path, "a.json", json.dumps({"data": [{"story": {"copy": {"plain": "Rain.", "words": 1}}}]}))
    (article,) = articles_in(path, text_column=name)
    assert (article["text"], json.loads(article["extra"])) == ("Rain.", {"story": {"copy": {"words": 1}}})
    assert "found: story" in records_in(path)[0]["reason"]


def test_the_comments_of_an_article_are_not_taken_for_articles(tmp_path):
    path = written(tmp_path, "a.jsonl", json.dumps({"title": "Rain", "copy": "Rain.", "comments": [{"text": "Wet!"}]}))
    assert "--text-column" in records_in(path)[0]["reason"]


def test_mongos_canonical_form_is_read(tmp_path):
    row = {"_id": {"$numberLong": "7"}, "text": "Rain.", "date": {"$date": {"$numberLong": "1710322200000"}}}
    (article,) = articles_in(written(tmp_path, "a.json", json.dumps(row)))
    assert (article["doc_id"], article["date"]) == ("7", DATES[0])


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(members, compression=""):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode=f"w:{compression}") as archive:
        for name, content in members.items():
            data = content if isinstance(content, bytes) else content.encode()
            entry = tarfile.TarInfo(f"./{name}")
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return file.getvalue()


PACKERS = {
    "a.zip": zipped,
    "a.tar": tarred,
    "a.tgz": lambda members: tarred(members, "gz"),
    "a.tar.xz": lambda members: tarred(members, "xz"),
    "a.tar.zst": lambda members: pa.compress(tarred(members), "zstd", asbytes=True),
}


@pytest.mark.parametrize("held_bytes", [0, 1 << 20])
@pytest.mark.parametrize("name", PACKERS)
def test_an_archive_reads_like_the_folder_that_was_packed(tmp_path, monkeypatch, name, held_bytes):
    monkeypatch.setattr(archives, "_HELD_BYTES", held_bytes)
    names = ("articles.xlsx", "ids-uuid.parquet", "feed.atom", "articles.tar.gz", "articles.zip")
    members = {each: (CASES / each).read_bytes() for each in (*names, "charset-in-header.warc", "split-body.html")}
    members |= {f"set/{path.name}": path.read_bytes() for path in (CASES / "saved-dataset").iterdir()}
    members |= {
        "val.tgt": "Gist.\n",
        "b.jsonl": LINES,
        "val.src": "One. ||||| Two.\n",
        "flood/a.txt": "Wet.",
        "c.txt": "Dry.",
    }
    for path, content in members.items():
        written(tmp_path, f"news/{path}", content)
    packed = PACKERS[name]({f"news/{path}": content for path, content in members.items()} | {"__MACOSX/._b.jsonl": "x"})

    def summary(records, prefix=""):
        ids = [(each["file"], each["row"], each["cluster_id"] or "") for each in records]
        places = [(file.removeprefix(prefix), row, story.removeprefix(prefix)) for file, row, story in ids]
        return sorted(
            (place, texts_of(each), each["summaries"], each["split"])
            for place, each in zip(places, records, strict=True)
        )

    assert summary(records_in(written(tmp_path, name, packed)), f"{name}/news/") == summary(
        records_in(tmp_path / "news")
    )


@pytest.mark.parametrize("cut", [1024, 1100, 1540])
def test_a_tar_file_that_is_cut_short_keeps_its_whole_members_and_says_so(tmp_path, cut):
    first, *lost = records_in(written(tmp_path, "a.tar", tarred({"a.txt": "Rain.", "b.txt": "Snow fell."})[:cut]))
    assert texts_of(first) == ["Rain."]
    assert {record["kind"] for record in lost} == {"rejected"}


def test_a_damaged_member_of_a_zip_costs_only_itself(tmp_path):
    data = bytearray(zipped({"a.txt": "Rain fell all day. " * 9, "b.txt": "Snow."}))
    data[40] ^= 0xFF
    bad, good = records_in(written(tmp_path, "a.zip", bytes(data)))
    assert (bad["kind"], bad["file"], texts_of(good)) == ("rejected", "a.zip/a.txt", ["Snow."])


def test_each_sheet_of_articles_is_read_below_its_title(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Source", "Date"])
    book.active.append(["The desk", "Monday"])
    for name in ("Rain", "Snow"):
        sheet = book.create_sheet(name)
        for row in (
            ["Clippings"],
            [],
            ["ID", "Text", "Date", "Words"],
            [7, f"{name}._x000D_\nMore.", datetime(2024, 3, 13, 9, 30), 2],
        ):
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    found = [(each["doc_id"], each["text"], each["date"], each["extra"]) for each in articles_in(tmp_path / "a.xlsx")]
    assert found == [("7", f"{name}.\r\nMore.", DATES[0], '{"Words":2}') for name in ("Rain", "Snow")]


def test_what_hugging_face_and_feather_write_is_read(tmp_path):
    datasets = pytest.importorskip("datasets")
    rows = datasets.Dataset.from_list(ROWS)
    datasets.DatasetDict(train=rows, test=rows).save_to_disk(tmp_path / "saved")
    datasets.load_from_disk(tmp_path / "saved").map(lambda row: row)  # leaves a cache beside the data
    assert [record["split"] for record in records_in(tmp_path / "saved")] == ["test", "test", "train", "train"]
    pd.DataFrame(ROWS).to_feather(tmp_path / "a.feather")
    assert texts_in(tmp_path / "a.feather") == ["Rain fell.", "Snow fell."]


def test_parquets_own_types_are_read_and_a_bad_cell_costs_only_itself(tmp_path):
    times = pa.array([1710372600000, 2**60], pa.timestamp("ms", "Asia/Tokyo"))
    table = pa.table({"id": pa.array([bytes(range(200, 216)), b"plain"]), "text": ["Rain.", "Snow."], "date": times})
    pq.write_table(table, tmp_path / "a.parquet")
    assert [(each["doc_id"], each["date"], each["local_day"]) for each in articles_in(tmp_path)] == [
        ("c8c9cacb-cccd-cecf-d0d1-d2d3d4d5d6d7", "2024-03-13T23:30:00Z", "2024-03-14"),
        ("plain", None, None),
    ]


def test_a_feed_that_is_cut_short_loses_only_its_last_item(tmp_path):
    path = written(tmp_path, "a.rss", (CASES / "feed-rss.xml").read_bytes()[:-200])
    assert [record["kind"] for record in records_in(path)] == ["article", "article", "rejected"]


def test_rss_1_is_read_and_a_teaser_stands_in_for_a_missing_body(tmp_path):
    feed = """<?xml version="1.0" encoding="iso-8859-1"?><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
    xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Post</title></channel>
    <item><title>Café</title><description>R &amp; B &lt;b&gt;café&lt;/b&gt;.</description>
    <dc:date>2024-03-13T09:30:00Z</dc:date></item></rdf:RDF>"""
    (article,) = articles_in(written(tmp_path, "a.rdf", feed.encode("latin-1")))
    assert (article["title"], article["text"], article["date"]) == ("Café", "R & B café.", DATES[0])


NEXIS_COVER = (
    "Date and Time: Monday, March 18, 2024 9:00\nJob Number: 1\nDocuments (3)\n1. A headline\nSearch Terms: a\n"
)
NEXIS_END = "Graphic\n\nThe library.\n\nClassification\n\nLanguage:\xa0ENGLISH\n\nSubject: LIBRARIES\n\nLoad-Date:"


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("nexis-uni.txt", r"\A", NEXIS_COVER),
        ("nexis-uni.txt", "Load-Date:", NEXIS_END),
        ("nexis-uni.txt", r"(?m)day\n\nCopy", "day\nFinal Edition\n\nCopy"),
        ("nexis-uni.txt", r"(?m)^(Byline|Section).*\n", ""),
        ("nexis-classic.txt", r"\A", "Download Request: Selected Items: 1-3\nTerms: (a)\n"),
        ("nexis-classic.txt", r"(2024 \w+day)\n", "\\1\n        Edition 1;\n         Scotland\n"),
        ("nexis-classic.txt", r"(?m)^(BYLINE|SECTION|LOAD-DATE).*\n", ""),
        ("nexis-classic.txt", r"(?m)^LOAD-DATE", "GRAPHIC: Photo: the river,\nat dawn\n\nLOAD-DATE"),
        ("nexis-classic.txt", r"(?m)^(LENGTH.*)", r"\1\n\nDATELINE: OTTERYHAVEN"),
        ("factiva.txt", r"(?m)^By .*\n", ""),
        ("factiva.txt", r"(?m)^By ", ""),
        ("factiva.txt", r"(?m)^(\d+ March 2024)", r"\1\n09:30 AM"),
        ("factiva.txt", r"(?m)^BRINDL$", "BRINDL\nFinal\n14"),
        ("factiva.txt", r"(?m)^Copyright.*", "© 2024 Brindlestoke Press"),
        ("factiva.txt", r"(?m)^Copyright.*\n", ""),
        ("factiva.txt", r"(?m)^(Brindlestoke library|Ferry crews in \w+ end)", r"News\n\1"),
        ("factiva.txt", r"\Z", "Search Summary\nText\tlibrary\nDate\tAll Dates\n"),
        (
            "factiva.txt",
            r"(.+)\n\n(By .+)\n(.+)\n(.+)\n(.+)\n(.+)\n(.+)\n(.+)\n\n(.+)\n\n((?s:.+?))Document",
            r"HD \1\nBY \2\nWC \3\nPD \4\nSN \5\nSC \6\nLA \7\nCY \8\n\nLP\n\9\n\nTD\n\10NS\ngcat : All\n\nAN Document",
        ),
    ],
)
def test_the_optional_parts_of_an_export_change_nothing(tmp_path, name, old, new):
    def main_fields(path):
        return [[article[field] for field in ("title", "date", "source", "text")] for article in articles_in(path)]

    text, changes = re.subn(old, new, (CASES / name).read_text())
    assert changes
    assert main_fields(written(tmp_path, "export.TXT", "\ufeff" + text.replace("\n", "\r\n"))) == main_fields(
        CASES / name
    )


def test_a_label_in_the_body_of_an_export_is_text(tmp_path):
    text = (CASES / "nexis-classic.txt").read_text().replace("Otters have", "CLAIM: Otters have")
    assert texts_in(written(tmp_path, "a.txt", text.replace("Walkers", "UPDATE: Walkers")))[0].count(":") == 2


@pytest.mark.parametrize(
    "text", ["Title, text, date and source were all wrong.\nSo he left.", "Text\n\nEnd of Document"]
)
def test_an_article_that_resembles_a_table_or_an_export_is_an_article(tmp_path, text):
    assert texts_in(written(tmp_path, "a.txt", text)) == [text]
