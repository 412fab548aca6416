import json
import shutil
from pathlib import Path

import hypothesis
import pytest

ROOT = Path(__file__).resolve().parent.parent

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests that take minutes")


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not item.config.getoption("--slow"):
        pytest.skip("takes minutes: run with --slow")


@pytest.fixture(scope="session")
def shared():
    """The folder of real data."""
    data = ROOT.parent / "shared" / "data"
    if not data.is_dir():
        pytest.skip("needs the real data in ../shared")
    return data


@pytest.fixture(scope="session")
def dev(shared):
    """The rows of the Multi-News development sample."""
    with (shared / "multinews" / "dev.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


@pytest.fixture(scope="session")
def nltk_data(shared, tmp_path_factory):
    """Makes WordNet, punkt and the tagger available to NLTK."""
    import nltk

    folder = tmp_path_factory.mktemp("nltk")
    shutil.unpack_archive(shared / "nltk_data.tar.xz", folder, filter="data")
    nltk.data.path.insert(0, str(folder / "nltk_data"))
    return folder / "nltk_data"


@pytest.fixture(scope="session")
def example():
    return ROOT / "examples" / "news.jsonl"


@pytest.fixture(scope="session")
def spark():
    """One session for all tests. Commands called through `mdsum_spark.cli.main` use it too."""
    from mdsum_spark.runtime.session import start_spark

    session = start_spark("local[2]", size="small")
    yield session
    session.stop()
