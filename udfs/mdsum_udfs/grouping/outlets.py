"""Who carried a story's articles, and how many of them reported it for themselves."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from mdsum_udfs.core.cluster import Document
from mdsum_udfs.dedup.minhash import Outline, estimate_shared, outline
from mdsum_udfs.text.scan import scan

# Also read by Spark, so it keeps to what Java's expressions and Python's share.
HOST = r"(?i)^(?:[a-z]+://)?(?:[^/@]*@)?(?:www\.|m\.|amp\.)?([^/:?#]+)"
# A text is no outlet's own if this much of its wording stands in a longer one.
_COPIED_SHARE = 0.6
# A text is compared with this many originals a band, so that a story of any size costs a linear number of pairs.
_ORIGINALS_A_BAND = 4


def outlet_of(document: Document) -> str | None:
    if source := (document.source or "").strip(" "):
        return source.lower()
    host = re.match(HOST, document.url or "")
    return host[1].lower() if host else None


def with_outlets(documents: Sequence[Document]) -> list[Document]:
    """Give each article the number of `outlets` that carried its text."""
    counts: dict[int, int] = {}
    for copies in _copy_groups(documents):
        given = max(documents[place].outlets or 0 for place in copies)
        counts |= dict.fromkeys(copies, max(given, len(_carriers(documents, copies))))
    return [replace(document, outlets=counts[place]) for place, document in enumerate(documents)]


def independent_outlets(documents: Sequence[Document]) -> int:
    """Each text is credited to one outlet that carried it, and each outlet is counted once."""
    credited: set[str] = set()
    for carriers in sorted((_carriers(documents, copies) for copies in _copy_groups(documents)), key=len):
        credited.update(sorted(carriers - credited)[:1])
    return len(credited)


def _carriers(documents: Sequence[Document], places: list[int]) -> set[str]:
    """An article that names neither a source nor a URL counts as an outlet of its own."""
    return {outlet_of(documents[place]) or f"\0{place}" for place in places}


def _copy_groups(documents: Sequence[Document]) -> list[list[int]]:
    by_text = defaultdict(list)
    for place, document in enumerate(documents):
        by_text[document.text or document.title or ""].append(place)
    if len(by_text) == 1:
        return list(by_text.values())
    originals: defaultdict[int, list[tuple[Outline, list[int]]]] = defaultdict(list)
    groups = []
    for text in sorted(by_text, key=len, reverse=True):
        signed = outline(scan(text).hashes)
        bands = signed.bands.tolist()
        for original, places in (each for band in bands for each in originals[band][:_ORIGINALS_A_BAND]):
            if estimate_shared(original.sketch, signed.sketch, signed.size) >= _COPIED_SHARE * signed.size:
                places += by_text[text]
                break
        else:
            groups.append(by_text[text])
            for band in bands:
                originals[band].append((signed, groups[-1]))
    return groups
