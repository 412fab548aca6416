"""Folders in which not every file is data: those of Databricks' commits, and Delta, Iceberg and Hudi tables."""

import json

import pytest

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location
from mdsum_udfs.readers.files import find_sources
from reading import written


def part(transaction, attempt=0):
    return f"part-00000-tid-{transaction}-2dd664f9-{attempt}-1-c000.snappy.parquet"


def commit(added, removed=()):
    return json.dumps({"added": added, "removed": removed})


DATA = ["plain.parquet", part(2), part(5)]
MARKERS = {
    "_committed_1": commit([part(1)]),
    "_started_2": "",
    "_committed_2": commit([part(2)], [part(1), "old.parquet"]),
    "_started_3": "",  # it died
    "_started_4": "",
    "_committed_4": "",  # it died while it committed
    "_committed_vacuum9": commit([], ["_committed_5", "_started_5"]),
}
LEFT_OVER = ["old.parquet", part(1), part(2, attempt=1), part(3), part(4)]


@pytest.fixture
def table(tmp_path):
    for name, content in (dict.fromkeys(DATA + LEFT_OVER, "") | MARKERS).items():
        written(tmp_path, f"table/day=1/{name}", content)
    return tmp_path / "table"


@pytest.mark.parametrize("paths", [[""], ["*"], ["*/*.parquet"], [f"day=1/{name}" for name in DATA + LEFT_OVER]])
def test_only_what_databricks_committed_is_read(table, paths):
    assert {source.location.name for source in find_sources([f"{table}/{path}" for path in paths])} == set(DATA)


def test_only_what_databricks_committed_is_published(table):
    assert {file.name for file in Location.of(table).data_files()} == set(DATA)


def test_an_input_of_nothing_but_unfinished_parts_is_refused(table):
    with pytest.raises(UsageError, match="left unfinished"):
        find_sources([f"{table}/day=1/{part(3)}"])


@pytest.mark.parametrize("path", ["", "t", "*", "**/*.parquet", "t/data/day=1", "t/data/*/*", "t/data/day=1/a.parquet"])
@pytest.mark.parametrize(
    ("log", "kind"),
    [("_delta_log/0.json", "delta"), (".hoodie/hoodie.properties", "hudi"), ("metadata/v1.metadata.json", "iceberg")],
)
def test_a_table_with_a_log_is_refused_however_it_is_reached(tmp_path, log, kind, path):
    written(tmp_path, f"t/{log}", "")
    written(tmp_path, "t/data/day=1/a.parquet", "")
    with pytest.raises(UsageError, match=rf'spark\.read\.format\("{kind}"\)'):
        find_sources([f"{tmp_path}/{path}"])


def test_a_folder_named_metadata_makes_no_table(tmp_path):
    for name in ("metadata/outlets.json", "data/a.parquet"):
        written(tmp_path, name, "")
    assert len(find_sources([str(tmp_path)])) == 2
