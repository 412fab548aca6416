"""The text of a cell that holds HTML. Plain text stays as it is, whatever angle brackets it has."""

import html
import re
from collections.abc import Iterator
from typing import Any

from mdsum_udfs.text import word_set

_BLOCKS = word_set(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form
    h1 h2 h3 h4 h5 h6 header hr html li main nav ol p pre section summary table tr ul"""
)
_INLINE = word_set(
    """a abbr b bdi big br button cite code col colgroup del em embed font i img input ins kbd label link mark meta
    nobr picture q rb rp rt ruby s small source span strike strong sub sup tbody td tfoot th thead time tt u wbr"""
)
_UNSEEN = word_set("audio head iframe noscript object rp rt script select style svg template textarea title video")
_KNOWN = _BLOCKS | _INLINE | _UNSEEN
# Left open, these would take all that follows for their own content.
_SWALLOWING = _UNSEEN | word_set("math noembed noframes plaintext xmp")
_TAG = re.compile(r"""<(/?)([A-Za-z][\w:-]*+)(\s(?>(?:="[^"]{0,2000}"|[^<>])*)|/?)>|<!--|<![A-Z]{7}|<\?xml|<""", re.I)
_CLOSING_TAG = re.compile(r"</([A-Za-z][\w:-]*)\s*>")
_ATTRIBUTE = re.compile(r"\s[\w:-]+=")
_LONE_TAG = re.compile(r"""<(?:[bh]r\s*/?>|p\s*/>|(?:a|br|div|img|p|span)\s+[\w-]+=["'\w/#])""", re.IGNORECASE)
_ESCAPED_TAG = re.compile(r"&lt;(?:/(?:p|div|a)|br ?/?)&gt;")
# Parsing slows with the square of the depth, so endless markup is parsed a stretch at a time.
_TAGS_AT_ONCE = 2000
_SPACE = re.compile(r"[ \t\r\n\f]+")
_BREAK, _PARAGRAPH = "\n", "\n\n"


def plain_text(text: str) -> str:
    if "<" in text and _is_html(text):
        return text_of_html(text)
    if "&lt;" in text and _ESCAPED_TAG.search(text):
        return text_of_html(html.unescape(text))
    return text


def text_of_html(markup: str) -> str:
    """A blank line between blocks and a line break for `<br>`. Outside any block, the text's own lines count too."""
    from selectolax.lexbor import LexborHTMLParser

    bodies = (LexborHTMLParser(stretch).body for stretch in _stretches(markup))
    text = "".join(piece for body in bodies if body is not None for piece in _pieces(body))
    lines = (re.sub(r"  +", " ", line).strip() for line in text.split("\n"))
    return re.sub(r"\n{3,}", _PARAGRAPH, "\n".join(lines)).strip()


def _is_html(text: str) -> bool:
    """One opening tag is not enough: a text may speak of "the <table> element"."""
    if not _closed_in(text).isdisjoint(_KNOWN) or _LONE_TAG.search(text):
        return True
    return text.lstrip()[:3].lower() == "<p>" or text.count("<p>") + text.count("<P>") > 1


def _closed_in(markup: str) -> set[str]:
    return {name.lower() for name in _CLOSING_TAG.findall(markup)}


def _stretches(markup: str) -> Iterator[str]:
    """The markup with each `<` escaped that starts no tag, as in "<desk@paper.example>" and "<AAPL.O>"."""
    markup = markup.replace("<![CDATA[", "").replace("]]>", "") if "<![CDATA[" in markup else markup
    closed, last_comment_end = _closed_in(markup), markup.rfind("-->")
    parts, start = [], 0
    for tag in _TAG.finditer(markup):
        name = (tag[2] or "").lower()
        if not name:
            is_tag = tag[0] != "<" and (tag[0] != "<!--" or tag.start() < last_comment_end)
        elif name in closed or name in _SWALLOWING:
            is_tag = name in closed
        else:
            # "x<b and y>c" has neither an attribute nor a closing tag.
            is_tag = bool(_ATTRIBUTE.search(tag[3])) or (name in _KNOWN and not tag[3].strip(" /\n"))
        parts += [markup[start : tag.start()], tag[0] if is_tag else tag[0].replace("<", "&lt;")]
        start = tag.end()
        if len(parts) >= 2 * _TAGS_AT_ONCE:
            yield "".join(parts)
            parts = []
    yield "".join([*parts, markup[start:]])


def _pieces(body: Any) -> Iterator[str]:
    pending: list[tuple[Any, bool]] = [(body, True)]
    is_after_break = False
    while pending:
        node, keeps_lines = pending.pop()
        if isinstance(node, str):
            yield node
        elif node.is_text_node:
            text = node.text_content or ""
            if is_after_break:
                text = text.lstrip(" \t\r").removeprefix("\n")
            yield text if keeps_lines else _SPACE.sub(" ", text)
            is_after_break = False
        elif is_after_break := node.tag == "br":
            yield _BREAK
        elif node.tag not in _UNSEEN:
            is_block = node.tag in _BLOCKS and node.tag != "body"
            edge = _PARAGRAPH if is_block else " " if node.tag in ("td", "th") else ""
            keeps_lines = node.tag == "pre" or (keeps_lines and not is_block)
            yield edge
            pending.append((edge, keeps_lines))
            pending += [(child, keeps_lines) for child in reversed(list(node.iter(include_text=True)))]
