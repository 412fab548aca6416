"""From an archived HTTP response to the bytes of its page."""

import io
import re
import zlib
from collections.abc import Mapping
from typing import NamedTuple

from fastwarc.stream_io import BrotliReader, ChunkedReader, ZstdReader
from fastwarc.warc import HeaderMap

from mdsum_udfs.pages.parsing import MAX_PAGE_BYTES
from mdsum_udfs.readers.source import BadRecordError

_STATUS = re.compile(rb"HTTP/[0-9.]+ +([0-9]{3})")
_WHOLE_RANGE = re.compile(r"bytes 0-([0-9]{1,18})/([0-9]{1,18})")
_CHUNK_START = re.compile(rb"[0-9a-fA-F]+[ \t]*(?:;[^\n]{0,200})?\r?\n")
_MARKUP_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<[!?a-zA-Z]")
_READERS = {"chunked": ChunkedReader, "br": BrotliReader, "zstd": ZstdReader}
_CUT_SHORT = "the page was cut short in transfer"


class Response(NamedTuple):
    headers: Mapping[str, str]  # by their names in lower case
    body: bytes  # as it was sent


def response_of(block: bytes) -> Response:
    """Refuses any response but a whole, successful one."""
    status, headers = 100, HeaderMap("latin1")
    while status < 200:  # such as Early Hints, before the real response
        if not (line := _STATUS.match(block)):
            raise BadRecordError("not an HTTP response")
        status, headers = int(line[1]), HeaderMap("latin1")
        try:
            block = block[headers.parse(io.BytesIO(block)) :]
        except OSError as error:
            raise BadRecordError(f"damaged HTTP headers: {error}") from None
    fields = {name.lower(): value for name, value in headers.items()}
    if status >= 300:
        raise BadRecordError(f"HTTP status {status}")
    span = _WHOLE_RANGE.match(fields.get("content-range", ""))
    if status == 206 and not (span and int(span[1]) + 1 == int(span[2])):
        raise BadRecordError("HTTP status 206: only part of the page was sent")
    return Response(fields, block)


def content_of(response: Response) -> bytes:
    headers, body = response
    codings = re.findall(r"[\w-]+", f"{headers.get('content-encoding', '')} {headers.get('transfer-encoding', '')}")
    stated = headers.get("content-length", "")
    is_short = re.fullmatch("[0-9]{1,18}", stated) and int(stated) > len(body) and "transfer-encoding" not in headers
    # Servers misstate the length, so a page that has its end is whole. Coded content shows for itself whether it is.
    if is_short and not codings and b"</html>" not in body[-1000:].lower():
        raise BadRecordError(_CUT_SHORT)
    for coding in reversed(codings[:4]):
        body = _decoded(body, coding.lower())
        check_size(body)
    return body


def check_size(content: bytes) -> None:
    if len(content) > MAX_PAGE_BYTES:
        raise BadRecordError(f"larger than the limit of {MAX_PAGE_BYTES:,} once decompressed")


def _decoded(body: bytes, coding: str) -> bytes:
    # Some crawlers store the page decoded, and leave the headers that say it is not.
    if not _CHUNK_START.match(body) if coding == "chunked" else _MARKUP_START.match(body):
        return body
    try:
        if coding in _READERS:
            return _READERS[coding](io.BytesIO(body)).read(MAX_PAGE_BYTES + 1)
        if coding not in ("gzip", "x-gzip", "deflate"):
            return body
        # "deflate" should have zlib's header, and often has none.
        has_header = body.startswith(b"\x1f\x8b") or int.from_bytes(body[:2]) % 31 == 0
        stream = zlib.decompressobj(wbits=47 if has_header else -15)
        content = stream.decompress(body, MAX_PAGE_BYTES + 1)
    except (OSError, zlib.error) as error:
        raise BadRecordError(f"the page's {coding} coding is damaged or cut short: {error}") from None
    check_size(content)
    if not stream.eof:
        raise BadRecordError(_CUT_SHORT)
    return content
