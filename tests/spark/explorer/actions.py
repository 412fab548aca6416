"""What several tests do on a page."""

from playwright.sync_api import expect


def open_story(page, server, state):
    page.goto(f"{server.url}#story={state}")
    expect(page.locator("#headline")).to_be_focused()


def listed(page):
    return page.locator("#stories a")
