"""Refuses XML that would cost far more to parse than its size suggests."""

import contextlib
from typing import IO, Any
from xml.parsers import expat

from mdsum_udfs.readers.source import MAX_NESTING, BadRecordError

DECLARES_ENTITIES = "XML that declares entities is not read: they could name other files, or expand without limit"


def check_xml(file: IO[bytes]) -> None:
    """XML that is not well formed passes, for the format's own library to mend or refuse."""
    depth = 0

    def start(name: str, attributes: Any) -> None:
        nonlocal depth
        depth += 1
        if depth > MAX_NESTING:
            raise BadRecordError(f"XML nested past the limit of {MAX_NESTING} levels")

    def end(name: str) -> None:
        nonlocal depth
        depth -= 1

    def declare(*entity: Any) -> None:
        raise BadRecordError(DECLARES_ENTITIES)

    # Latin-1 lets any bytes pass, and the tags of every other encoding but UTF-16 read the same in it.
    parser = expat.ParserCreate("iso-8859-1")
    parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = start, end, declare
    with contextlib.suppress(expat.ExpatError):
        while block := file.read(1 << 20):
            parser.Parse(block)
