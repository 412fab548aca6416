"""Text exports of Factiva: the plain layout, and the one with a code before each field."""

import re
from collections.abc import Mapping
from typing import Any

from mdsum_udfs.core.languages import named_language
from mdsum_udfs.readers.source import BadRecordError, Entry, check_decoded, refused

# Each article ends with its accession number.
_END = re.compile(r"^[ \t]*(?:AN\s+)?Do[ck]umento? +(\w{4,12}\d{8}\w{5,12})[ \t]*$", re.MULTILINE)
_WORDS = re.compile(
    r"^[ \t]*(?:WC\s+)?[\d,. ]{1,9} (?:words|Wörter|mots|palabras|parole|palavras)[ \t]*$", re.MULTILINE
)
_CODE = re.compile(
    r"^[ \t]*(SE|HD|BY|CR|WC|PD|ET|SN|SC|ED|PG|VOL|LA|CY|LP|TD|ART|CT|RF|CO|IN|NS|RE|IPC|IPD|PUB)(?:\s|$)", re.M
)
_FIELDS = {"HD": "title", "PD": "date", "SN": "source", "LA": "language", "BY": "byline", "SE": "section"}
_TIME = re.compile(r"\d\d?:\d\d")
_COPYRIGHT = re.compile(r"(?i)copyright|©|\(c\)|all rights reserved")
_BYLINE = re.compile(r"(?:By|Von|Par|Por|Di) ")
# The edition, page, volume, language and copyright follow the source's code.
_LINES_BELOW_SOURCE = 8


def articles_in(text: str) -> list[Entry]:
    """Empty if the text is no such export."""
    if "ument" not in text:  # most texts are told by this, and far sooner
        return []
    *parts, rest = _END.split(text)
    if not parts or not _WORDS.search(parts[0]):
        return []
    pairs = enumerate(zip(parts[::2], parts[1::2], strict=True), 1)
    entries = [Entry(number, pair, _article) for number, pair in pairs]
    # What else follows the last article is the summary of the search.
    if _WORDS.search(rest):
        entries.append(refused(len(entries) + 1, rest, "the export is cut short in this article"))
    return entries


def _article(pair: tuple[str, str]) -> Mapping[str, Any]:
    part, accession_number = check_decoded(pair[0]), pair[1]
    has_codes = {"HD", "PD", "SN"} <= set(_CODE.findall(part))
    return (_coded(part) if has_codes else _plain(part)) | {"doc_id": accession_number}


def _coded(part: str) -> dict[str, Any]:
    fields: dict[str, str] = {}
    code = ""
    _, *pieces = _CODE.split(part)
    for found, content in zip(pieces[::2], pieces[1::2], strict=True):
        # A paragraph may begin "IN A statement" or "BY THE time". Lists of subjects have " : " after each key.
        is_text = code in ("LP", "TD") and found != "TD" and " : " not in content and found not in ("ART", "CT", "RF")
        if is_text and (found in fields or found not in ("PUB", "IPC", "IPD")):
            fields[code] += f"{found} {content}"
        else:
            code, fields[found] = found, content
    text = "\n\n".join(filter(None, (fields.pop(code, "").strip() for code in ("LP", "TD"))))
    return {_FIELDS.get(code, code): " ".join(content.split()) for code, content in fields.items()} | {"text": text}


def _plain(part: str) -> dict[str, Any]:
    words = _WORDS.search(part)
    if words is None:
        raise BadRecordError("a Factiva article with no count of words above its date")
    blocks = re.split(r"\n\s*\n", part[: words.start()].lstrip())
    above = [line.strip() for block in blocks for line in block.splitlines() if line.strip()]
    has_byline = len(above) > 1 and ((len(blocks) > 1 and blocks[-1].strip()) or _BYLINE.match(above[-1]))
    fields = {"byline": above.pop()} if has_byline else {}
    fields["title"] = above.pop() if above else ""
    if above:
        fields["section"] = above[-1]
    lines = list(re.finditer(r"\S.*", part[words.end() :]))
    if len(lines) > 1 and _TIME.match(lines[1][0]):
        fields["time_of_day"] = lines.pop(1)[0].strip()  # in the zone of the exporter's account, which is not given
    fields |= dict(zip(("date", "source"), (line[0].strip() for line in lines), strict=False))
    last = min(2, len(lines) - 1)  # the source's code
    below = range(last + 1, min(len(lines), last + 1 + _LINES_BELOW_SOURCE))
    if language := next((index for index in below if _is_language(lines[index][0].strip())), None):
        fields["language"], last = lines[language][0].strip(), language
        below = range(last + 1, min(len(lines), last + 2))
    last = next((index for index in below if _COPYRIGHT.search(lines[index][0])), last)
    return fields | {"text": part[words.end() + lines[last].end() :].strip() if lines else ""}


def _is_language(line: str) -> bool:
    return line.isalpha() and line.istitle() and len(line) > 3 and len(named_language(line) or "") == 2
