"""One real run with its explorer and server, and a browser page. One Spark job serves all these tests."""

import json
import threading

import pytest
from playwright.sync_api import expect

import browsers
from mdsum_spark import cli
from mdsum_spark.explorer.explorer import Explorer
from mdsum_spark.explorer.server import ExplorerServer
from mdsum_spark.runs.folder import RunFolder
from odd_stories import MARKUP, STORIES


@pytest.fixture(scope="package")
def run(spark, example, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    inputs = folder / "in"
    inputs.mkdir()
    (inputs / "more.jsonl").write_text("\n".join([*map(json.dumps, STORIES), MARKUP, *["[1]", "[2, 3]"] * 4]))
    (inputs / "workbook.xlsx").write_bytes(b"PK\3\4 cut short")
    cli.main(["run", str(example), str(inputs), "-o", str(folder / "out"), "--preset", "fast"])
    return RunFolder(folder / "out")


@pytest.fixture(scope="package")
def explorer(run, tmp_path_factory):
    explorer = Explorer(run, tmp_path_factory.mktemp("cache"))
    explorer.library.build_index()
    assert explorer.library.progress is None
    return explorer


@pytest.fixture(scope="package")
def server(explorer):
    with ExplorerServer(explorer, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="package")
def browser():
    if not browsers.CHROMIUM:
        pytest.skip("needs Chromium on the PATH")
    with browsers.chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, server):
    """Fails a test whose page raises an error, or asks anything of another address."""
    faults = []
    with browser.new_page(viewport={"width": 1400, "height": 800}) as page:
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith((server.url, "file:", "data:")) or faults.append(sent.url))
        expect.set_options(timeout=30_000)
        yield page
    assert not faults
