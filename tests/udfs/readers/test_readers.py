import bz2
import csv
import gzip
import io
import json
import lzma

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.readers import json_files, records, source
from mdsum_udfs.readers.dates import as_date
from mdsum_udfs.readers.files import find_sources
from mdsum_udfs.readers.first_look import check_sources
from mdsum_udfs.readers.values import as_list
from mdsum_udfs.settings import Settings
from reading import records_in, texts_of

HEADER = ["cluster_id", "text", "title", "date"]
ROWS = [
    ["7", 'Café owners said "no", twice;\nthen they left.', "Cafés", "2021-03-04"],
    ["8", "Rain fell.", "Rain", "2021-03-25"],
]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def as_jsonl(rows, header=HEADER):
    return "".join(json.dumps(dict(zip(header, row, strict=True)), ensure_ascii=False) + "\n" for row in rows)


def with_dates(*dates):
    return [HEADER, *([*row[:3], date] for row, date in zip(ROWS, dates, strict=True))]


def content(path, **options):
    return [
        (record["cluster_id"], *(record["documents"][0][name] for name in HEADER[1:]), record["row"])
        for record in records_in(path, **options)
    ]


CLEAN = [(*row[:3], row[3] + "T00:00:00Z", number) for number, row in enumerate(ROWS, 1)]
SAVED_FORMS = {
    "plain.csv": as_csv([HEADER, *ROWS]),
    "bom.csv": "\ufeff" + as_csv([HEADER, *ROWS]),
    "crlf.csv": as_csv([HEADER, *ROWS], lineterminator="\r\n"),
    "old-mac.csv": as_csv([HEADER, *ROWS], lineterminator="\r", quoting=csv.QUOTE_ALL),
    "semicolons.csv": "sep=;\n" + as_csv([HEADER, *ROWS], delimiter=";"),
    "tabs.TSV": as_csv([HEADER, *ROWS], delimiter="\t"),
    "case.csv": as_csv([["Cluster ID", " TEXT ", "Title", "Date"], *ROWS]),
    "title.csv": as_csv([["Articles", "", "", ""], [], HEADER, *ROWS]),
    "gaps.csv": as_csv([HEADER, [], ROWS[0], ["", "", "", ""], ROWS[1], []]),
    "joined.csv": as_csv([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "index.csv": as_csv([["", *HEADER], *([number, *row] for number, row in enumerate(ROWS))]),
    "day-first.csv": as_csv(with_dates("04/03/2021", "25/03/2021")),
    "month-first.csv": as_csv(with_dates("3/4/21", "3/25/21")),
    "spaced.csv": as_csv([HEADER, *ROWS], quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "list.jsonl": json.dumps([dict(zip(HEADER, row, strict=True)) for row in ROWS], indent=2),
    "plain.jsonl": as_jsonl(ROWS),
    "windows.jsonl": "\ufeff" + as_jsonl(ROWS).replace("}\n", "}\r\n\r\n"),
    "numeric-ids.jsonl": as_jsonl([[7, *ROWS[0][1:]], [8.0, *ROWS[1][1:]]]),
    "pandas-ids.csv": as_csv([HEADER, ["7.0", *ROWS[0][1:]], ROWS[1]]),
    "lines.json": as_jsonl(ROWS),
    "list.json": json.dumps([dict(zip(HEADER, row, strict=True)) for row in ROWS], indent=2),
    "wrapped.json": json.dumps({"version": 2, "data": [dict(zip(HEADER, row, strict=True)) for row in ROWS]}),
    "news-api.json": json.dumps({"status": "ok", "articles": [dict(zip(HEADER, row, strict=True)) for row in ROWS]}),
}


@pytest.mark.parametrize("name", SAVED_FORMS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED_FORMS[name].encode())
    assert content(tmp_path / name) == CLEAN


@pytest.mark.parametrize(
    ("suffix", "compress"),
    [
        ("gz", gzip.compress),
        ("bz2", bz2.compress),
        ("xz", lzma.compress),
        ("zst", lambda data: pa.compress(data, "zstd")),
    ],
)
def test_compressed_files_are_read(tmp_path, suffix, compress):
    (tmp_path / f"a.jsonl.{suffix}").write_bytes(compress(as_jsonl(ROWS).encode()))
    assert content(tmp_path) == CLEAN


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
@pytest.mark.parametrize("name", ["plain.csv", "plain.jsonl", "list.json"])
def test_another_encoding_is_read_when_named_and_never_misread(tmp_path, encoding, name):
    (tmp_path / name).write_bytes(SAVED_FORMS[name].replace("\\u00e9", "é").encode(encoding))
    assert content(tmp_path, encoding=encoding) == CLEAN
    assert "--encoding" in records_in(tmp_path)[0]["reason"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "a", "documents": ["cut', "invalid JSON"),
        ("[1, 2]", "must be a JSON object"),
        ('{"id": "a", "documents": null}', "documents is null"),
        ('{"id": "a", "documents": 5}', "documents must be text"),
        ('{"id": "a", "documents": [5]}', "a document must be text"),
        ('{"id": "a", "documents": [{"title": "x"}]}', "no text field"),
        ('{"id": "a", "documents": ["x"], "documents": ["y"]}', "stands twice"),
        ('{"name": "x"}', "no documents or text column"),
    ],
)
def test_a_bad_record_is_rejected_with_its_cause_and_the_next_is_read(tmp_path, line, cause):
    (tmp_path / "a.jsonl").write_text(line + '\n{"documents": ["Fine.", null]}\n')
    bad, good = records_in(tmp_path)
    assert (bad["kind"], bad["row"]) == ("rejected", 1)
    assert cause in bad["reason"]
    assert bad["raw"]
    assert (good["cluster_id"], texts_of(good)) == ("a.jsonl:2", ["Fine.", ""])


def test_csv_rows_that_do_not_fit_the_header_are_rejected(tmp_path):
    (tmp_path / "a.csv").write_text('id,text\n1,unquoted, comma\n2\n3,"broken"quote\n4,fine\n')
    assert [record["kind"] for record in records_in(tmp_path)] == ["rejected"] * 3 + ["article"]


def test_a_truncated_gzip_keeps_its_whole_records_and_reports_the_loss(tmp_path):
    lines = as_jsonl([[number, f"Text {number**5}."] for number in range(5000)], ["id", "text"])
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(lines.encode())[:-5000])
    *read, lost = records_in(tmp_path)
    assert len(read) > 3000
    assert [texts_of(record) for record in read] == [[f"Text {number**5}."] for number in range(len(read))]
    assert "the rest of the file is lost" in lost["reason"]


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv", "a.parquet", "a.src", "a.warc", "a.html", "a.pdf"])
def test_an_empty_file_is_reported(tmp_path, name):
    (tmp_path / name).touch()
    assert [record["kind"] for record in records_in(tmp_path)] == ["rejected"]


@pytest.mark.parametrize(
    ("module", "limit", "name"),
    [
        (records, "MAX_DOCUMENT_CHARACTERS", "a.jsonl"),
        (source, "MAX_RECORD_CHARACTERS", "a.jsonl"),
        (json_files, "MAX_JSON_CHARACTERS", "a.json"),
    ],
)
def test_input_past_a_limit_is_refused_by_name(tmp_path, monkeypatch, module, limit, name):
    monkeypatch.setattr(module, limit, 1000)
    (tmp_path / f"{name}.gz").write_bytes(
        gzip.compress(json.dumps({"id": 1, "text": "a" * 1001}, indent=1 if name == "a.json" else None).encode())
    )
    (refusal,) = records_in(tmp_path)
    assert "limit of 1,000" in refusal["reason"]


@pytest.mark.parametrize(
    "spelling",
    [
        *(
            "2021-03-04",
            "2021/03/04",
            "20210304",
            20210304,
            "4 March 2021",
            "Mar 4, 2021",
            "04.03.2021",
            "2021年3月4日",
        ),
        *("Thu, 04 Mar 2021 01:00:00 +0100", "March 3, 2021 7:00 PM EST", 1614816000, 1614816000000, "44259"),
    ],
)
def test_date_spellings_give_one_moment(spelling):
    assert as_date(spelling, None).date == "2021-03-04T00:00:00Z"


def test_a_date_that_can_be_read_two_ways_is_never_guessed(tmp_path):
    (tmp_path / "a.csv").write_text(as_csv(with_dates("04/03/2021", "05/03/2021")))
    with pytest.raises(UsageError, match="--day-first"):
        records_in(tmp_path)
    assert content(tmp_path, day_first=True)[0] == CLEAN[0]


@pytest.mark.parametrize("cell", ['["a b", "it\'s"]', "['a b', \"it's\"]", "['a b'\n \"it's\"]"])
def test_a_list_in_a_cell_is_read_as_json_pandas_or_numpy_wrote_it(cell):
    assert as_list(cell) == ["a b", "it's"]


def test_documents_of_one_cluster_never_share_an_id(tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"documents": [{"id": 1, "text": "A."}, {"id": 1, "text": "B."}]}))
    assert [document["doc_id"] for document in records_in(tmp_path)[0]["documents"]] == ["1", "1#1"]


def test_named_columns_are_used_and_a_wrong_name_fails_early(tmp_path):
    (tmp_path / "a.csv").write_text("topic,story,text\nt,The story.,A teaser.\n")
    (record,) = records_in(tmp_path, id_column="topic", text_column="Story")
    assert (record["cluster_id"], texts_of(record)) == ("t", ["The story."])
    with pytest.raises(UsageError, match=r"--summary-column: there is no column 'gist'.*topic, story, text"):
        check_sources(find_sources([str(tmp_path)]), Settings(summary_column="gist"))


def test_a_column_named_for_one_field_is_not_also_taken_for_another(tmp_path):
    (tmp_path / "a.csv").write_text("id,text\n1,First.\n1,Second.\n")
    found = [
        (record["cluster_id"], record["documents"][0]["doc_id"]) for record in records_in(tmp_path, id_column="id")
    ]
    assert found == [("1", "a.csv:1"), ("1", "a.csv:2")]


def test_a_named_column_that_is_empty_is_not_replaced_by_another(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"story": null, "text": "A teaser."}')
    assert texts_of(records_in(tmp_path, text_column="story")[0]) == [""]


def test_folders_and_globs_name_each_visible_file_once(tmp_path):
    for name in ("x/a.jsonl", "x/deep/b.jsonl", "y/a.jsonl", "x/_SUCCESS", "x/.hidden/c.jsonl", "[odd].jsonl"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()

    def names(*paths):
        return [found.name for found in find_sources([f"{tmp_path}/{path}" for path in paths])]

    assert names("x", "x/a.jsonl", "y") == ["x/a.jsonl", "x/deep/b.jsonl", "y/a.jsonl"]
    assert names("*/a.jsonl") == ["x/a.jsonl", "y/a.jsonl"]
    assert names("x/**/*.jsonl") == ["a.jsonl", "deep/b.jsonl"]
    assert names("[odd].jsonl") == ["[odd].jsonl"]
    with pytest.raises(UsageError, match="no files"):
        names("*.csv")


def test_a_parquet_partition_column_is_read_from_the_path(tmp_path):
    pq.write_to_dataset(pa.table({"cluster_id": ["a b"], "text": ["Text."]}), tmp_path, partition_cols=["cluster_id"])
    assert records_in(tmp_path)[0]["cluster_id"] == "a b"


DOCUMENTS = (
    st.text("ab \r\n\u2028\x85é|", min_size=1).map(lambda text: f"x{text}x").filter(lambda text: "|||||" not in text)
)


@hypothesis_settings(max_examples=60)
@given(
    st.lists(st.lists(DOCUMENTS, max_size=3), min_size=1, max_size=4),
    st.sampled_from(["|||||", "story_separator_special_tag"]),
    st.booleans(),
    st.sampled_from(["\n", "\r\n"]),
)
def test_multinews_lines_stay_beside_their_references(tmp_path_factory, clusters, separator, closed, line_end):
    folder = tmp_path_factory.mktemp("multinews")
    lines = [f" {separator} ".join([*documents, ""] if closed and documents else documents) for documents in clusters]
    (folder / "val.src.cleaned").write_bytes(
        "".join(line.replace("\n", "NEWLINE_CHAR") + line_end for line in lines).encode()
    )
    (folder / "val.tgt").write_bytes(line_end.join(f"Summary {number}" for number in range(len(clusters))).encode())
    found = records_in(folder)
    assert [texts_of(record) for record in found] == clusters
    assert [record["summaries"] for record in found] == [[f"Summary {number}"] for number in range(len(clusters))]
    assert {record["split"] for record in found} == {"val"}


def test_multinews_files_of_different_lengths_are_an_error(tmp_path):
    (tmp_path / "a.src").write_text("one\ntwo\n")
    (tmp_path / "a.tgt").write_text("one\n")
    with pytest.raises(UsageError, match=r"a\.tgt ends after line 1"):
        records_in(tmp_path / "a.src")


@pytest.mark.parametrize("name", ["sample.src.cleaned", "flat.txt.src", "hub.csv", "hub.parquet"])
def test_every_multinews_layout_gives_the_clusters_of_dev(shared, dev, name):
    def letters(texts):
        return tuple("".join(filter(str.isalnum, text.lower())) for text in texts)

    expected = {letters([row["summary"]]): letters(row["documents"]) for row in dev}
    found = records_in(shared / "multinews-formats" / name)
    assert len(found) == 12
    for record in found:
        assert letters(texts_of(record)) == expected[letters(record["summaries"])]
