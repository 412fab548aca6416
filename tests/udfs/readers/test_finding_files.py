"""Which files a path names. An earlier run is no news, and nothing in the output is an input."""

import shutil

import pytest

from conftest import ROOT
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location
from mdsum_udfs.readers.files import find_sources
from reading import written

STORIES = ["first/refined/part-00000.parquet", "first/refined/part-00001.parquet"]


@pytest.fixture
def news(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    written(tmp_path, "news/monday.json", "")
    shutil.copytree(ROOT / "tests/data/run-format-1", tmp_path / "news/first")
    return tmp_path / "news"


def names(path, output=None):
    return [source.name for source in find_sources([path], output and Location.of(output))]


@pytest.mark.parametrize(
    ("path", "found"),
    [
        ("news", ["monday.json"]),
        ("news/**/*.json", ["monday.json"]),
        ("news/**/*.*", ["monday.json"]),
        ("news/*", [*STORIES, "monday.json"]),
        ("news/*/refined/*.parquet", STORIES),
        ("news/**/refined", STORIES),
        ("news/first/refined/*.parquet", ["part-00000.parquet", "part-00001.parquet"]),
    ],
)
def test_a_run_is_read_only_where_it_is_asked_for(news, path, found):
    assert names(path) == found


def test_the_output_may_lie_in_an_input_folder(news):
    written(news, "unfinished/refined/part-00000.parquet", "")
    assert names("news", "news/unfinished") == ["monday.json"]
    shutil.rmtree(news / "unfinished")
    assert names("news", "news/first") == ["monday.json"]


@pytest.mark.parametrize(
    "path",
    ["news/*/refined/*.parquet", "news/*", "news/**/*.parquet", "news/first/refined", "by-file", "by-folder", "by-*"],
)
def test_an_input_in_the_output_is_refused_however_it_is_reached(news, path):
    for folder, target in (("by-file", STORIES[0]), ("by-folder", "first")):
        written(news.parent, f"{folder}/a.txt", "Rain.")
        (news.parent / folder / "link.parquet").symlink_to(news / target)
    with pytest.raises(UsageError, match="holds the input"):
        names(path, "news/first")


def test_what_exists_is_no_pattern(tmp_path, monkeypatch):
    for name in ("x [1]/a/b [2]/c.txt", "x [1]/a/b 2/d.txt", "x 1/a/b [2]/e.txt"):
        written(tmp_path, name, "")
    assert names(f"{tmp_path}/x [1]/*/b [2]/*.txt") == ["a/b [2]/c.txt"]
    monkeypatch.chdir(tmp_path / "x [1]/a/b [2]")
    assert names("*.txt") == ["c.txt"]
    with pytest.raises(UsageError, match="no such file"):
        names("missing.txt")
