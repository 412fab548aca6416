"""The explorer and the report, on real runs and in a real browser."""

import html
import http.client
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from urllib.request import urlopen

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from mdsum_spark import cli
from mdsum_spark.explorer import index
from mdsum_spark.explorer.explorer import Explorer, SummaryRequest
from mdsum_spark.explorer.server import ExplorerServer
from mdsum_spark.report import render_report, samples
from mdsum_spark.runs.folder import RunFolder

MARKUP = "<img src=x onerror=document.title=1>"
ODD_ID = f"odd #1/&%+{MARKUP}"
ODD_SENTENCE = "The keeper of the Norrow lighthouse said that the lamp had burned for ninety years."
# Reading takes tags out of an article. One that quotes a tag keeps it as text.
QUOTED = html.escape(MARKUP)
ODD_ARTICLE = {
    "title": QUOTED,
    "text": f"<p>The Norrow lighthouse 🌊🌊🌊 went dark on Friday after {QUOTED} a storm broke its lamp. "
    f"{ODD_SENTENCE}</p>",
}
JAPANESE = (
    "県は14日、大雨で北川の堤防が決壊したと発表した。\n住民400人が学校に避難した。\n復旧工事は来月始まる見通しだ。"
)


@pytest.fixture(scope="module")
def run(spark, example, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    stories = [{"id": ODD_ID, "documents": [ODD_ARTICLE, ODD_ARTICLE]}, {"id": "tei", "documents": [JAPANESE]}]
    (folder / "more.jsonl").write_text("\n".join([*map(json.dumps, stories), MARKUP]))
    assert (
        cli.main(["run", str(example), str(folder / "more.jsonl"), "-o", str(folder / "out"), "--preset", "fast"]) == 0
    )
    return RunFolder(folder / "out")


@pytest.fixture(scope="module")
def server(run):
    with ExplorerServer(Explorer(run)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if chromium is None:
        pytest.skip("needs Chromium on the PATH")
    # Chromium's sandbox cannot start as root.
    options = {"chromium_sandbox": os.geteuid() != 0, "args": ["--disable-background-networking"]}
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, **options)


@pytest.fixture
def page(browser, server):
    """Fails a test whose page raises an error, or asks anything of another address."""
    faults = []
    with browser.new_page(viewport={"width": 1400, "height": 700}) as page:
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: sent.url.startswith((server.url, "file:")) or faults.append(sent.url))
        expect.set_options(timeout=30_000)
        yield page
    assert not faults


def open_story(page, server, search):
    page.goto(server.url)
    page.fill("#search", search)
    expect(page.locator("#stories a")).to_have_count(1)
    page.click("#stories a")
    expect(page.locator("#stories a")).to_have_attribute("aria-current", "true")
    expect(page.locator("#headline")).to_have_text(page.inner_text("#stories strong"))


def test_stories_are_paged_and_searched(page, server, monkeypatch):
    monkeypatch.setattr(index, "PAGE_SIZE", 5)
    total = server.explorer.run.record["counts"]["clusters"]
    page.goto(server.url)
    expect(page.locator("#found")).to_have_text(f"1–5 of {total}")
    page.click("#next")
    expect(page.locator("#found")).to_contain_text("6–")
    page.fill("#search", "COMET garden")
    expect(page.locator("#stories strong")).to_have_text([re.compile("comet")])
    page.fill("#search", "堤防")
    expect(page.locator("#stories strong")).to_have_text([re.compile("北川")])
    page.fill("#search", "100%' zebras")
    expect(page.locator("#found")).to_have_text("No stories")


def test_a_click_finds_each_sentence_in_its_article(page, server):
    open_story(page, server, "bridge-closure")
    lines = page.locator("#summary button").all()
    assert len(lines) > 3
    for line in lines:
        line.click()
        found = page.locator("mark[aria-current=true]")
        expect(found).to_have_text(line.locator(".sentence span").first.inner_text())
        expect(found).to_be_in_viewport()


def test_removals_are_shown_with_their_reasons(page, server):
    open_story(page, server, "bridge-closure")
    page.click("#removed-tab")
    copy = page.locator("#removed article", has=page.get_by_text("duplicate", exact=True))
    expect(copy).to_contain_text("a copy of bridge-closure/0")
    expect(copy).to_contain_text("The same text stands earlier")


def test_question_type_method_and_length_each_give_a_new_summary(page, server):
    open_story(page, server, "bridge-closure")
    stored = page.locator("#summary .sentence").all_inner_texts()
    page.fill("[name=limit]", "1")
    page.select_option("[name=unit]", "sentences")
    expect(page.locator("#summary li")).to_have_count(1)
    page.select_option("[name=method]", "paragraph-clusters")
    page.fill("[name=query]", "How many vehicles cross each day?")
    page.press("[name=query]", "Enter")
    expect(page.locator("mark")).to_have_text([re.compile("19,000 vehicles")])
    page.select_option("[name=summary_type]", "prospective")
    expect(page.locator("#summary .type")).to_have_text(["prospective"])
    page.select_option("[name=method]", "lead")
    expect(page.locator("#summary .type")).to_have_text(["main"])
    page.click("#restore")
    assert page.locator("#summary .sentence").all_inner_texts() == stored


def test_users_text_stays_text_and_offsets_count_code_points(page, server):
    open_story(page, server, "norrow")
    page.reload()  # The address alone must lead back to the story.
    expect(page.locator("#headline")).to_have_text(MARKUP)
    expect(page.locator("mark").last).to_have_text(ODD_SENTENCE)
    assert page.locator("img").count() == 0


def test_new_text_and_what_a_summary_left_out_are_shown(page, server, monkeypatch):
    rows = server.explorer.index.rows("tei")
    (summary,) = rows["summary"]
    summary["summary"] = f"New words.\n{summary['summary']}"
    summary["sentences"].insert(0, {"doc_id": None, "start": None, "end": None})
    summary["left_out"] = [{"doc_id": "tei/0", "reason": "superseded", "in_favour_of": "tei/9", "text": "Old words."}]
    monkeypatch.setattr(server.explorer.index, "rows", lambda _: rows)
    page.goto(server.url + "#tei")
    expect(page.locator("#summary .number")).to_have_text(["new", *["1"] * (len(summary["sentences"]) - 1)])
    expect(page.locator("mark")).to_have_count(len(summary["sentences"]) - 1)
    page.get_by_role("button", name="1 left out").click()
    expect(page.locator("#removed article")).to_contain_text("in favour of tei/9")


def test_a_story_that_is_not_there_is_named(page, server):
    page.goto(server.url + "#nothing")
    expect(page.get_by_role("alert")).to_have_text("this run has no story 'nothing'")


def test_the_report_shows_the_run_with_nothing_to_fetch(page, run):
    page.goto((run.folder / "report.html").uri)
    counts = run.record["counts"]
    expect(page.locator("#stages")).to_contain_text(f"{counts['kept']} kept")
    expect(page.locator("#removals h3")).to_have_count(len(counts["removed"]))
    assert all(text.strip() for text in page.locator(".removal .lost .soft").all_inner_texts())
    expect(page.locator("#repeated tbody tr").first).to_contain_text("We could not find the page")
    expect(page.locator("#scores")).to_contain_text(f"{100 * run.metrics['means']['rouge1_f']:.2f}")
    expect(page.locator("#timings")).to_contain_text("refine")
    for section in ("#removals", "#repeated", "#rejected"):
        expect(page.locator(section)).to_contain_text(MARKUP)
    assert page.locator("img, script").count() == 0
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_story_sizes_add_up_and_a_huge_run_is_sampled(run, monkeypatch):
    sizes, counts = samples.read_sizes(run, samples.read_removals(run)), run.record["counts"]
    for stories, total in ((sizes.before, counts["documents"]), (sizes.after, counts["kept"])):
        assert sum(int(label) * count for label, count in zip(sizes.labels, stories, strict=True)) == total
    monkeypatch.setattr(samples, "MOST_ROWS", 3)
    assert "The first 3 stories" in render_report(run)


def test_the_same_choices_give_the_runs_own_summary(server):
    explorer = server.explorer
    for story in explorer.index.search("", 0)["stories"]:
        opened = explorer.story(story["id"])
        request = SummaryRequest(story["id"], query=opened["query"] or "", **explorer.overview()["choices"])
        assert explorer.summarize(request) == opened["summary"]


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/api/run", None, {}, 200),
        ("/api/run", None, {"Host": "localhost:9000"}, 200),
        ("/api/run", None, {"Host": "news.example"}, 403),
        ("/api/run", None, {"Host": "localhost.news.example:80"}, 403),
        ("/api/summary", {"id": "tei", "method": "lead"}, {}, 200),
        ("/api/summary", {"id": "tei", "method": "lead"}, {"Origin": "https://news.example"}, 403),
        ("/api/summary", {"id": "tei", "method": "lead", "encoder": "some/model"}, {}, 400),
        ("/api/summary", {"id": "tei", "method": "examples.plugins:openings"}, {}, 400),
        ("/api/summary", {"id": "tei", "method": "lead", "rule": "examples.plugins:no_sport"}, {}, 400),
        ("/api/summary", {"id": "tei", "method": "lead", "limit": 0}, {}, 400),
        ("/api/summary", {"id": "tei", "method": "lead"}, {"Content-Length": "9999999"}, 400),
        ("/api/stories?page=-1", None, {}, 400),
        ("/run.json", None, {}, 404),
        ("/../server.py", None, {}, 404),
    ],
)
def test_the_server_answers_only_its_own_page_and_serves_no_files(server, path, body, headers, status):
    connection = http.client.HTTPConnection(*server.server_address)
    connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
    assert connection.getresponse().status == status
    connection.close()


def test_serve_listens_on_loopback_with_no_jvm_and_stops_cleanly(run):
    command = [sys.executable, "-m", "mdsum_spark", "serve", str(run.folder)]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().split()[1]
            assert json.load(urlopen(url + "api/story?id=tei"))["documents"][0]["text"] == JAPANESE
            assert {connection.laddr.ip for connection in process.net_connections()} == {"127.0.0.1"}
            assert not process.children()
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait() == 0


def test_serve_names_a_port_that_is_taken(run, server, capsys, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    assert cli.main(["serve", str(run.folder), "--port", str(server.server_port)]) == 2
    assert f"cannot listen on port {server.server_port}" in capsys.readouterr().err
