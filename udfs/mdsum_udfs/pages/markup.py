"""What compiled code knows of HTML: the kinds of tag, and the words by which pages name their parts."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from mdsum_udfs.core.compiled import compiled

Bytes = NDArray[np.uint8]

NAME_BUCKETS = 1 << 18
# A class word counts by its start, so "related", "relatedposts" and "relatedLinks" are one.
NAME_LETTERS = 6

# What a name means, as bits. The last four are names of attributes.
BLOCK, VOID, RAW_TEXT, FORMATTING, SELF_ENDING, LIST_ITEM, DRAWING = (1 << bit for bit in range(7))
LINK, BOLD, ITALIC, IMAGE, LINE_BREAK, CELL, UNSEEN, CODE, METADATA = (1 << bit for bit in range(7, 16))
NAMING, HIDDEN, STYLE, TELLING = (1 << bit for bit in range(16, 20))
_TRAITS = {
    BLOCK: "address article aside blockquote body button caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr label legend li main menu nav noscript ol p "
    "pre section summary table tbody td tfoot th thead tr ul video audio",
    VOID: "area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr",
    RAW_TEXT: "script style textarea title xmp iframe noembed noframes",
    FORMATTING: "a b big code em font i nobr s small strike strong tt u",
    SELF_ENDING: "a body head html option p tbody td tfoot th thead tr",
    LIST_ITEM: "li dd dt",
    DRAWING: "svg math",
    LINK: "a",
    BOLD: "b strong",
    ITALIC: "i em cite",
    IMAGE: "img video amp-img",
    LINE_BREAK: "br",
    CELL: "td th",
    UNSEEN: "sr visual screen",  # class words that start those of text for screen readers
    CODE: "script style",
    METADATA: "meta link",
    NAMING: "class id itemprop role rel data-testid data-test-id data-component data-type data-module data-qa",
    HIDDEN: "hidden",
    STYLE: "style",
    # The parser never sees any other attribute, but on a METADATA tag. The last four change how it builds the tree.
    TELLING: "content datetime lang pubdate title type color encoding face size",
}

# Tags as the trees see them. Like ones stand together, as a tree can only ask whether a number is above a limit.
TAG_KINDS = (
    "", "span font", "div center", "section", "article main", "body", "p", "blockquote q", "pre code", "td th",
    "tr table tbody thead caption", "dd dt dl", "ul ol", "li", "h4 h5 h6", "h3", "h2", "h1", "header hgroup",
    "b strong", "i em", "summary details", "a", "small cite time address", "figure figcaption",
    "button label form legend", "aside", "nav footer",
)  # fmt: skip

# The parts of a page, each by its <tags> and by words of class names and ids.
PARTS = {
    "article": "<article> article story post entry hentry",
    "body": "body content text prose richtext rte wysiwyg paragraph",
    "main": "<main> main primary",
    "lead": "lead lede intro standfirst summary dek deck subtitle subhead subheadline description abstract chapo",
    "header": "<header> header masthead hero head",
    "title": "<h1> title headline heading",
    "heading": "<h2> <h3> <h4> <h5> <h6>",
    "navigation": "<nav> nav navigation navbar menu breadcrumb pagination pager tabs toolbar next prev previous",
    "contents": "toc jump",
    "footer": "<footer> footer foot bottom copyright legal disclaimer disclosure",
    "aside": "<aside> sidebar aside rail side widget complementary",
    "comment": "comment reply replies respond disqus discussion forum",
    "related": "related recommended more popular trending latest recent outbrain taboola also similar readmore",
    "teaser": "teaser card excerpt tile item preview thumb thumbnail",
    "share": "share sharing sharedaddy social follow facebook whatsapp print",
    "signup": "<form> newsletter signup subscribe login register form optin mailchimp",
    "offer": "paywall abo premium piano regwall gate offer meter locked paid plus",
    "advert": "ad ads adv advert sponsor promo promotion banner cta commercial dfp donate",
    "caption": "<figcaption> caption credit credits cutline legend",
    "media": "<figure> <video> <audio> figure image img photo gallery media video player slide slider carousel",
    "byline": "<time> <address> author byline bio meta date time timestamp published info",
    "tags": "tag tags category topic topics keywords label",
    "overlay": "<dialog> <noscript> cookie consent modal popup overlay dialog gdpr tooltip dropdown",
    "control": "<button> <label> button btn",
    "quote": "<blockquote> quote pullquote blockquote",
    "embed": "embed tweet twitter instagram",
    "list": "<li> <dl>",
    "table": "<table>",
    "question": "<details> faq faqs accordion",
    "live": "live liveblog ticker update timeline",
    "link": "<a>",
    "hidden": "hidden hide",
}


@compiled()
def name_hash(text: Bytes, start: int, end: int) -> int:
    """The bucket of a name, whatever its letter case."""
    value = 0x811C9DC5
    for at in range(np.uint64(start), np.uint64(end)):
        value = ((value ^ (text[at] | 0x20)) * 0x01000193) & 0xFFFFFFFF
    return (value ^ (value >> 15)) & (NAME_BUCKETS - 1)


@compiled()
def is_letter(byte: int) -> bool:
    return ord("a") <= (byte | 0x20) <= ord("z")


@compiled()
def name_end(text: Bytes, at: int) -> int:
    """Where the name of a tag ends."""
    while at < len(text) and text[at] > ord(" ") and text[at] != ord(">") and text[at] != ord("/"):
        at += 1
    return at


@compiled()
def find(text: Bytes, at: int, byte: int) -> int:
    """The place of the next `byte`, or the end of the text."""
    # An unsigned index spares Numba its test for a negative one, which doubles the speed.
    for place in range(np.uint64(at), np.uint64(len(text))):
        if text[place] == byte:
            return np.int64(place)  # type: ignore[return-value]
    return len(text)


@compiled()
def comment_end(text: Bytes, at: int) -> int:
    """The place after the comment or declaration whose `<` is at `at`."""
    is_comment = at + 3 < len(text) and text[at + 2] == text[at + 3] == ord("-")
    at = find(text, at + 1, ord(">"))
    while is_comment and at < len(text) and not text[at - 1] == text[at - 2] == ord("-"):
        at = find(text, at + 1, ord(">"))
    return at + 1


@compiled()
def holds(page: Bytes, start: int, end: int, wanted: bytes) -> bool:
    """Whether that part of the page holds `wanted`, apart from letter case and from further spaces and hyphens."""
    matched = 0
    for at in range(start, end):
        if page[at] | 0x20 == wanted[matched]:
            matched += 1
            if matched == len(wanted):
                return True
        elif page[at] != ord(" ") and page[at] != ord("-"):
            matched = int(page[at] | 0x20 == wanted[0])
    return False


def bucket(name: str) -> int:
    return name_hash(np.frombuffer(name.encode(), np.uint8), 0, len(name))


def tag_kind(tag: str) -> int:
    return next(kind for kind, tags in enumerate(TAG_KINDS) if tag in tags.split())


@cache
def name_tables() -> NDArray[np.uint32]:
    """By bucket: a tag's or attribute's traits, a tag's kind, a tag's parts as bits, and a class word's parts."""
    tables = np.zeros((4, NAME_BUCKETS), np.uint32)
    traits, kinds, tag_parts, word_parts = tables
    for trait, names in _TRAITS.items():
        traits[[bucket(name) for name in names.split()]] |= trait
    for kind, tags in enumerate(TAG_KINDS):
        kinds[[bucket(tag) for tag in tags.split()]] = kind
    for part, names in enumerate(PARTS.values()):
        for name in names.split():
            if name.startswith("<"):
                tag_parts[bucket(name[1:-1])] |= 1 << part
            else:
                word_parts[bucket(name[:NAME_LETTERS])] |= 1 << part
    return tables
