"""What a page says of itself, in JSON-LD, meta tags and microdata."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from mdsum_udfs.text import word_set

_ARTICLE_TYPE = re.compile(r"(?:Article|Posting|Report|Review|Recipe)$", re.IGNORECASE)
_PUBLISHED = """article:published_time og:article:published_time og:published_time datepublished article:published
    article.published published_time parsely-pub-date sailthru.date cxenseparse:publishtime pubdate publishdate
    publish-date publish_date publication_date pub_date og:pubdate dc.date.issued dcterms.issued dcterms.created
    citation_publication_date citation_date originalpublicationdate dc.date dcterms.date date""".split()  # noqa: SIM905
_MODIFIED = ("article:modified_time", "datemodified", "og:updated_time", "last-modified")
_AUTHORS = ("author", "article:author", "parsely-author", "dc.creator", "byl", "sailthru.author", "citation_author")
_NO_AUTHORS = word_set("admin administrator null none unknown")
_AROUND_AUTHORS = re.compile(r"^(?:written by|by|von|par|por)\b:? +| ?\([^()]*\)", re.IGNORECASE)
_BETWEEN_AUTHORS = re.compile(r" *[,;|] *| (?:and|und|et|&) ")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_JSON, _JSON_START = json.JSONDecoder(strict=False), re.compile(r"\{|\[\s{0,99}\{")
_PARAGRAPH_END = re.compile(r"</(?:p|div|li|h[1-6])>|<br ?/?>", re.IGNORECASE)
# More of anything, or a longer value, is not metadata.
_MOST_VALUES, _MOST_PARAGRAPHS = 500, 100_000
_LONGEST_VALUE = 1000
_LONGEST_JSON = 2_000_000


@dataclass(frozen=True)
class Metadata:
    """Where a page can say a thing in several ways, the most trusted comes first."""

    titles: list[str]
    site: str
    description: str
    body: str  # the article's text, which some pages repeat for search engines
    published: list[str]
    modified: list[str]
    authors: list[str]
    language: str
    url: str
    types: frozenset[str]  # of schema.org, in lower case, and Open Graph's as in "og:article"
    is_article: bool
    is_paid: bool


def metadata_of(tree: LexborHTMLParser) -> Metadata:
    tags = _meta_tags(tree)
    things = list(_linked_data(tree))
    articles = [thing for thing in things if any(map(_ARTICLE_TYPE.search, _texts(thing.get("@type"))))]
    pages = [thing for thing in things if any(kind.endswith("Page") for kind in _texts(thing.get("@type")))]

    def meta(*names: str) -> list[str]:
        return [value for name in names if name in tags for value in tags[name]]

    def linked(key: str, among: list[dict[str, Any]] = articles) -> list[str]:
        return [value for thing in among for value in _texts(thing.get(key))]

    title = [node.text() for node in [tree.css_first("title")] if node]
    language = (tree.root and tree.root.attrs.get("lang")) or ""
    canonical = [node.attrs.get("href") or "" for node in [tree.css_first("link[rel=canonical]")] if node]
    titles = [*linked("headline")[:1], *meta("og:title")[:1], *meta("twitter:title")[:1], *title]
    addresses = [*canonical, *meta("og:url"), *linked("url")]
    types = [*linked("@type", things), *(f"og:{kind}" for kind in meta("og:type"))]
    site = _plain(_first(meta("og:site_name", "application-name")))
    bylines = map(author_names, (_linked_authors(articles, things), *(tags[name] for name in _AUTHORS if name in tags)))
    return Metadata(
        titles=list(filter(None, map(_plain, titles))),
        site=site,
        description=_plain(_first(meta("og:description", "description") + linked("description"))),
        body=_first(linked("articleBody")),
        published=linked("datePublished")[:1] + meta(*_PUBLISHED) + linked("datePublished", pages),
        modified=linked("dateModified")[:1] + meta(*_MODIFIED),
        authors=next((names for names in bylines if names and names != [site]), []),
        language=_first([language, *meta("content-language", "og:locale"), *linked("inLanguage")]),
        url=_first([_whole(url.strip()) for url in addresses if url.strip().startswith(("http://", "https://"))]),
        types=frozenset(map(str.lower, types)),
        is_article=bool(articles),
        is_paid="false" in map(str.lower, linked("isAccessibleForFree", things))
        or "locked" in meta("article:content_tier"),
    )


def stated_paragraphs(body: str) -> str:
    """A stated body, which may be plain text or markup, as paragraphs of markup and nothing else."""
    lines = html.unescape(_TAG.sub("", _PARAGRAPH_END.sub("\n", body))).splitlines()
    return "".join(f"<p>{html.escape(line)}</p>" for line in lines[:_MOST_PARAGRAPHS] if line.strip())


def author_names(bylines: list[str]) -> list[str]:
    names = []
    for byline in bylines:
        byline = _AROUND_AUTHORS.sub("", _plain(byline))
        # "Lee, Ann" is one name. Beside whole names, a single word is a place or an agency.
        names += [part for part in _BETWEEN_AUTHORS.split(byline) if " " in part] or [byline]
    return [
        name
        for name in dict.fromkeys(names)
        if 1 < len(name) < 80 and name.lower() not in _NO_AUTHORS and not re.search(r"://|@|^www\.|^\d+$", name)
    ]


def _meta_tags(tree: LexborHTMLParser) -> dict[str, list[str]]:
    tags: dict[str, list[str]] = {}
    for node in tree.tags("meta")[:_MOST_VALUES]:
        attributes = node.attributes
        if content := attributes.get("content"):
            for key in ("property", "name", "itemprop", "http-equiv"):
                if name := attributes.get(key):
                    tags.setdefault(name.lower(), []).append(content[:_LONGEST_VALUE])
    return tags


def _linked_data(tree: LexborHTMLParser) -> Iterator[dict[str, Any]]:
    """The things that the page is. Those that it only lists or links to lie deeper, and are left out."""
    for script in tree.css('script[type*="ld+json" i]')[:_MOST_VALUES]:
        text = script.text()[:_LONGEST_JSON]
        try:
            # Pages wrap it in comments, and leave line breaks in its strings.
            value = _JSON.raw_decode(text, start.start())[0] if (start := _JSON_START.search(text)) else None
        except (ValueError, RecursionError):
            continue
        for thing in _records(value):
            for member in (thing, *_records(thing.get("@graph"))):
                yield member
                yield from _records(member.get("mainEntity"))[:1]


def _linked_authors(articles: list[dict[str, Any]], things: list[dict[str, Any]]) -> list[str]:
    by_id = {name: thing for thing in things for name in _texts(thing.get("@id"))}
    authors = next((article["author"] for article in articles if article.get("author")), None)
    people = (by_id.get(_first(_texts(author.get("@id"))), {}) | author for author in _records(authors))
    return _texts(authors) + [name for person in people for name in _texts(person.get("name"))]


def _records(value: Any) -> list[dict[str, Any]]:
    return [item for item in (value[:_MOST_VALUES] if isinstance(value, list) else [value]) if isinstance(item, dict)]


def _texts(value: Any) -> list[str]:
    if isinstance(value, list):
        return [item for item in value[:_MOST_VALUES] if isinstance(item, str)]
    return [str(value)] if isinstance(value, (str, int)) else []


def _first(values: list[str]) -> str:
    return next(filter(None, values), "")


def _plain(value: str) -> str:
    """Metadata often holds markup, and entities that were escaped twice."""
    return " ".join(_whole(html.unescape(_TAG.sub("", value[:_LONGEST_VALUE]))).split())


def _whole(text: str) -> str:
    """JSON can hold half a character."""
    return text.encode(errors="ignore").decode()
