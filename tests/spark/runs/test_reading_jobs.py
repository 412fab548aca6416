"""Reading as whole jobs do it, and their tables as other tools open them."""

import json
import shutil
from datetime import UTC, datetime

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import mdsum_spark
from conftest import ROOT
from mdsum_udfs.core.extra import extra_arrays, extra_schema
from reading import records_in, written
from running import mdsum, table

MEANING = ROOT / "tests" / "cases" / "meaning"
GERMAN = "Das Museum wurde am Samstag nach zwei Jahren wieder eröffnet, und es kamen etwa dreitausend Menschen."
OWN_COLUMNS = pa.table({"views": pa.array([7], pa.int32()), "seen": [datetime(2027, 1, 5, tzinfo=UTC)]})


@pytest.fixture(scope="module")
def run(spark, tmp_path_factory):
    """One job on a folder of awkward files, with an earlier run among them."""
    news = tmp_path_factory.mktemp("reading") / "news"
    shutil.copytree(MEANING / "numbered", news)
    shutil.copytree(ROOT / "tests/data/run-format-1", news / "earlier")
    shutil.copy(MEANING / "unreadable-date.jsonl", news)
    written(news, "german.txt", GERMAN)
    late = {"id": "late", "text": "Fog closed the airport at Lisle on Monday night.", "date": "2027-01-04 23:30 ET"}
    pq.write_table(
        pa.table(
            {name: [value] for name, value in late.items()}
            | {name: OWN_COLUMNS[name] for name in OWN_COLUMNS.column_names}
        ),
        news / "late.parquet",
    )
    assert mdsum("refine", news, "--keep-languages", "en,fr", "--preset", "fast", "-o", news / "out") == 0
    return mdsum_spark.open_run(news / "out")


def articles_of(rows):
    return {article["doc_id"]: article for row in rows for article in row["documents"]}


def test_every_article_is_read_under_an_id_of_its_own_or_accounted_for(run):
    ids = articles_of(run.rows("refined")).keys()
    assert {"1", "2", "3", "1@tuesday.jsonl:1", "2@tuesday.jsonl:2", "3@tuesday.jsonl:3", "reservoir/1"} <= ids
    counts = run.record["counts"]
    assert [counts[name] for name in ("documents", "rejected", "renamed_ids")] == [10, 0, 3]
    assert (counts["unreadable_values"], counts["other_languages"]) == ({"date": 1}, {"de": 1})
    assert [(row["file"], row["text"]) for row in run.rows("other_languages")] == [("german.txt", GERMAN)]
    assert {row["language"] for row in run.rows("refined")} == {"en"}


def test_the_inputs_own_columns_and_day_survive_a_run_and_reading_it_again(spark, run):
    again = [row.asDict(recursive=True) for row in mdsum_spark.read(spark, str(run.folder)).clusters.collect()]
    assert articles_of(again) == articles_of(run.rows("refined"))
    late = articles_of(again)["late"]
    assert (late["date"], late["local_day"]) == ("2027-01-05T04:30:00Z", "2027-01-04")
    schema = extra_schema([late["extra"]])
    assert pa.table(extra_arrays([late["extra"]], schema), schema=schema).equals(OWN_COLUMNS)


def test_other_tools_open_every_table(spark, run, tmp_path, monkeypatch):
    datasets, duckdb = pytest.importorskip("datasets"), pytest.importorskip("duckdb")
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)  # or it would report to the hub
    for name in run.record["tables"]:
        folder, rows = str(run.folder / name), table(run.folder, name)
        # Unless it streams, `datasets` refuses any data set that has no rows.
        dataset = datasets.load_dataset("parquet", data_dir=folder, cache_dir=str(tmp_path), streaming=not rows)
        sizes = {
            len(rows),
            len(pd.read_parquet(folder)),
            len(duckdb.read_parquet(f"{folder}/*").fetchall()),
            len(spark.read.parquet(folder).collect()),
            len(list(dataset["train"])),
        }
        assert len(sizes) == 1, name


def test_rows_and_ids_do_not_depend_on_how_a_file_is_cut(spark, tmp_path, monkeypatch):
    rows = [{"documents": [f"Text {n}."]} if n % 3 else {"text": f"Text {n}."} for n in range(60)]
    lines = [json.dumps(row) if n % 7 else "\n{broken" for n, row in enumerate(rows)]
    path = written(tmp_path, "a.jsonl", '{"text": "First."}\n' + "\n".join(lines))
    monkeypatch.setattr("mdsum_udfs.readers.tasks._MAX_TASK_BYTES", 500)
    monkeypatch.setattr("mdsum_udfs.readers.tasks._BYTES_TO_OPEN_A_FILE", 0)
    corpus, whole = mdsum_spark.read(spark, path), records_in(path)
    assert corpus.clusters.rdd.getNumPartitions() > 2

    def expected(kind):
        found = [record for record in whole if record["kind"] == kind]
        return {(each["cluster_id"], each["documents"][0]["doc_id"], each["documents"][0]["text"]) for each in found}

    clusters = {(row.cluster_id, row.documents[0].doc_id, row.documents[0].text) for row in corpus.clusters.collect()}
    assert clusters == expected("cluster")
    assert {(None, row.doc_id, row.text) for row in corpus.articles.collect()} == expected("article")
    assert {row.row for row in corpus.rejected.collect()} == {each["row"] for each in whole if "reason" in each}


def test_a_loose_article_that_a_story_of_the_input_holds_is_not_read_twice(spark, tmp_path):
    monday = [json.loads(line) for line in (MEANING / "days/monday.jsonl").read_text().splitlines()]
    stories = written(tmp_path, "stories.jsonl", json.dumps({"id": "s", "documents": monday}))
    corpus = mdsum_spark.read(spark, stories, MEANING / "days/tuesday.jsonl")
    assert [row.doc_id for row in corpus.articles.collect()] == ["courier-103"]
    assert corpus.counts["rejected"] == 1


def test_a_file_in_another_encoding_stops_the_job_though_its_first_rows_are_plain(spark, tmp_path, capsys):
    written(tmp_path, "a.csv", ("text\n" + "Rain fell.\n" * 300 + "The café shut.\n").encode("cp1252"))
    assert mdsum("refine", tmp_path / "a.csv", "-o", tmp_path / "out") == 2
    assert "--encoding" in capsys.readouterr().err
