"""An article's title, date and authors: from the page's metadata, or else from what stands around its headline."""

import re
from datetime import date

from selectolax.lexbor import LexborHTMLParser, LexborNode

from mdsum_udfs.core.arrays import Integers
from mdsum_udfs.pages.blocks import HEADLINE, QUESTION, Blocks
from mdsum_udfs.pages.dates import day_in_address, stated_time, written_day
from mdsum_udfs.pages.metadata import author_names

_SEPARATOR = re.compile(r" +[-|–—·•»:/]+ +| *[|｜：] *")
_LONGEST_TITLE = 300
_SITE_WORDS = 3  # in a site's name, at most
_LONGEST_DATE_LINE = 150
# How many blocks before the headline, and into and after the text, a date can stand.
_REACH = 4
_MOST_CANDIDATES = 40
_MARKED_TIMES = "[itemprop~=datePublished], time[pubdate], time.published, abbr.published"
_BYLINES = "[itemprop~=author] [itemprop=name], [itemprop~=author], [rel~=author], .author-name, .byline, .author"
_UPDATE = re.compile(r"updated|modified|aktualisiert|mis à jour|actualizad|更新", re.IGNORECASE)


def title_of(blocks: Blocks) -> str | None:
    metadata = blocks.metadata
    shown = " ".join(blocks.text(blocks.title).split())[:_LONGEST_TITLE]
    is_headline = blocks.kind[blocks.title] == HEADLINE
    is_stated = blocks.in_title[blocks.title] > 0
    for title in _without_kicker(metadata.titles):
        # Some sites give every page their own name as its title.
        is_name = len(title.split()) <= _SITE_WORDS and len(title) < len(shown)
        if title != metadata.site and not (is_headline and not is_stated and is_name):
            return _without_site(title, shown if is_headline or is_stated else "", blocks)
    return shown if is_headline else None


def _without_kicker(titles: list[str]) -> list[str]:
    """A kicker is a label before the headline, as in "Olympics: Relay team wins". The second title may lack it."""
    has_kicker = len(titles) > 1 and titles[0].endswith(f": {titles[1]}") and len(titles[1]) > len(titles[0]) / 2
    return titles[has_kicker:]


def _without_site(title: str, shown: str, blocks: Blocks) -> str:
    """`shown` is the headline on the page."""
    parts = _SEPARATOR.split(title)
    if len(parts) == 1 or title == shown:
        return title
    if len(shown) > len(title) / 3 and title.startswith(shown) and _SEPARATOR.match(title, len(shown)):
        return shown
    site = _letters(blocks.metadata.site + blocks.metadata.url.partition("//")[2].partition("/")[0])
    if _letters(parts[-1]) in site or (len(blocks.metadata.titles) == 1 and len(parts[-1]) < len(title) / 2):
        return title[: list(_SEPARATOR.finditer(title))[-1].start()] or title
    if _letters(parts[0]) in site:
        return _SEPARATOR.split(title, 1)[1]
    return title


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.casefold())


def date_of(tree: LexborHTMLParser, blocks: Blocks, kept: Integers, url: str) -> date | None:
    if published := stated_time(blocks.metadata.published) or stated_time(map(_time, tree.css(_MARKED_TIMES)[:1])):
        return published
    start = min(blocks.title, kept[0])
    near = [*range(start, min(kept[0] + _REACH, start + _MOST_CANDIDATES)), *range(start - 1, start - _REACH, -1)]
    near += range(kept[-1], kept[-1] + _REACH)
    # A sentence's date is that of an event, and teasers and comments have dates of their own.
    may_date = (blocks.size < _LONGEST_DATE_LINE) & ((blocks.ending > QUESTION) | (blocks.word_counts < 10))
    for part in ("aside", "related", "comment", "footer"):
        may_date &= ~blocks.has_part(part)
    lines = [blocks.text(block) for block in near if 0 <= block < blocks.count and may_date[block]]
    lines.sort(key=lambda line: _UPDATE.match(line) is not None)
    times = [(" ".join(node.text().split()), _time(node)) for node in tree.tags("time")[:_MOST_CANDIDATES]]
    for line in lines:
        if found := stated_time(time for shown, time in times if shown and shown in line) or written_day(line):
            return found
    in_article = tree.css("article time")
    only_time = stated_time(map(_time, in_article)) if len(in_article) == 1 else None
    return only_time or day_in_address(url) or stated_time(blocks.metadata.modified)


def byline_of(tree: LexborHTMLParser) -> list[str]:
    bylines = (node.text(separator=" ") for node in tree.css(_BYLINES)[:3])
    return next(filter(None, (author_names([line]) for line in bylines if not re.search(r"\d", line))), [])


def _time(node: LexborNode) -> str:
    attributes = node.attributes
    return attributes.get("datetime") or attributes.get("content") or attributes.get("title") or node.text()
