"""Users' own methods and rules on Spark: in a job, in its views, and through the DataFrame functions."""

import functools
import os
import subprocess
import sys
import threading

import pytest

import mdsum_spark
from mdsum_spark.explorer.explorer import Explorer, SummaryRequest
from mdsum_spark.runs.folder import RunFolder
from mdsum_spark.runtime.user_files import modules_named_by
from running import mdsum, table
from user_modules import OWN_CODE, write_own_code


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The working directory of a user."""
    with pytest.MonkeyPatch.context() as patch:
        folder = write_own_code(tmp_path_factory.mktemp("user"))
        patch.chdir(folder)
        patch.setattr(sys, "path", list(sys.path))
        yield folder


@pytest.fixture(scope="module")
def run(spark, folder, example):
    assert mdsum("run", example, "-o", "out", "--preset", "fast", *OWN_CODE) == 1, "two of six stories fail"
    return RunFolder(folder / "out")


def test_each_story_has_the_methods_text_or_the_users_line_that_failed(run):
    rows = {row["cluster_id"]: row for row in table(run.folder)}
    assert run.record["counts"]["summaries"] == {"ok": 3, "failed": 2, "removed": 1}
    assert [(each["doc_id"], each["start"]) for each in rows["bridge-closure"]["sentences"]] == [
        (None, None),
        ("bridge-closure/0", 0),
    ]
    assert rows["garden-comet"]["note"].endswith('in announce: raise LookupError("no comets"))')
    assert rows["whale-rescue"]["status"] == "failed"
    assert "no_whales failed on whale-rescue/0: ZeroDivisionError" in rows["whale-rescue"]["note"]


def test_a_rules_reason_shows_like_a_built_in_one(run):
    removed = [row for row in table(run.folder, "removed") if row["reason"] == "<b>sport"]
    assert [row["doc_id"] for row in removed] == ["cup-final/0"]
    report = (run.folder / "report.html").read_bytes().decode()
    assert '<span class="reason">&lt;b&gt;sport</span> <span class="whole">1<' in report
    assert "ZeroDivisionError" in report


def test_the_explorer_shows_new_text_and_imports_nothing_that_a_run_names(run, monkeypatch, tmp_path):
    monkeypatch.setattr("mdsum_udfs.core.user_code.load", lambda name: pytest.fail(f"{name} was loaded"))
    explorer = Explorer(run, tmp_path)
    explorer.library.build_index()
    assert [each["place"] for each in explorer.story("bridge-closure")["summary"]["sentences"]] == [None, 0]
    assert explorer.overview()["own_method"] == "newsroom.methods:announce"
    assert explorer.summarize(SummaryRequest("bridge-closure", **explorer.overview()["choices"]))["status"] == "ok"
    assert mdsum("show", run.folder, "bridge-closure") == 0


def test_a_modules_files_are_its_own_and_those_that_it_imports(folder):
    files = [file.relative_to(folder).as_posix() for module in modules_named_by(OWN_CODE[1]) for file in module.files]
    assert files == ["newsroom/__init__.py", "newsroom/methods.py", "newsroom/opening.txt", "newsroom_words.py"]


@pytest.fixture(scope="module")
def clusters(spark, example):
    return mdsum_spark.read(spark, example).clusters


def test_a_function_itself_travels_and_its_model_loads_once_a_worker(clusters):
    @functools.cache
    def model():
        return f"{os.getpid()} {os.urandom(4).hex()}"

    summaries = mdsum_spark.summarize_clusters(clusters, method=lambda stories: [model()] * len(stories))
    assert summaries.rdd.getNumPartitions() > 2
    loads = {row.summary for row in summaries.collect()}
    assert len(loads) == len({load.split()[0] for load in loads})

    with pytest.raises(mdsum_spark.UsageError, match="cannot be sent to the executors"):
        mdsum_spark.summarize_clusters(clusters, method=lambda stories, lock=threading.Lock(): [])  # noqa: B008


def test_an_edit_reaches_workers_that_have_imported_the_file(clusters, folder):
    for word in ("Before", "Afterwards"):
        (folder / "edited.py").write_text(f"def say(stories): return ['{word}'] * len(stories)")
        assert {row.summary for row in mdsum_spark.summarize_clusters(clusters, method="edited:say").collect()} == {
            word
        }


def test_the_command_finds_a_module_in_the_working_directory(folder):
    program = "import sys; from mdsum_spark.cli import main; sys.exit(main())"
    command = [sys.executable, "-P", "-c", program, "run", "news", "-o", "out", "--rule", "newsroom_rules:absent"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr.split("/")[-1]) == (2, "newsroom_rules.py has no function 'absent'\n")
