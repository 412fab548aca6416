"""Compares a run in a remote store with the same run on the local disk."""

import pytest

from mdsum_spark.runs.folder import RunFolder
from mdsum_udfs.core.storage import use_hadoop_options
from mdsum_udfs.core.stores import HadoopOptions
from running import mdsum, table

FAST = ("--preset", "fast")


@pytest.fixture(scope="session")
def local_fast_run(spark, example, tmp_path_factory):
    output = tmp_path_factory.mktemp("local")
    assert mdsum("run", example, "-o", output, *FAST) == 0
    use_hadoop_options(HadoopOptions())
    return output


def check_same_run(remote, local):
    there, here = ({info.base_name for info in RunFolder(run).folder.entries()} for run in (remote, local))
    assert there == here, there ^ here
    assert table(local)
    for name in ("summaries", "refined", "removed", "scores"):
        assert table(remote, name) == table(local, name)
