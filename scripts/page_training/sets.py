"""The sets of saved pages with their expected articles, and how an extractor is scored on them."""

import gzip
import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

SETS = ("outlets", "web", "en")
# Second-level names under which a site registers its own, as in bbc.co.uk.
_PUBLIC_LABELS = {"co", "com", "org", "net", "ac", "gov", "or", "ne", "edu"}


@dataclass(frozen=True)
class Page:
    set: str
    name: str
    url: str
    html: bytes
    text: str
    is_listing: bool = False
    title: str | None = None
    date: str | None = None
    authors: Sequence[str] = ()

    @property
    def site(self) -> str:
        """The name that the publisher registered, so that its subdomains and national editions are one site."""
        labels = (urlsplit(self.url).hostname or self.name).split(".")[:-1] or [self.name]
        return labels[-2] if len(labels) > 1 and labels[-1] in _PUBLIC_LABELS else labels[-1]


def load_pages(data: Path) -> list[Page]:
    def saved(path: Path) -> bytes:
        return gzip.decompress(path.with_name(f"{path.name}.html.gz").read_bytes())

    pages = []
    for name in ("outlets", "web"):
        with gzip.open(data / "news-pages" / f"{name}-expected.jsonl.gz") as lines:
            for row in map(json.loads, lines):
                html, is_listing = saved(data / "news-pages" / name / row["id"]), row.get("kind") == "listing"
                known = (row["title"], row["date"], row.get("authors", ()))
                pages.append(Page(name, row["id"], row["url"] or "", html, row["text"] or "", is_listing, *known))
    for name, row in json.loads((data / "pages" / "en-expected.json").read_text()).items():
        pages.append(Page("en", name, row["url"], saved(data / "pages" / "en" / name), row["articleBody"]))
    return pages


def shingles(text: str) -> Counter:
    words = re.findall(r"\w+", text)
    return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))


def precision_and_recall(found: str, expected: str) -> tuple[float, float]:
    ours, theirs = shingles(found), shingles(expected)
    shared = (ours & theirs).total()
    return shared / max(ours.total(), 1), shared / max(theirs.total(), 1)


def f1(found: Sequence[str], expected: Sequence[str]) -> float:
    """Of the pages' mean precision and mean recall. A page that gives no text scores 0 in both."""
    precision, recall = np.mean(list(map(precision_and_recall, found, expected)), axis=0)
    return 2 * precision * recall / (precision + recall)
