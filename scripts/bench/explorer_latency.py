"""Time `mdsum serve` as a user meets it, at its first start on a run and at its second."""

import argparse
import contextlib
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import urlopen

import numpy as np
import psutil
from playwright.sync_api import Page

from harness import MDSUM, machine, print_table

sys.path.append(str(Path(__file__).parents[2] / "tests"))
import browsers
from synthetic_runs import write_run

SEARCHES = ("police", '"supreme court"', "court police said", "no such wordss anywhere")
COMMONEST_SEARCHES = ("the", '"of the"')
LISTS = (
    {"sort": "newest"},
    {"sort": "size", "page": 40},
    {"language": "en"},
    {"outlet": "Outlet 7"},
    {"since": "2026-12-01"},
)

# Goes to an address, and gives the milliseconds until the element that it refills has been painted.
TIMER = """([id, hash]) => new Promise((resolve) => {
    const started = performance.now();
    new MutationObserver((_, observer) => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - started)));
    }).observe(document.getElementById(id), { childList: true });
    location.hash = hash;
})"""


@contextlib.contextmanager
def serving(run: Path, cache: Path, page: Page) -> Iterator[tuple[psutil.Popen, str, float]]:
    """The server, its address, and the seconds from its start to a front page with stories."""
    started = time.perf_counter()
    command, environment = [*MDSUM, "serve", str(run), "--port", "0"], os.environ | {"XDG_CACHE_HOME": str(cache)}
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            url = server.stdout.readline().split()[1]
            page.goto(url)
            page.wait_for_selector("#stories a")
            yield server, url, time.perf_counter() - started
        finally:
            page.goto("about:blank")
            server.terminate()


def stories_of(url: str, **choice: object) -> dict:
    return json.load(urlopen(f"{url}api/stories?{urlencode(choice)}"))


def time_actions(page: Page, url: str, count: int) -> dict[str, list[float]]:
    times = defaultdict(list)

    def visit(name: str, element: str, **state: object) -> None:
        times[name].append(page.evaluate(TIMER, [element, urlencode(state)]))

    chance, first = random.Random(0), stories_of(url)
    pages = chance.choices(range(-(-first["total"] // len(first["stories"]))), k=count)
    stories = {row["cluster_id"]: row for number in pages for row in stories_of(url, page=number + 1)["stories"][:1]}
    for story in (name for name, row in stories.items() if row["status"] != "removed"):
        visit("Open a story", "kept", story=story)
        visit("Summarize it again, with a question", "kept", story=story, query=stories[story]["headline"])
        visit(
            "Search for two words of its headline", "stories", search=" ".join(stories[story]["headline"].split()[-2:])
        )
    for _ in range(3):
        for search in SEARCHES:
            visit("Search for common words", "stories", search=search)
        for search in COMMONEST_SEARCHES:
            visit('Search for `the` and `"of the"`', "stories", search=search)
        for choice in LISTS:
            visit("Sort or filter", "stories", **choice)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--run", type=Path, help="a finished run")
    source.add_argument("--synthetic", type=int, metavar="STORIES", help="write a run of this size, 3 articles a story")
    parser.add_argument("--sentences", type=int, default=8, help="of 20 words, in each synthetic article")
    parser.add_argument("--stories", type=int, default=30, help="how many to open")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        cache = Path(scratch, "cache")
        run = arguments.run or write_run(Path(scratch, "run"), arguments.synthetic, sentences=arguments.sentences)
        with browsers.chromium() as browser:
            page = browser.new_page()
            with serving(run, cache, page) as (_, url, first_start):
                started = time.perf_counter() - first_start
                while indexing := stories_of(url)["indexing"]:
                    if indexing["fault"]:
                        sys.exit(indexing["fault"])
                    time.sleep(1)
                indexed = time.perf_counter() - started
            with serving(run, cache, page) as (server, url, second_start):
                while server.cpu_percent(1) > 5:  # the methods are warming up
                    pass
                times = time_actions(page, url, arguments.stories)
                megabytes = server.memory_info().rss >> 20
        size = sum(file.stat().st_size for file in cache.rglob("*")) >> 20
    rows = [[name, round(np.median(each)), round(max(each))] for name, each in times.items()]
    print_table(["Milliseconds", "Median", "Slowest"], rows)
    print(f"\nThe front page shows after {first_start:.1f} s at the first start, and {second_start:.1f} s at the next.")
    print(f"The index takes {indexed:.0f} s and {size:,} MB. The server holds {megabytes:,} MB. On {machine()}.")


if __name__ == "__main__":
    main()
