"""Every page fits its window, in Chromium and Firefox, and on paper."""

import pytest
from playwright.sync_api import expect

import browsers
from mdsum_spark.report import render_report
from mdsum_spark.runs.folder import RunFolder
from synthetic_runs import comparison_run

# The elements that reach past the window's edge, or hide some of their own text.
OVERFLOWING = """() => [...document.querySelectorAll("body *:not(svg *, #home, #home *, option)")]
    .filter((node) => node.checkVisibility() && (node.getBoundingClientRect().right > innerWidth + 1
        || (getComputedStyle(node).overflowX !== "visible" && node.scrollWidth > node.clientWidth + 1)))
    .map((node) => node.outerHTML.slice(0, 100))"""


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
