import csv
import json
import os
import shutil
import subprocess
import sys
import time
from argparse import Namespace

import psutil
import pyarrow.parquet as pq
import pytest

import mdsum_spark
from conftest import ROOT
from mdsum_spark.cli.job import summary_status
from mdsum_spark.runs import kept_tables, provenance
from mdsum_spark.runs.claim import claimed
from mdsum_spark.runs.folder import RunFolder
from mdsum_udfs.core.storage import Location
from mdsum_udfs.models.hardware import choose_hardware
from mdsum_udfs.settings import Settings
from running import MDSUM, mdsum, table, write_stories

LEAD = ("--method", "lead", "--preset", "fast")


@pytest.fixture(scope="module")
def finished(spark, example, tmp_path_factory):
    output = tmp_path_factory.mktemp("run") / "odd [name] %20"
    assert mdsum("run", example, "-o", output) == 0
    return output


@pytest.fixture
def copy(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "out")


def test_a_run_accounts_for_every_record_and_document(finished):
    counts = RunFolder(finished).record["counts"]
    kept = [document for row in table(finished, "refined") for document in row["documents"]]
    assert len(kept) + len(table(finished, "removed")) == counts["documents"] == 21
    assert [(row["file"], row["row"]) for row in table(finished, "rejected")] == [("news.jsonl", 7)]
    assert [row["status"] for row in table(finished)] == ["ok"] * 6
    assert pq.read_table(finished / "scores").num_rows == 6
    assert RunFolder(finished).record["models"]["encoder"]["precision"] == choose_hardware(Settings()).precision
    assert not list(finished.glob("_*"))


def test_the_session_for_a_large_input_gives_the_result_of_that_for_a_small_one(spark, finished, example, tmp_path):
    assert spark.conf.get("spark.sql.codegen.factoryMode") == "NO_CODEGEN"
    program = "from mdsum_spark import cli; from mdsum_spark.runtime import session; "
    program += "session._MOST_BYTES = {'brief': 1 << 30}; raise SystemExit(cli.main())"
    log = ("--conf", "spark.eventLog.enabled=true", "--conf", f"spark.eventLog.dir={tmp_path}")
    plain = ("--conf", "spark.eventLog.compress=false", "--conf", "spark.eventLog.rolling.enabled=false")
    command = [sys.executable, "-c", program, "run", example, "-o", tmp_path / "out", *log, *plain]
    subprocess.run(command, check=True, capture_output=True)
    assert "AdaptiveSparkPlan" in next(tmp_path.glob("local-*")).read_text()
    for name in RunFolder(finished).record["tables"]:
        assert table(tmp_path / "out", name) == table(finished, name)


def test_spark_and_the_in_process_call_agree(finished):
    summaries = {row["cluster_id"]: row["summary"] for row in table(finished)}
    for row in table(finished, "refined"):
        assert mdsum_spark.summarize(row["documents"]).summary == summaries[row["cluster_id"]]


def test_the_paper_preset_gives_a_dropped_cluster_a_row_and_names_its_order_model(spark, example, tmp_path, capsys):
    assert mdsum("run", example, "-o", tmp_path, "--preset", "paper", "--sentences", 3) == 0
    statuses = {row["cluster_id"]: (row["status"], len(row["sentences"])) for row in table(tmp_path)}
    assert len(statuses) == 6
    assert (statuses["cup-final"], statuses["bridge-closure"]) == (("removed", 0), ("ok", 3))
    assert "pretrained head of google-bert/bert-base-uncased" in capsys.readouterr().err


def test_show_prints_a_story_with_its_sources_and_removals(finished, capsys):
    assert mdsum("show", finished, "garden-comet") == 0
    assert "Removed garden-comet/1 (off_topic)" in capsys.readouterr().out
    assert mdsum("show", finished) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert {"documents 21", "rejected 1", "ok 6"} <= set(lines)
    assert any(
        line.startswith(f"rouge1 F1 {100 * RunFolder(finished).metrics['means']['rouge1_f']:.2f} (") for line in lines
    )
    assert mdsum("show", finished, "nothing") == 2


@pytest.mark.parametrize("table_format", ["csv", "jsonl"])
def test_text_formats_keep_every_cell_as_text_and_can_be_read_again(spark, tmp_path, table_format):
    story = {"id": "=1+1", "documents": ['@SUM(A1) is what the "mayor" typed,\r\nin Zürich.'], "query": "'tis"}
    (tmp_path / "in.jsonl").write_text(json.dumps(story))
    first = tmp_path / "first"
    assert mdsum("summarize", tmp_path / "in.jsonl", "-o", first, "--format", table_format, *LEAD, "--no-filters") == 0
    for path in first.glob("*/*.csv"):
        with path.open(newline="") as file:
            assert not [cell for row in csv.reader(file) for cell in row if cell.startswith(("=", "@"))]
    assert table(first, "rejected") == []
    assert [(row["cluster_id"], row["summary"][:4]) for row in table(first)] == [("=1+1", "@SUM")]
    (again,) = mdsum_spark.read(spark, first).clusters.collect()
    assert (again.cluster_id, again.documents[0].text, again.query) == ("=1+1", story["documents"][0], "'tis")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.jsonl"], "no such file or folder: missing.jsonl"),
        ([ROOT / "pyproject.toml"], "not a known format"),
        (["EXAMPLE", "--documents-column", "texts"], "there is no column 'texts'"),
        (["EXAMPLE", "--words", "many"], "--words cannot be 'many'"),
        (["EXAMPLE", "--method", "lead", "--query", "Why?"], "takes no --query"),
        (["EXAMPLE", "--rule", "absent:rule"], "there is no module 'absent'"),
        (["EXAMPLE", "--wrods", "5"], "unrecognized arguments: --wrods"),
        (["EXAMPLE", "--config", "missing.toml"], "--config missing.toml cannot be read"),
        (["EXAMPLE", "--encoder", "/no/such/folder"], "--encoder /no/such/folder cannot be loaded"),
    ],
)
def test_a_mistake_fails_with_one_line_before_spark_starts(monkeypatch, example, tmp_path, capsys, arguments, cause):
    monkeypatch.setattr("mdsum_spark.runs.job.session_for", lambda *_: pytest.fail("Spark was started"))
    arguments = [example if argument == "EXAMPLE" else argument for argument in arguments]
    assert mdsum("run", *arguments, "-o", tmp_path / "out") == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not (tmp_path / "out").exists()


def test_a_mistake_found_on_an_executor_is_one_line_too(spark, tmp_path, capsys):
    (tmp_path / "a.src").write_text("one\ntwo\n")
    (tmp_path / "a.tgt").write_text("one\n")
    assert mdsum("summarize", tmp_path / "a.src", "-o", tmp_path / "out", *LEAD) == 2
    assert capsys.readouterr().err.splitlines()[-1].endswith("a.tgt ends after line 1")


def test_without_java_one_line_says_how_to_get_it(example, tmp_path):
    command = [*MDSUM, "summarize", example, "-o", tmp_path / "out", *LEAD]
    result = subprocess.run(
        command, env={"PATH": str(tmp_path), "PYTHONPATH": f"{ROOT}:{ROOT}/udfs"}, capture_output=True, text=True
    )
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    assert "install it" in result.stderr


def test_local_spark_listens_on_loopback_only(finished):
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    listening = [
        link.laddr.ip for process in processes for link in process.net_connections() if link.status == "LISTEN"
    ]
    assert listening
    assert set(listening) <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}


def test_a_finished_run_is_never_overwritten_unasked(copy, example, capsys):
    assert mdsum("summarize", example, "-o", copy) == 2
    assert "--overwrite" in capsys.readouterr().err


def test_overwrite_deletes_only_what_mdsum_wrote(spark, copy, example):
    (copy / "notes.txt").write_text("mine")
    assert mdsum("summarize", example, "-o", copy, "--overwrite", "--config", ROOT / "conf/settings.toml") == 0
    assert (copy / "notes.txt").read_text() == "mine"
    assert not (copy / "refined").exists()
    assert max(len(row["summary"].split()) for row in table(copy)) <= 120


def test_overwrite_refuses_its_own_input_and_folders_with_a_strangers_files(copy, example, tmp_path, capsys):
    (tmp_path / "link").symlink_to(copy)
    assert mdsum("summarize", tmp_path / "link", "-o", copy, "--overwrite") == 2
    assert "holds the input" in capsys.readouterr().err
    (copy / "summaries" / "edited.parquet").touch()
    assert mdsum("summarize", example, "-o", copy, "--overwrite") == 2
    assert "edited.parquet was not written by mdsum" in capsys.readouterr().err
    assert mdsum("summarize", example, "-o", tmp_path, "--overwrite") == 2
    assert "files that mdsum did not write" in capsys.readouterr().err
    assert (copy / "summaries" / "edited.parquet").exists()


def test_two_runs_cannot_write_to_one_folder(example, tmp_path, capsys):
    with claimed(Location.of(tmp_path)):
        assert mdsum("summarize", example, "-o", tmp_path, *LEAD) == 2
    assert f"another run is writing to {tmp_path} (process {os.getpid()}" in capsys.readouterr().err


def test_a_claim_from_another_machine_holds_until_it_is_no_longer_renewed(tmp_path):
    claim = tmp_path / "_claim-theirs"
    claim.write_text(json.dumps({"host": "elsewhere", "pid": 1, "started": 0}))
    with pytest.raises(mdsum_spark.UsageError, match="process 1 on elsewhere"), claimed(Location.of(tmp_path)):
        pass
    os.utime(claim, (time.time() - 61,) * 2)
    with claimed(Location.of(tmp_path)):
        assert not claim.exists()


def test_a_dead_runs_claim_lapses_at_once(tmp_path):
    program = (
        "import os, sys; from mdsum_spark.runs.claim import *\nwith claimed(Location.of(sys.argv[1])): os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", program, tmp_path], check=True)
    (left,) = tmp_path.iterdir()
    with claimed(Location.of(tmp_path)):
        assert not left.exists()


@pytest.fixture
def writes(monkeypatch):
    """The tables that jobs write, by name. The write after `writes.allowed` buckets fails."""

    class Writes(list):
        allowed = 1000

    names, write = Writes(), kept_tables._write

    def counted(frame, location, *rest):
        if location.name.startswith("bucket") and sum(name.startswith("bucket") for name in names) >= names.allowed:
            raise OSError("No space left on device")
        write(frame, location, *rest)
        names.append(location.name)

    monkeypatch.setattr(kept_tables, "_write", counted)
    monkeypatch.setattr(kept_tables, "_BUCKET_SECONDS", 0.1)
    return names


def test_a_broken_run_resumes_its_own_work_and_no_other(spark, tmp_path, writes):
    stories, output = write_stories(tmp_path / "in.jsonl", 12), tmp_path / "out"

    def attempt(*options, allowed):
        writes.clear()
        writes.allowed = allowed
        return mdsum("summarize", stories, "-o", output, "--method", "synonym-graph", *options)

    assert attempt("--sentences", 2, allowed=0) == 1
    assert attempt(allowed=0) == 1
    assert "records" in writes, "other settings start afresh"
    write_stories(stories, 13)
    assert attempt(allowed=1) == 1
    assert "records" in writes, "other input starts afresh"
    assert [path.name for path in output.iterdir()] == ["_work"]
    done = set(writes)
    assert attempt(allowed=1000) == 0
    assert done.isdisjoint(writes)
    unbroken = mdsum_spark.summarize_clusters(mdsum_spark.read(spark, stories).clusters, method="synonym-graph")
    assert table(output) == sorted(
        (row.asDict(recursive=True) | {"update": []} for row in unbroken.collect()), key=repr
    )


def test_a_users_method_resumes_until_its_file_is_edited(spark, tmp_path, writes, monkeypatch):
    stories, output = write_stories(tmp_path / "in.jsonl", 3), tmp_path / "out"
    monkeypatch.syspath_prepend(tmp_path)

    def attempt(allowed, word=None):
        if word:
            (tmp_path / "resumed.py").write_text(f"def say(stories): return ['{word}'] * len(stories)")
        writes.clear()
        writes.allowed = allowed
        return mdsum("summarize", stories, "-o", output, "--method", "resumed:say")

    assert attempt(1, "Before") == 1
    assert attempt(1, "Afterwards") == 1
    assert "records" in writes, "an edit starts afresh"
    done = set(writes)
    assert attempt(1000) == 0
    assert done.isdisjoint(writes)
    assert [row["summary"] for row in table(output)] == ["Afterwards"] * 3


def test_only_an_option_that_is_a_path_counts_as_one_in_the_fingerprint(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "errors.txt").write_text("Not found")

    def fingerprint():
        settings = Settings(method="coverage", query="floods", scraping_errors="errors.txt")
        return provenance.fingerprint(Namespace(inputs=[], output="out"), settings, [])

    before = fingerprint()
    (tmp_path / "coverage").touch()
    (tmp_path / "floods").touch()
    assert fingerprint() == before
    (tmp_path / "errors.txt").write_text("Not found\nGone")
    assert fingerprint() != before


@pytest.mark.parametrize(("failed", "status"), [(0, 0), (2, 0), (3, 1)])
def test_a_run_in_which_many_clusters_fail_exits_non_zero(failed, status, capsys):
    job = Namespace(counts={"summaries": {"ok": 200 - failed, "failed": failed}})
    assert summary_status(job) == status
    assert (f"{failed} of 200 stories failed" in capsys.readouterr().err) == bool(failed)
