"""Real processes, killed in the middle of a stage, and a real full disk."""

import subprocess
import sys

import pytest

from running import MDSUM, WITH_MODEL, finish, mdsum, start, table, wait_until, workers_with_model, write_stories

pytestmark = pytest.mark.slow
# The command as it is, but with buckets of seconds and not of minutes.
SMALL_BUCKETS = [
    *(sys.executable, "-c"),
    "from mdsum_spark import cli; from mdsum_spark.runs import kept_tables as kept; kept._BUCKET_SECONDS = 8; "
    "raise SystemExit(cli.main())",
]


@pytest.fixture(scope="module")
def stories(tmp_path_factory):
    return write_stories(tmp_path_factory.mktemp("faults") / "in.jsonl", 100)


@pytest.fixture(scope="module")
def unbroken(spark, stories):
    assert mdsum("summarize", stories, "-o", stories.with_name("unbroken"), *WITH_MODEL) == 0
    return table(stories.with_name("unbroken"))


def test_a_lost_python_worker_changes_nothing(stories, unbroken, tmp_path):
    driver = start(*MDSUM, "summarize", stories, "-o", tmp_path, *WITH_MODEL)
    wait_until(lambda: workers_with_model(driver), driver)[0].kill()
    finish(driver)
    assert table(tmp_path) == unbroken


def test_after_the_driver_dies_the_same_command_resumes(stories, unbroken, tmp_path):
    command = (*SMALL_BUCKETS, "summarize", stories, "-o", tmp_path, *WITH_MODEL, "--master", "local[2]")
    driver = start(*command)
    wait_until(lambda: len(list(tmp_path.glob("_work/tables/summaries/bucket-*"))) > 1, driver)

    def written():
        markers = tmp_path.glob("_work/tables/summaries/*/_SUCCESS")
        return {marker.parent.name: marker.stat().st_mtime_ns for marker in markers}

    finished = written()
    driver.kill()
    driver.communicate()
    assert not (tmp_path / "run.json").exists()
    assert not (tmp_path / "summaries").exists()
    resumed = start(*command)
    wait_until((tmp_path / "_work/tables/published-summaries").exists, resumed)
    buckets = written()
    assert "resuming" in finish(resumed)
    assert table(tmp_path) == unbroken
    assert finished
    assert finished.items() < buckets.items(), "work was done again"
    assert len({name.split("-")[1] for name in buckets}) == len(buckets), "a bucket was done again under another name"


def test_a_full_disk_fails_plainly_and_the_run_resumes_once_there_is_room(stories, unbroken, tmp_path):
    if subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode:
        pytest.skip("needs unshare and root, to mount a small disk")
    (tmp_path / "disk").mkdir()
    script = """
        mount -t tmpfs -o size=40k none disk
        if "$@"; then exit 1; fi
        ls disk/out >left.txt
        mount -o remount,size=50m disk
        "$@"
        cp -r disk/out out
    """
    command = (*MDSUM, "summarize", stories, "-o", "disk/out", *WITH_MODEL)
    output = finish(start("unshare", "--mount", "sh", "-ec", script, "sh", *command, cwd=tmp_path))
    (cause,) = (line for line in output.splitlines() if line.startswith("mdsum:"))
    assert "No space left on device" in cause
    assert (tmp_path / "left.txt").read_text() == "_work\n"
    assert table(tmp_path / "out") == unbroken
