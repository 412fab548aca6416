"""A saved web page, which is one article. A subfolder is a cluster."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from mdsum_udfs.pages import article_of
from mdsum_udfs.pages.parsing import MAX_PAGE_BYTES, NoArticleError
from mdsum_udfs.readers.source import BadRecordError, Entry, Source, open_binary, read_whole


def read_html(source: Source) -> Iterator[Entry]:
    with open_binary(source.location) as file:
        page = read_whole(file, MAX_PAGE_BYTES)
    yield Entry(1, page, lambda page: page_columns(page) | source.place)


def page_columns(page: bytes, url: str | None = None, content_type: str | None = None) -> dict[str, Any]:
    try:
        article = article_of(page, url, content_type)
    except NoArticleError as error:
        raise BadRecordError(str(error)) from None
    return {
        "text": article.text,
        "title": article.title,
        "date": article.date,
        "updated": article.updated,
        "authors": list(article.authors),
        "language": article.language,
    } | address(article.url)


def address(url: str | None) -> dict[str, Any]:
    try:
        outlet = urlsplit(url or "").hostname
    except ValueError:
        outlet = None
    return {"url": url, "source": outlet and outlet.removeprefix("www.")}
