"""A story's page, in a real browser."""

import re
import threading

import pytest
from playwright.sync_api import expect

from odd_stories import MARKUP, ODD_SENTENCE

from .actions import listed, open_story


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
