"""WARC and WET files: which records are pages, and the article of each."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from w3lib.encoding import html_to_unicode

from mdsum_udfs.pages.dates import iso, stated_time
from mdsum_udfs.readers.http_responses import check_size, content_of, response_of
from mdsum_udfs.readers.pages import address, page_columns
from mdsum_udfs.readers.source import BadRecordError, Entry, Source, refused
from mdsum_udfs.readers.warc_records import Damage, Record, read_range

# The other types, and these addresses, describe the crawl and are no part of its content.
_PAGE_TYPES = ("response", "resource", "conversion", "revisit")
_CRAWLER_SCHEMES = ("dns:", "whois:", "metadata:", "urn:")
_SITE_FILE = re.compile(r"/(?:robots|(?:app-)?ads|humans|security|llms(?:-full)?|sitemap[\w-]*)\.txt(?:$|\?)", re.I)


def read_warc(source: Source) -> Iterator[Entry]:
    """A record's number is its first byte in the file, from 1, as no task can count the records before its range."""
    number = 0
    for record in read_range(source):
        # Records that share a gzip member have no byte of their own.
        number = max(record.offset, number) + 1
        if isinstance(record, Damage):
            yield refused(number, "", f"damaged WARC record at byte {record.offset}: {record.cause}")
            continue
        # WARC 1.0's grammar puts the address in angle brackets, and wget follows it.
        url = record.fields.get("warc-target-uri", "").strip("<>")
        if record.fields.get("warc-type", "").lower() in _PAGE_TYPES and not url.startswith(_CRAWLER_SCHEMES):
            yield Entry(number, url, partial(_columns, record))


def _columns(record: Record, url: str) -> Mapping[str, Any]:
    fields, content = record.fields, record.block
    kind, content_type = fields["warc-type"].lower(), fields.get("content-type", "")
    if kind == "revisit":
        when = fields.get("warc-refers-to-date")
        raise BadRecordError(f"a revisit: the page is stored with an earlier capture{f', of {when}' if when else ''}")
    if "warc-truncated" in fields:
        raise BadRecordError(f"the crawler cut the page short (WARC-Truncated: {fields['warc-truncated']})")
    if "warc-segment-number" in fields:
        raise BadRecordError("the page is split over several records (WARC-Segment-Number)")
    if _SITE_FILE.search(url):
        raise BadRecordError("not a web page: a file for crawlers")

    is_http = content_type.lower().startswith("application/http") or (kind == "response" and content[:5] == b"HTTP/")
    response = response_of(content) if is_http else None
    if response:
        content_type = response.headers.get("content-type") or fields.get("warc-identified-payload-type", "")
    media_type = content_type.partition(";")[0].strip().lower()
    if media_type not in ("", "text/plain") and "html" not in media_type:
        raise BadRecordError(f"not a web page: {media_type}")
    check_size(content)
    content = content_of(response) if response else content

    if media_type == "text/plain":
        # Common Crawl's text is UTF-8, whatever a charset that it quotes from the page says.
        text = html_to_unicode("text/plain; charset=utf-8" if kind == "conversion" else content_type, content)[1]
        columns = {"text": "\n\n".join(filter(None, map(str.strip, text.splitlines())))} | address(url or None)
    else:
        columns = page_columns(content, url or None, content_type)
    captured = iso(stated_time([fields.get("warc-date", "")]))
    return columns | {"date": columns.get("date") or captured, "updated": captured}
