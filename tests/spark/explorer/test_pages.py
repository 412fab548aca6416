"""The explorer and the report, on one real run and in real browsers."""

import http.client
import json
import os
import re
import signal
import subprocess
import sys
import threading
from urllib.request import urlopen

import psutil
import pytest
from playwright.sync_api import expect

import browsers
from mdsum_spark import cli
from mdsum_spark.explorer import library
from mdsum_spark.explorer.catalogue import Choice
from mdsum_spark.explorer.explorer import Explorer, SummaryRequest
from mdsum_spark.explorer.server import ExplorerServer
from mdsum_spark.report import render_report, samples
from mdsum_spark.runs.folder import RunFolder
from odd_stories import JAPANESE, MARKUP, ODD_SENTENCE, STORIES
from synthetic_runs import comparison_run

# The elements that reach past the window's edge, or hide some of their own text.
OVERFLOWING = """() => [...document.querySelectorAll("body *:not(svg *, #home, #home *, option)")]
    .filter((node) => node.checkVisibility() && (node.getBoundingClientRect().right > innerWidth + 1
        || (getComputedStyle(node).overflowX !== "visible" && node.scrollWidth > node.clientWidth + 1)))
    .map((node) => node.outerHTML.slice(0, 100))"""


@pytest.fixture(scope="module")
def run(spark, example, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    inputs = folder / "in"
    inputs.mkdir()
    (inputs / "more.jsonl").write_text("\n".join([*map(json.dumps, STORIES), MARKUP, *["[1]", "[2, 3]"] * 4]))
    (inputs / "workbook.xlsx").write_bytes(b"PK\3\4 cut short")
    cli.main(["run", str(example), str(inputs), "-o", str(folder / "out"), "--preset", "fast"])
    return RunFolder(folder / "out")


@pytest.fixture(scope="module")
def explorer(run, tmp_path_factory):
    explorer = Explorer(run, tmp_path_factory.mktemp("cache"))
    explorer.library.build_index()
    assert explorer.library.progress is None
    return explorer


@pytest.fixture(scope="module")
def server(explorer):
    with ExplorerServer(explorer, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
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


def open_story(page, server, state):
    page.goto(f"{server.url}#story={state}")
    expect(page.locator("#headline")).to_be_focused()


def listed(page):
    return page.locator("#stories a")


def test_the_front_page_ranks_pages_sorts_and_filters(page, server, run, monkeypatch):
    monkeypatch.setattr(library, "PAGE_SIZE", 5)
    headlines = [row["headline"] for row in sorted(run.rows("stories"), key=lambda row: row["rank"])]
    page.goto(server.url)
    expect(listed(page)).to_have_text(headlines[:5])
    page.click("#next")
    expect(listed(page)).to_have_text(headlines[5:10])
    page.select_option("[name=language]", "ja")
    expect(listed(page)).to_have_text([re.compile("北川")])
    page.click("#clear")
    expect(listed(page)).to_have_count(5)
    page.fill("[name=outlet]", "island post")
    page.press("[name=outlet]", "Tab")
    page.select_option("[name=sort]", "newest")
    expect(listed(page)).to_have_text([re.compile("Dunmere"), re.compile("Tolvay")])
    page.get_by_role("button", name="5 Jan 2027: 1 article").click()
    expect(listed(page)).to_have_text([re.compile("Tolvay")])
    page.reload()
    expect(listed(page)).to_have_text([re.compile("Tolvay")])
    expect(page.locator("[name=since]")).to_have_value("2027-01-05")
    page.go_back()
    expect(listed(page)).to_have_count(2)


def test_a_search_leads_to_the_word_in_its_article(page, server):
    page.goto(server.url)
    page.fill("#search", "LEFEVRE")
    expect(page.locator(".snippet .match")).to_have_text(["Lefèvre"])
    listed(page).click()
    expect(page.locator("#kept .match")).to_be_in_viewport()
    page.go_back()
    expect(page.locator("#search")).to_have_value("LEFEVRE")
    page.fill("#search", '"nine dead"')
    expect(page.locator("#stories li")).to_contain_text("In a removed article")
    listed(page).click()
    expect(page.locator("#removed article")).to_be_visible()
    page.fill("#search", "100%' zebras")
    expect(page.locator("#found")).to_have_text("No stories")


def test_a_story_has_links_days_a_timeline_and_its_removed_versions(page, server):
    open_story(page, server, "ferry")
    article = page.locator("#kept article").first
    expect(article.locator("h3 a")).to_have_attribute("href", "https://anselcourier.example/report")
    expect(article).to_contain_text("Ansel Courier · 3 Jan 2027")  # in UTC it is the fourth
    expect(page.locator("#timeline summary b")).to_have_text(["3 Jan 2027", "5 Jan 2027"])
    expect(page.locator("#summary .day").first).to_have_text("3 Jan 2027")
    page.click("#removed-tab")
    removed = page.locator("#removed article")
    for text in ("Older version", "Nine dead at sea", "Ansel Courier · 3 Jan 2027", "anselcourier.example/report"):
        expect(removed).to_contain_text(text)
    expect(removed.locator("del")).to_have_text(["9"])
    expect(removed.locator("ins")).to_have_text(["14"])
    open_story(page, server, "mill")
    expect(page.locator("#conflicts")).to_contain_text("injured 6 workers")
    expect(page.locator("#conflicts")).to_contain_text("injured 11 workers")


def test_the_keyboard_reaches_a_story_each_sentences_source_and_the_way_back(page, server):
    page.goto(server.url)
    expect(listed(page).first).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("bridge-closure")
    expect(listed(page)).to_have_count(1)
    for _ in range(20):
        if not page.evaluate("document.activeElement.matches('#stories a')"):
            page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#headline")).to_be_focused()
    for _ in range(3):  # past the options, to the first sentence
        if not page.evaluate("document.activeElement.matches('#summary button')"):
            page.keyboard.press("Tab")
    lines = page.locator("#summary button").all()
    assert len(lines) > 3
    for line in lines:
        page.keyboard.press("Enter")
        expect(page.locator("mark:focus")).to_have_text(line.locator(".sentence span").inner_text())
        expect(page.locator("mark:focus")).to_be_in_viewport()
        page.keyboard.press("Enter")
        expect(line).to_be_focused()
        page.keyboard.press("Tab")
    page.go_back()
    expect(listed(page)).to_be_focused()


def test_options_give_a_new_summary_and_stand_in_the_address(page, server):
    open_story(page, server, "bridge-closure")
    sentences = page.locator("#summary .sentence span")
    stored = sentences.all_inner_texts()
    page.click("#asking summary")
    page.fill("[name=limit]", "1")
    page.select_option("[name=unit]", "sentences")
    expect(sentences).to_have_count(1)
    page.select_option("[name=method]", "paragraph-clusters")
    page.fill("[name=query]", "How many vehicles cross each day?")
    page.press("[name=query]", "Enter")
    expect(sentences).to_have_text([re.compile("19,000 vehicles")])
    page.reload()
    expect(sentences).to_have_text([re.compile("19,000 vehicles")])
    expect(page.locator("#notices")).to_have_text("")
    page.select_option("[name=summary_type]", "prospective")
    expect(page.locator("#summary .type")).to_have_text(["prospective"])
    page.fill("[name=query]", "Who won the chess tournament?")
    page.press("[name=query]", "Enter")
    expect(page.locator("#notices")).to_contain_text("No sentence answers “Who won the chess tournament?”")
    page.click("#restore")
    expect(sentences).to_have_text(stored)
    expect(page.locator("#notices")).to_have_text("")


@pytest.mark.parametrize(("slow", "address"), [("story", "story=mill"), ("summarize", "story=tei&method=lead")])
def test_the_latest_request_wins(page, server, monkeypatch, slow, address):
    asked, may_answer, answered = threading.Event(), threading.Event(), threading.Event()
    original = getattr(server.explorer, slow)

    def held_back(*arguments):
        answer = original(*arguments)
        if not asked.is_set():
            asked.set()
            may_answer.wait(30)
            answered.set()
        return answer

    monkeypatch.setattr(server.explorer, slow, held_back)
    page.goto(f"{server.url}#{address}")
    while not asked.is_set():
        page.wait_for_timeout(20)
    open_story(page, server, "ferry")
    may_answer.set()
    answered.wait(30)
    page.wait_for_timeout(200)
    expect(page.locator("#headline")).to_contain_text("Tolvay")
    expect(page.locator("#summary-name")).to_have_text("The run's summary")


def test_users_text_stays_text_and_keeps_its_direction(page, server):
    page.goto(f"{server.url}#search=norrow")
    listed(page).click()
    expect(page.locator("#headline")).to_have_text(MARKUP)
    page.reload()
    expect(page.locator("mark").last).to_have_text(ODD_SENTENCE)  # offsets count code points
    assert page.locator("img, #kept a, #removed a").count() == 0
    page.goto(f"{server.url}#zentra")  # as version 0.2.0 wrote an address
    for selector in ("#headline", "#summary .sentence", "#kept .text", "#kept h3"):
        expect(page.locator(selector).first).to_contain_text("Zentra")
        expect(page.locator(selector).first).to_have_css("direction", "rtl")
    page.goto(f"{server.url}#story=nothing")
    expect(page.get_by_role("alert")).to_have_text("this run has no story 'nothing'")


def test_an_update_new_text_and_what_a_summary_left_out_are_shown(page, server, monkeypatch):
    parts = server.explorer.library.parts("ferry")
    (summary,) = parts["summary"]
    summary["update"] = summary["sentences"][-1:]
    summary["summary"] = f"New words.\n{summary['summary']}"
    summary["sentences"].insert(0, {"text": "New words.", "doc_id": None, "start": None, "end": None})
    summary["left_out"] = [{"doc_id": "ferry/0", "reason": "superseded", "in_favour_of": "ferry/2", "text": "Old."}]
    monkeypatch.setattr(server.explorer.library, "parts", lambda _: parts)
    open_story(page, server, "ferry")
    expect(page.locator("#summary .number").first).to_have_text("new")
    expect(page.locator("#update")).to_contain_text(summary["update"][0]["text"])
    expect(page.locator("mark")).to_have_count(len(summary["sentences"]) - 1)
    page.get_by_role("button", name="1 left out of the summary").click()
    expect(page.locator("#removed article").last).to_contain_text("See article 2: Inquiry into Tolvay ferry")


def test_the_front_page_fills_in_when_the_index_is_there(page, server, run, tmp_path, monkeypatch):
    monkeypatch.setattr(server, "explorer", Explorer(run, tmp_path))
    page.goto(f"{server.url}#search=lefevre")
    expect(page.locator("#indexing")).to_contain_text("Indexing this run")
    expect(listed(page)).to_have_count(0)
    server.explorer.library.build_index()
    expect(listed(page)).to_have_count(1)
    expect(page.locator("#indexing")).to_be_hidden()


@pytest.mark.parametrize("width", [375, 1024])
def test_every_page_fits_the_window(page, server, width):
    page.set_viewport_size({"width": width, "height": 700})
    for address, last in (
        ("#search=the", ".snippet"),
        ("#story=ferry&tab=removed&method=lead", "#removed del"),
        ("#story=bridge-closure", "#kept mark"),
        ("report.html", "#about"),
    ):
        page.goto(server.url + address)
        expect(page.locator(last).first).to_be_visible()
        assert page.evaluate(OVERFLOWING) == []


@pytest.mark.skipif(not browsers.FIREFOX, reason="needs Firefox on the PATH")
def test_firefox_leads_from_the_front_page_to_a_source(server, tmp_path):
    with browsers.firefox(tmp_path) as tab:

        def see(selector, text=""):
            tab.wait_for(selector, text)
            assert tab.evaluate(f"({OVERFLOWING})()") == []

        for width in (375, 1400):
            tab.command("browsingContext.setViewport", viewport={"width": width, "height": 700})
            tab.goto(server.url)
            tab.click("#chart button")
            see("#found", "1 story")
            tab.click("#clear")
            see("#found", "stories")
            tab.click("#search")
            tab.type("lefevre\n")
            see(".snippet .match", "Lefèvre")
            tab.click("#stories a")
            see("#timeline", "3 Jan 2027")
            tab.click("#summary button")
            see("mark[aria-current=true]", "ferry")
            tab.click("#removed-tab")
            see("#removed ins", "14")
            tab.click("#asking summary")
            tab.click("[name=query]")
            tab.type("What do penguins eat?\n")
            see("#notices", "No sentence answers")
            tab.goto(f"{server.url}report.html")
            see("#lost-files", "workbook.xlsx")
        assert tab.errors == []


def test_a_comparison_fits_a_phone_a_desktop_and_paper(page, tmp_path):
    run = RunFolder(comparison_run(tmp_path / "run", {"a-story-with-a-long-id-" * 4: (0.2, 0.6)}))
    (tmp_path / "report.html").write_text(render_report(run))
    page.goto((tmp_path / "report.html").as_uri())
    # 688 pixels is A4 within its margins.
    for media, width in (("screen", 375), ("screen", 770), ("screen", 1400), ("print", 688)):
        page.emulate_media(media=media, color_scheme="dark")
        page.set_viewport_size({"width": width, "height": 700})
        expect(page.locator("#scores").get_by_text("p < 0.001").last).to_be_visible()
        assert page.evaluate(OVERFLOWING) == []
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator(".bar span").first).to_have_css("print-color-adjust", "exact")


def test_the_report_shows_the_run_with_nothing_to_fetch(page, run):
    page.goto((run.folder / "report.html").uri)
    counts = run.record["counts"]
    for section, text in (
        ("#opening", f"{counts['documents']} articles came in"),
        ("#opening", "1 file could not be read, or not to the end: workbook.xlsx."),
        ("#lost-files", "workbook.xlsx"),
        ("#by-cause tr:first-child", "8 a record must be a JSON object"),
        ("#by-file tr:first-child", "more.jsonl"),
        ("#unsummarized", "nothing-left"),
        ("#stages", f"{counts['kept']} kept"),
        ("#leading tr:first-child", min(run.rows("stories"), key=lambda row: row["rank"])["headline"]),
        ("#days", "with a date"),
        ("#repeated tr:first-child", "We could not find the page"),
        ("#scores", f"{100 * run.metrics['means']['rouge1_f']:.2f}"),
        ("#timings", "refine"),
        *((section, MARKUP) for section in ("#removals", "#repeated", "#rejected")),
    ):
        assert text in " ".join(page.inner_text(section).split())
    assert page.locator("#removals h3").count() == len(counts["removed"])
    assert page.locator("img, script").count() == 0


def test_story_sizes_add_up_and_a_huge_run_is_sampled(run, monkeypatch):
    sizes, counts = samples.read_sizes(run, samples.read_removals(run)), run.record["counts"]
    for stories, total in ((sizes.before, counts["documents"]), (sizes.after, counts["kept"])):
        assert sum(int(label) * count for label, count in zip(sizes.labels, stories, strict=True)) == total
    monkeypatch.setattr(samples, "MOST_ROWS", 3)
    assert "The first 3 stories" in render_report(run)


def test_the_same_choices_give_the_runs_own_summary(explorer):
    for story in explorer.stories(Choice(status="ok"))["stories"]:
        opened = explorer.story(story["cluster_id"])
        request = SummaryRequest(story["cluster_id"], query=opened["query"] or "", **explorer.overview()["choices"])
        assert explorer.summarize(request) == opened["summary"] | explorer.remarks(story["cluster_id"])


@pytest.mark.parametrize(
    ("story", "question", "notice"),
    [
        ("ferry", "How many people died?", None),
        ("ferry", "Who is the harbour master?\nWhat do penguins eat?", "No sentence answers “What do penguins eat?”"),
        ("ferry", "Were survivors given blankets and medicine?", "No sentence has “medicine”"),
        ("ferry", "What happened?", None),
        ("tei", "住民は何人避難した？", None),
        ("tei", "野球の試合の結果は？", "No sentence answers"),
    ],
)
def test_a_question_that_no_sentence_answers_gets_a_notice(explorer, story, question, notice):
    notices = explorer.summarize(SummaryRequest(story, "coverage", question))["notices"]
    assert [each[: len(notice or "")] for each in notices] == [notice] * bool(notice)


def test_the_default_port_gives_way_to_the_next_free_one(server, monkeypatch):
    monkeypatch.setattr("mdsum_spark.explorer.server.DEFAULT_PORT", server.server_port)
    with ExplorerServer(server.explorer) as second:
        assert server.server_port < second.server_port < server.server_port + 100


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
        ("/api/stories?since=soon", None, {}, 400),
        ("/api/stories?since=2027-02-01&until=2027-01-01", None, {}, 400),
        ("/api/stories?search=%22+NEAR(+*+-+%00+title:", None, {}, 200),
        ("/run.json", None, {}, 404),
        ("/../server.py", None, {}, 404),
    ],
)
def test_the_server_answers_only_its_own_page_and_serves_no_files(server, path, body, headers, status):
    connection = http.client.HTTPConnection(*server.server_address)
    connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
    assert connection.getresponse().status == status
    connection.close()


def test_serve_listens_on_loopback_with_no_jvm_and_stops_cleanly(run, tmp_path):
    command = [sys.executable, "-m", "mdsum_spark", "serve", str(run.folder), "--port", "0"]
    with psutil.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    ) as process:
        try:
            url = process.stdout.readline().split()[1]
            assert json.load(urlopen(url + "api/story?id=tei"))["documents"][0]["text"] == JAPANESE
            assert {connection.laddr.ip for connection in process.net_connections()} == {"127.0.0.1"}
            assert not process.children()
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait() == 0


def test_serve_names_a_port_that_is_taken(run, server, capsys, monkeypatch, tmp_path):
    monkeypatch.setattr(os, "environ", os.environ | {"XDG_CACHE_HOME": str(tmp_path)})
    assert cli.main(["serve", str(run.folder), "--port", str(server.server_port)]) == 2
    assert f"cannot listen on port {server.server_port}" in capsys.readouterr().err
