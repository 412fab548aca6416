"""The extractors that the benchmarks of web pages compare, each from a page's bytes and address."""

import importlib.util
from collections.abc import Callable
from typing import NamedTuple

import trafilatura

FAST = "trafilatura, fast mode with metadata"


class Found(NamedTuple):
    text: str = ""
    title: str | None = None
    date: str | None = None


def trafilatura_fast(html: bytes, url: str) -> Found:
    # Its extensive search is slower, and guesses a date from any number on the page.
    dates = {"extensive_search": False, "original_date": True}
    article = trafilatura.bare_extraction(
        html, url=url, fast=True, include_comments=False, with_metadata=True, date_extraction_params=dates
    )
    return Found(article.text, article.title, article.date) if article else Found()


def trafilatura_thorough(html: bytes, url: str) -> Found:
    return Found(trafilatura.extract(html, include_comments=False) or "")


def rs_trafilatura(html: bytes, url: str) -> Found:
    from rs_trafilatura import extract_bytes

    article = extract_bytes(html, url=url)
    return Found(article.main_content, article.title, article.date)


PEERS: dict[str, Callable[[bytes, str], Found]] = {
    FAST: trafilatura_fast,
    "trafilatura with its fallbacks, text only": trafilatura_thorough,
}
if importlib.util.find_spec("rs_trafilatura"):
    PEERS["rs-trafilatura"] = rs_trafilatura
