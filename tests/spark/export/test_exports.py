"""Exports need no JVM, so these tests write a small run by hand, or take the stored one."""

import csv
import json
import shutil
import subprocess
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from conftest import ROOT
from mdsum_spark.runs.folder import FORMAT_VERSION, RunFolder
from mdsum_udfs.core.extra import pack
from mdsum_udfs.readers.corpus import read_records
from mdsum_udfs.readers.files import find_sources
from mdsum_udfs.settings import Settings
from running import mdsum

STORED = ROOT / "tests" / "data" / "run-format-1"
ODD = "<b>Bold</b> & [link](https://x.example) *stars* `code` \\ www.y.example"
DOCUMENTS = [
    {"doc_id": "a", "text": ODD, "title": ODD, "url": "https://post.example/a_(b)?c=1&d=2", "source": ODD},
    {"doc_id": "b", "text": "=1+1\r\nOne ||||| line\u2028more.", "url": "javascript:void(0)"},
]
EXTRA = pack({"desk": "city", "words": 7, "filed": date(2027, 3, 1), "split": "own"})


def scores(mean):
    return {"means": {"rouge1_f": mean, "rouge1_p": 0.1}, "intervals": {"rouge1_f": [0.3, 0.5], "rouge1_p": [0, 1]}}


@pytest.fixture
def run(tmp_path):
    documents = [dict.fromkeys(("title", "source")) | each | {"extra": EXTRA} for each in DOCUMENTS]
    story = {"language": "en", "summaries": ["A\nreference."], "split": "test"}
    row = {"first_date": "2027-03-01T09:00:00Z", "last_date": "2027-03-02T09:00:00Z", "articles": 2, "outlets": 2}
    told = [
        {"text": ODD, "doc_id": "a", "date": "2027-03-01"},
        {"text": "Fresh news.", "doc_id": "b", "date": "2027-03-02"},
    ]
    tables = {
        "refined": [
            story | {"cluster_id": "s", "documents": documents},
            story | {"cluster_id": "t", "documents": documents[:1]},
        ],
        "stories": [
            row | {"cluster_id": "t", "headline": "Quiet", "rank": 1, "change": "unchanged", "language": "en"},
            row | {"cluster_id": "s", "headline": ODD, "rank": 2, "change": "updated", "language": "en"},
        ],
        "summaries": [
            {
                "cluster_id": "s",
                "sentences": told,
                "update": told[1:],
                "conflicts": [{"other": {"text": "Nine died.", "doc_id": "b"}}],
            }
        ],
        "seen": [{"fingerprint": 1}],
    }
    folder = tmp_path / "run"
    for name, rows in tables.items():
        (folder / name).mkdir(parents=True)
        pq.write_table(pa.Table.from_pylist(rows), folder / name / "part-00000.parquet")
    record = {"product": "mdsum-spark", "format_version": FORMAT_VERSION, "format": "parquet", "tables": list(tables)}
    (folder / "run.json").write_text(json.dumps(record | {"files": ["metrics.json"], "settings": {"method": "lead"}}))
    metrics = {"count": 9, "signature": "stem:yes|v_1", "systems": {"lead_3": scores(0.4), "[b] & c": scores(0.45)}}
    tests = {"baseline": "lead_3", "comparisons": {"[b] & c": {"rouge1_f": {"difference": 0.05, "p_value": 0.004}}}}
    (folder / "metrics.json").write_text(json.dumps(metrics | tests))
    return folder


def export(run, kind, path, *options):
    assert mdsum("export", run, "--as", kind, "-o", path, *options) == 0
    return path


def test_articles_are_flat_and_distinct_with_the_inputs_own_columns(run, tmp_path):
    rows = pq.read_table(export(run, "articles", tmp_path / "out")).to_pylist()
    assert [(row["doc_id"], row["cluster_id"], row["text"]) for row in rows] == [
        (each["doc_id"], "s", each["text"]) for each in DOCUMENTS
    ]
    own = {"desk": "city", "words": 7, "filed": date(2027, 3, 1), "split": "test", "input_split": "own"}
    assert rows[0].items() >= own.items()


def test_articles_come_as_text_too_and_a_spreadsheet_gets_no_formula(run, tmp_path):
    lines = (export(run, "articles", tmp_path / "json", "--format", "jsonl") / "part-00000.jsonl").read_bytes()
    assert json.loads(lines.split(b"\n")[1]).items() >= {"text": DOCUMENTS[1]["text"], "filed": "2027-03-01"}.items()
    with (export(run, "articles", tmp_path / "csv", "--format", "csv") / "part-00000.csv").open(newline="") as file:
        assert [row["text"] for row in csv.DictReader(file)] == [ODD, "'" + DOCUMENTS[1]["text"]]


def clusters_in(folder):
    records = [record for source in find_sources([str(folder)]) for record in read_records(source, Settings())]
    return [(row["cluster_id"], [each["text"] for each in row["documents"]], row["summaries"]) for row in records]


def test_multinews_reads_back_to_the_same_clusters(tmp_path):
    stored = [
        (row["cluster_id"], [each["text"] for each in row["documents"]], row["summaries"][:1])
        for row in RunFolder(STORED).rows("refined")
    ]
    folder = export(STORED, "multinews", tmp_path / "out")
    assert clusters_in(folder) == stored


def test_no_text_shifts_the_lines_or_the_articles_of_multinews(run, tmp_path):
    folder = export(run, "multinews", tmp_path / "out")
    lines = [(folder / f"test.{ending}").read_text().splitlines() for ending in ("src", "tgt", "ids")]
    assert list(map(len, lines)) == [2, 2, 2]
    assert [line.count("|||||") for line in lines[0]] == [2, 1]


@pytest.mark.parametrize("name", ["digest.html", "digest.md"])
def test_in_a_digest_text_stays_text_and_only_web_addresses_are_links(run, tmp_path, name):
    text = export(run, "digest", tmp_path / name).read_text()
    page = LexborHTMLParser(MarkdownIt().render(text) if name.endswith(".md") else text)
    assert [heading.text() for heading in page.css("h2")] == ["Quiet", ODD]
    assert {link.attributes["href"] for link in page.css("a")} == {"https://post.example/a_%28b%29?c=1&d=2"}
    body = page.body.text()
    assert body.index("What is new") < body.index("Fresh news.") < body.index(ODD, body.index("Fresh news."))
    for part in ("2027-03-01 to 2027-03-02", "2027-03-02 Fresh news.", "Sources differ: Nine died."):
        assert part in body


def test_a_run_of_the_first_format_has_a_digest(tmp_path):
    page = LexborHTMLParser(export(STORED, "digest", tmp_path / "digest.html", "--top", 2).read_text())
    assert len(page.css("h2")) == 2
    assert page.css("sup")


def test_latex_has_intervals_marks_and_the_signature(run, tmp_path):
    text = export(run, "latex", tmp_path / "table.tex").read_text()
    assert r"{lead\_3} & 40.00 {\scriptsize[30.00, 50.00]} \\" in text
    assert r"{[b] \& c} & 45.00$^{**}$ {\scriptsize[30.00, 50.00]} \\" in text
    assert r"stem:yes\textbar\allowbreak{}v\_1" in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(run, tmp_path):
    export(run, "latex", tmp_path / "table.tex")
    export(STORED, "latex", tmp_path / "stored.tex")
    body = r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}\input{stored}\end{document}"
    (tmp_path / "paper.tex").write_text(body)
    subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, check=True, stdin=subprocess.DEVNULL)


def test_nothing_is_overwritten_unasked_and_nothing_else_ever(run, tmp_path):
    page, folder = export(run, "digest", tmp_path / "digest.html"), export(run, "articles", tmp_path / "out")
    page.write_text("mine")
    assert mdsum("export", run, "--as", "digest", "-o", page) == 2
    assert mdsum("export", run, "--as", "articles", "-o", folder) == 2
    assert page.read_text() == "mine"
    export(run, "articles", folder, "--overwrite", "--format", "jsonl")
    assert [file.name for file in folder.iterdir()] == ["part-00000.jsonl"]
    (folder / "notes.txt").write_text("mine")
    for kind, path in (
        ("articles", folder),
        ("articles", run),
        ("articles", run / "refined"),
        ("digest", run / "run.json"),
    ):
        assert mdsum("export", run, "--as", kind, "-o", path, "--overwrite") == 2
