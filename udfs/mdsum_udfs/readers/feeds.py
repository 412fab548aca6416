"""RSS and Atom feeds that were saved as files. Nothing that they link to is fetched."""

import functools
import io
import re
from collections.abc import Iterator, Mapping
from typing import Any

import feedparser

from mdsum_udfs.readers.markup import text_of_html
from mdsum_udfs.readers.source import BadRecordError, Entry, Source, open_binary, read_whole, refused
from mdsum_udfs.readers.xml_limits import DECLARES_ENTITIES, check_xml

# A feed is parsed whole, in one worker's memory.
MAX_FEED_BYTES = 200_000_000

_CLOSING = re.compile(rb"</(?:\w+:)?(?:rss|feed|rdf)\s*>", re.IGNORECASE)
_ITEM_TAG = re.compile(rb"<(/?)(?:item|entry)[\s>]")


def read_feed(source: Source) -> Iterator[Entry]:
    with open_binary(source.location) as file:
        data = read_whole(file, MAX_FEED_BYTES)
    tags = data.replace(b"\0", b"")  # so that they can be found in UTF-16 too
    # feedparser mends XML that the check gives up on, and would expand entities there.
    if b"<!ENTITY" in tags:
        raise BadRecordError(DECLARES_ENTITIES)
    check_xml(io.BytesIO(data.lstrip()))
    # Given bytes or text, feedparser would first try them as a path or an address.
    feed = feedparser.parse(io.BytesIO(data), sanitize_html=False, resolve_relative_uris=False)
    if not feed.get("version"):
        raise BadRecordError("XML that is not an RSS or Atom feed")
    is_cut = not _CLOSING.search(tags)
    is_last_cut = is_cut and _ITEM_TAG.findall(tags)[-1:] == [b""]
    for number, item in enumerate(feed.entries, 1):
        if is_last_cut and number == len(feed.entries):
            yield refused(number, item, "the feed is cut short in this item")
        else:
            yield Entry(number, item, functools.partial(_article, channel=feed.feed))
    if is_cut and not is_last_cut:
        raise BadRecordError("the feed is cut short")


def _article(item: Any, channel: Any) -> Mapping[str, Any]:
    """A feed's own language is left aside: it is often its software's default."""
    teaser = _text(item.get("summary_detail"))
    text = max(map(_text, item.get("content", ())), key=len, default="") or teaser
    optional = {
        "author": item.get("author"),
        "categories": [tag["term"] for tag in item.get("tags", ()) if tag.get("term")],
        "teaser": teaser if teaser != text else None,
    }
    return {
        "doc_id": item.get("id"),
        "title": _text(item.get("title_detail")),
        "text": text,
        "date": item.get("published"),
        "updated": dict(item).get("updated"),  # asked directly, feedparser would warn and give `published`
        "url": item.get("link"),
        "source": item.get("source", {}).get("title") or _text(channel.get("title_detail")),
    } | {name: value for name, value in optional.items() if value}


def _text(detail: Any) -> str:
    if not detail:
        return ""
    return text_of_html(detail["value"]) if "html" in detail["type"] else detail["value"].strip()
