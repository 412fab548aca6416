"""Text exports of LexisNexis: the classic layout, and Nexis Uni's."""

import re
from collections.abc import Mapping
from typing import Any

from mdsum_udfs.readers.source import BadRecordError, Entry, check_decoded, refused

_CLASSIC_START = re.compile(
    r"^[ \t\ufeff]*(?:\d+ of \d+ DOCUMENTS?|Do[ck]ument \d+ (?:von|de|van|of) \d+) *$", re.MULTILINE | re.IGNORECASE
)
_UNI_END = re.compile(r"^[ \t]*End of Document[ \t]*$", re.MULTILINE)
_UNI_BODY = re.compile(r"^[ \t]*Body[ \t]*$", re.MULTILINE)
_UNI_SECTION = re.compile(r"^[ \t]*(?:(Classification|Graphic|Notes|Correction)[ \t]*$|(?=Load-Date:))", re.MULTILINE)
_DATE = re.compile(r"(?:[^\W\d]+,? )?(?:[^\W\d]+\.? \d\d?,|\d\d?(?:\.|er)? (?:de )?[^\W\d]+(?: de)?) \d{4}\b")
_TIME = re.compile(r"\d\d?:\d\d(?: [AP]M)?(?: [A-Z]{2,4}\b(?:[-+]\d+)?)?")
_FIELD = re.compile(r"([A-ZÄÖÜ][\w -]{1,30}):\s+(.*)", re.DOTALL)
# Only labels that Nexis uses, since an article may open or end with "CLAIM:" or "UPDATE:".
_ABOVE = re.compile(r"(?:BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|SOURCE|SERIES|AUTOR|RUBRIK|LÄNGE|RUBRIQUE|LONGUEUR):")
_BELOW = re.compile(
    r"(?:LOAD-DATE|LANGUAGE|PUBLICATION-TYPE|DOCUMENT-TYPE|JOURNAL-CODE|GRAPHIC|URL|NOTES|CORRECTION(?:-DATE)?|TYPE"
    r"|SUBJECT|PERSON|COMPANY|ORGANIZATION|INDUSTRY|TICKER|GEOGRAPHIC|COUNTRY|STATE|CITY|SPRACHE|GRAFIK|LANGUE"
    r"|DATE-CHARGEMENT|UPDATE(?=: \d\d?\. \w+ \d{4}$)):"
)
_ALWAYS_BELOW = re.compile(r"(?:LOAD-DATE|LANGUAGE|SPRACHE|LANGUE|DATE-CHARGEMENT):")


def articles_in(text: str) -> list[Entry]:
    """Empty if the text is no such export."""
    if len(parts := _CLASSIC_START.split(text)) > 1:
        return [Entry(number, part, _classic) for number, part in enumerate(parts[1:], 1)]
    if "End of Document" not in text or not _UNI_BODY.search(text):
        return []
    *parts, rest = _UNI_END.split(text)
    entries = [Entry(number, part, _uni) for number, part in enumerate(parts, 1)]
    if entries and rest.strip():
        entries.append(refused(len(entries) + 1, rest, "the export is cut short in this article"))
    return entries


def _classic(part: str) -> Mapping[str, Any]:
    blocks = [block for block in re.split(r"\n\s*\n", check_decoded(part).strip("\n")) if block.strip()]
    lines = [_unwrapped(block) for block in blocks]
    dated = next((index for index, line in enumerate(lines[:4]) if _DATE.match(line)), 0)
    start = next((index for index, line in enumerate(lines[: dated + 5]) if _ABOVE.match(line)), dated + 2)
    title = " ".join(lines[dated + 1 : start])
    above = start
    while start < len(lines) and _ABOVE.match(lines[start]):
        start += 1
    end = len(lines) - (len(lines) > start and lines[-1].startswith("Copyright"))
    end = max((index for index in range(start, end) if _ALWAYS_BELOW.match(lines[index])), default=end)
    while end > start and _BELOW.match(lines[end - 1]):
        end -= 1
    # Some sources start a paragraph with an indent, and no empty line.
    paragraphs = (_unwrapped(each) for block in blocks[start:end] for each in re.split(r"\n(?=  )", block))
    fields = _fields([*lines[above:start], *lines[end:]])
    source = " ".join(line for line in lines[:dated] if not line.startswith("Copyright"))
    return fields | _article(title, source, lines[dated] if dated else "", "\n\n".join(paragraphs))


def _uni(part: str) -> Mapping[str, Any]:
    head, *body = _UNI_BODY.split(check_decoded(part).replace("\xa0", " "), maxsplit=1)
    if not body:
        raise BadRecordError("a Nexis article with no Body")
    lines = [line.strip() for line in head.splitlines() if line.strip()]
    # A cover page may stand above the first article, with dates of its own.
    dated = max((index for index, line in enumerate(lines) if index and _DATE.match(line)), default=2)
    has_cover = any(line.startswith(("Job Number:", "Search Terms:")) for line in lines[:dated])
    title = " ".join(lines[max(dated - 2, 0) if has_cover else 0 : dated - 1])
    text, *sections = _UNI_SECTION.split(body[0])
    fields = _fields(lines[dated + 1 :])
    for name, content in zip(sections[::2], sections[1::2], strict=True):
        is_list = name in (None, "Classification")
        fields |= _fields(content.splitlines()) if is_list else {name.lower(): content.strip()}
    source, date = [*lines[dated - 1 : dated + 1], "", ""][:2]
    return fields | _article(title, source, date, text.strip())


def _article(title: str, source: str, date_line: str, text: str) -> dict[str, Any]:
    """The date line goes on with a weekday, perhaps a time, and the edition."""
    day, time = _DATE.match(date_line), _TIME.search(date_line)
    date = f"{day[0]} {time[0] if time else ''}" if day else date_line
    return {"title": title, "source": source, "date": date, "text": text}


def _fields(lines: list[str]) -> dict[str, Any]:
    """Nexis's `SOURCE` is the agency, and its `URL` and `LANGUAGE` are the article's own."""
    fields = {match[1].lower(): match[2].strip() for line in lines if (match := _FIELD.match(line.strip()))}
    return {"agency" if name == "source" else name: value for name, value in fields.items()}


def _unwrapped(block: str) -> str:
    return " ".join(re.sub(r"(?<=\w-) *\n(?=\w)", "", block).split())
