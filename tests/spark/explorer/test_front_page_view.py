"""The explorer's list of stories, in a real browser."""

import re

from playwright.sync_api import expect

from mdsum_spark.explorer import library
from mdsum_spark.explorer.explorer import Explorer

from .actions import listed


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


def test_the_front_page_fills_in_when_the_index_is_there(page, server, run, tmp_path, monkeypatch):
    monkeypatch.setattr(server, "explorer", Explorer(run, tmp_path))
    page.goto(f"{server.url}#search=lefevre")
    expect(page.locator("#indexing")).to_contain_text("Indexing this run")
    expect(listed(page)).to_have_count(0)
    server.explorer.library.build_index()
    expect(listed(page)).to_have_count(1)
    expect(page.locator("#indexing")).to_be_hidden()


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
