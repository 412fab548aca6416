"""Multi-News as its authors publish it: a cluster a line, with its reference on the same line of a second file."""

import contextlib
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location
from mdsum_udfs.readers.source import Entry, Source, check_decoded, lines_of, open_text

_SEPARATOR = re.compile(r"\|{5}|story_separator_special_tag")


def split_documents(cluster: str) -> list[str]:
    documents = [restore_lines(document) for document in _SEPARATOR.split(cluster)]
    # Some releases close every document with the separator, and some only stand it between two.
    return documents if documents[-1] else documents[:-1]


def restore_lines(text: str) -> str:
    return text.replace("NEWLINE_CHAR", "\n").strip()


def holds_clusters(text: str) -> bool:
    return _SEPARATOR.search(text) is not None


def ids_of(location: Location) -> Location:
    """Where an export lists the id of each line."""
    return location.parent / f"{location.name.removesuffix('.src')}.ids"


def read_multinews(source: Source) -> Iterator[Entry]:
    with contextlib.ExitStack() as files:
        # Only a line feed ends a line: the articles hold carriage returns.
        clusters = lines_of(files.enter_context(open_text(source.location, source.encoding)))
        references: Iterable[str] = ()
        if source.partner:
            references = lines_of(files.enter_context(open_text(source.partner, source.encoding)))
        id_file = ids_of(source.location)
        ids = lines_of(files.enter_context(open_text(id_file, source.encoding))) if id_file.exists() else None
        for number, (cluster, reference) in enumerate(itertools.zip_longest(clusters, references), 1):
            cluster_id = next(ids, "").rstrip("\r\n") if ids else None
            if not (cluster or "").strip() and not (reference or "").strip():
                continue
            if source.partner and None in (cluster, reference):
                shorter = source.location if cluster is None else source.partner
                raise UsageError(
                    f"{source.name} and {source.partner.name} must match line by line, "
                    f"but {shorter.name} ends after line {number - 1}"
                )
            if cluster_id == "":
                raise UsageError(f"{id_file.name} has no id for line {number} of {source.name}")
            yield Entry(number, (cluster, reference, cluster_id), _parse)


def _parse(lines: tuple[str, str | None, str | None]) -> Mapping[str, Any]:
    cluster, reference, cluster_id = lines
    check_decoded(cluster + (reference or ""))
    columns = {"documents": split_documents(cluster), "summary": reference and restore_lines(reference)}
    return columns | {"cluster_id": cluster_id} if cluster_id else columns
