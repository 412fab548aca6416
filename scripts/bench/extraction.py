"""The extractor beside others: its quality on pages that its model was not trained on, and its speed on one core."""

import argparse
import sys
import time
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from extraction_peers import PEERS, Found
from harness import ROOT, print_table
from mdsum_udfs.pages import NoArticleError, article_of, extract
from mdsum_udfs.pages.model import PageModel
from mdsum_udfs.text.scan import scan

sys.path.append(str(ROOT / "scripts"))
from page_training.fitting import Example, examples_in, fit, fold_of
from page_training.sets import SETS, Page, f1, load_pages

FOLDS = 5
# Extractors take turns on this many pages, so that a change in the machine's speed touches all alike.
TURN = 25


def held_out(examples: Sequence[Example], tested: Sequence[Page]) -> dict[str, Found]:
    """Trains on every site but those of `tested`."""
    sites = {page.site for page in tested}
    model = PageModel(fit([example for example in examples if example.page.site not in sites]))
    found = {}
    for page in tested:
        try:
            article = article_of(page.html, page.url, model=model)
            found[page.name] = Found(article.text, article.title, article.date)
        except NoArticleError:
            found[page.name] = Found()
    return found


def script_of(text: str) -> str:
    scripts = Counter(unicodedata.name(letter, "?").split()[0] for letter in text[:2000] if letter.isalpha())
    return "Latin" if scripts["LATIN"] > scripts.total() / 2 else "other"


def loses_half(found: str, expected: str) -> bool:
    """By the product's words, as a script without spaces has few of any other kind."""
    ours, theirs = (scan(text).hashes.tolist() for text in (found, expected))
    ours, theirs = (Counter(zip(words, words[1:], words[2:], words[3:], strict=False)) for words in (ours, theirs))
    return (ours & theirs).total() < theirs.total() / 2


def figures(pages: Sequence[Page], found: dict[str, Found]) -> list[str]:
    def count(flags: list[bool]) -> str:
        return f"{sum(flags)} of {len(flags)} ({np.mean(flags):.1%})"

    def spaced(title: str | None) -> list[str]:
        return (title or "").split()

    articles = [(page, found[page.name]) for page in pages if not page.is_listing]
    outlets = [(page, own) for page, own in articles if page.set == "outlets"]
    return [
        *(
            f"{f1(*zip(*[(own.text, page.text) for page, own in articles if page.set == name], strict=True)):.3f}"
            for name in SETS
        ),
        count([(own.date or "")[:10] == page.date[:10] for page, own in outlets]),
        count([spaced(own.title) == spaced(page.title) for page, own in outlets]),
        count([not found[page.name].text for page in pages if page.is_listing]),
        count([not own.text for _, own in articles]),
        *(
            count([loses_half(own.text, page.text) for page, own in articles if script_of(page.text) == script])
            for script in ("Latin", "other")
        ),
    ]


def report(pages: Sequence[Page], results: dict[str, dict[str, Found]]) -> None:
    names = [f"F1, `{name}`" for name in SETS]
    names += ["Right day", "Right title", "Listings refused", "Articles refused"]
    names += ["Over half the text lost, Latin script", "The same, other scripts"]
    print_table(["", *results], list(zip(names, *(figures(pages, found) for found in results.values()), strict=True)))


def quality(data: Path) -> None:
    """Trains eight models."""
    examples = examples_in(data)
    real = [example for example in examples if example.page.set in SETS]
    pages = [example.page for example in real]
    by_site, by_set = {}, {}
    for fold in range(FOLDS):
        by_site |= held_out(examples, [example.page for example in real if fold_of(example, FOLDS) == fold])
    for name in SETS:
        by_set |= held_out(examples, [page for page in pages if page.set == name])
    peers = {name: {page.name: run(page.html, page.url) for page in pages} for name, run in PEERS.items()}
    report(pages, {"mdsum, site left out": by_site, "mdsum, set left out": by_set} | peers)


def speed(data: Path) -> None:
    """From bytes to text and metadata."""
    pages = [page for page in load_pages(data) if not page.is_listing]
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


def main() -> None:
    measures = {"quality": quality, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    measures[arguments.measure](arguments.data)


if __name__ == "__main__":
    main()
