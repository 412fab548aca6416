"""Pages a second on one core, from bytes to text and metadata, beside other extractors.

python scripts/bench/extraction_speed.py DATA
"""

import argparse
import time
from pathlib import Path

import numpy as np

from extraction_peers import PEERS
from harness import print_table
from mdsum_udfs.pages import extract
from page_training.sets import SETS, load_pages

# Extractors take turns on this many pages, so that a change in the machine's speed touches all alike.
TURN = 25


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--every", type=int, default=1, help="time only every Nth page")
    arguments = parser.parse_args()
    pages = [page for page in load_pages(arguments.data) if not page.is_listing][:: arguments.every]
    extractors = {"mdsum": extract} | PEERS
    # Each loads some things only when a page first needs them, and `outlets` has the most kinds of page.
    for run in extractors.values():
        for page in (page for page in pages if page.set == "outlets"):
            run(page.html, page.url)
    seconds = np.zeros((len(extractors), len(pages)))
    for first in range(0, len(pages), TURN):
        for row, run in enumerate(extractors.values()):
            for place, page in enumerate(pages[first : first + TURN], first):
                started = time.process_time()
                run(page.html, page.url)
                seconds[row, place] = time.process_time() - started
    sets = np.array([page.set for page in pages])
    rows = [
        [name, *(round(1 / own[sets == each].mean()) for each in SETS), 1000 * float(np.median(own))]
        for name, own in zip(extractors, seconds, strict=True)
    ]
    print_table(["Pages a second", *(f"`{name}`" for name in SETS), "Median page, ms"], rows)


if __name__ == "__main__":
    main()
