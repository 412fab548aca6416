"""HDFS and YARN: Hadoop's own daemons on loopback, with containers that have only the packed environment."""

# Fixtures are imported.
# ruff: noqa: F401, F811

import os
import sys
from pathlib import Path

import pyspark
import pytest
from hdfs_native import Client

from conftest import ROOT
from mdsum_udfs.core.storage import Location
from remote_runs import FAST, check_same_run, local_fast_run
from running import SPARK_SUBMIT, finish, start

pytestmark = pytest.mark.slow
SMALL = {
    "spark.executor.instances": 1,
    "spark.executor.cores": 1,
    "spark.sql.shuffle.partitions": 2,
    "spark.ui.enabled": "false",
    "spark.yarn.jars": f"local:{Path(pyspark.__file__).with_name('jars')}/*",
    **{
        f"spark.{role}.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
        for role in ("driver", "executor", "yarn.am")
    },
    **{f"spark.{role}Env.SPARK_LOCAL_IP": "127.0.0.1" for role in ("executor", "yarn.appMaster")},
}


@pytest.fixture(scope="module")
def hadoop():
    script = start(sys.executable, ROOT / "scripts/local_hadoop.py")
    said = []
    while not (said and said[-1].endswith("/conf\n")):
        said.append(script.stdout.readline())
        assert said[-1], "".join(said)
    yield said[-1].strip()
    script.terminate()
    script.wait()


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    packed = tmp_path_factory.mktemp("packed") / "environment.tar.gz"
    finish(start(sys.executable, ROOT / "scripts/pack.py", packed, "--without-torch"))
    yield packed
    packed.unlink()


@pytest.mark.parametrize(("mode", "python"), [("client", sys.executable), ("cluster", "./environment/bin/python")])
def test_the_main_job_on_yarn_gives_the_local_result(
    hadoop, archive, local_fast_run, example, mode, python, monkeypatch
):
    monkeypatch.setenv("HADOOP_CONF_DIR", hadoop)
    Location.of(f"hdfs:/{mode}/in #1/news.jsonl").write_bytes(example.read_bytes())
    options = SMALL | {
        "spark.yarn.dist.archives": f"{archive}#environment",
        "spark.pyspark.driver.python": python,
        "spark.hadoop.fs.permissions.umask-mode": "077",
    }
    finish(
        start(
            *(SPARK_SUBMIT, "--properties-file", ROOT / "conf/yarn.conf", "--deploy-mode", mode),
            *(part for name, value in options.items() for part in ("--conf", f"{name}={value}")),
            *(ROOT / "jobs/run.py", f"hdfs:/{mode}/in*", "-o", f"hdfs:///{mode}/out", *FAST),
            env=os.environ | {"SPARK_LOCAL_IP": "127.0.0.1", "PATH": f"{sys.prefix}/bin:{os.environ['PATH']}"},
        )
    )
    check_same_run(f"hdfs:/{mode}/out", local_fast_run)
    written = [entry for entry in Client().list_status(f"/{mode}/out", recursive=True) if not entry.isdir]
    assert {entry.permission for entry in written} == {0o600}
