"""The records of one byte range of a WARC file. After a damaged record, reading goes on at the next.

A record belongs to the range in which it starts. A task reads on to the first whole record past its range, and the
next task starts with that record, so damage is reported once wherever it lies.
"""

import contextlib
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from fastwarc.warc import ArchiveIterator

from mdsum_udfs.pages.parsing import MAX_PAGE_BYTES
from mdsum_udfs.readers.source import Source, open_binary
from mdsum_udfs.readers.streams import in_blocks

_BLOCK_BYTES = 64 << 10
_KEPT_BYTES = 4 << 20  # how far back a search can start after damage: more than nearly any page
_PARSER_BYTES = 16 << 10
_GZIP_START = re.compile(rb"\x1f\x8b\x08")
_RECORD_START = re.compile(rb"WARC/[01]\.[0-9]{1,2}\r?\n[\w-]{1,40}:")
_HEADER_END = re.compile(rb"\n\r?\n")
_RECORD_END = re.compile(rb"\r?\n\r?\n|[\r\n]*\Z|[\r\n]+WARC/")
_START_BYTES = 1024  # enough to hold a record's first line, deflated or not
_BLANK = b"\0\r\n\t "


class Record(NamedTuple):
    offset: int
    fields: dict[str, str]  # by their names in lower case
    block: bytes  # at most one byte more than the largest page


class Damage(NamedTuple):
    offset: int
    cause: str


class _Place(NamedTuple):
    offset: int  # where a record's gzip member starts, or else where its block ends
    has_own_start: bool  # not so if it shares its member with the record before


def read_range(source: Source) -> Iterator[Record | Damage]:
    start, end = source.byte_range
    suffix = source.location.name.lower().rpartition(".")[2]
    if suffix in ("bz2", "xz", "zst"):
        with open_binary(source.location) as file:
            yield from _from_stream(file)
        return
    stored = source.location.open()
    with in_blocks(stored, stop=end) as file:
        head = (stored if start else file).read(_PARSER_BYTES)
        file.seek(start)
        # A browser may inflate a download and leave its name. Only where the start is damaged does the name decide.
        is_zipped = bool(_GZIP_START.match(head)) or (suffix == "gz" and not _RECORD_START.match(head))
        if not _is_one_member(head):
            yield from _Archive(_Window(file, start), is_zipped).records(start, end)
        elif source.stripe == 0:
            with gzip.open(file) as inflated:
                yield from _from_stream(inflated)


def _from_stream(file: Any) -> Iterator[Record | Damage]:
    """What was compressed as a whole can only be read from its start, by one task."""
    return _Archive(_Window(file, 0), is_zipped=False).records(0, sys.maxsize)


def _is_one_member(head: bytes) -> bool:
    """Whether the whole archive was put through gzip, and not each record."""
    head = _inflated(head, MAX_PAGE_BYTES)
    length = re.search(rb"(?i)\ncontent-length: *([0-9]{1,18})", head)
    header = length and _HEADER_END.search(head, length.end())
    return bool(length and header and head[header.end() + int(length[1]) :].strip())


def _inflated(member: bytes, size: int) -> bytes:
    try:
        return zlib.decompressobj(wbits=31).decompress(member, size)
    except zlib.error:
        return b""


class _Window:
    """A stream that is read once and forwards, and in which one can still step back a little."""

    def __init__(self, file: Any, start: int) -> None:
        self._file = file
        self._kept, self._first, self._at = bytearray(), start, start
        self.failure: Exception | None = None  # kept here, as the parser would take it for damage

    def peek(self, offset: int, size: int) -> bytes:
        """Nothing if `offset` is too far back."""
        while self._first + len(self._kept) < offset + size and self._read_block(min(offset, self._at)):
            pass
        return bytes(self._kept[offset - self._first : offset - self._first + size]) if self.holds(offset) else b""

    def holds(self, offset: int) -> bool:
        return offset >= self._first

    def read(self, size: int = _PARSER_BYTES) -> bytes:
        data = self.peek(self._at, size)
        self._at += len(data)
        return data

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = max(offset + self._at * (whence == io.SEEK_CUR), self._first)
        return self._at

    def tell(self) -> int:
        return self._at

    def close(self) -> None:
        """The file outlives each parser."""

    def raise_failure(self) -> None:
        if self.failure:
            raise self.failure

    def _read_block(self, needed: int) -> bool:
        old = min(max(needed - _KEPT_BYTES - self._first, 0), len(self._kept))
        del self._kept[:old]
        self._first += old
        try:
            # Only what is at hand, as a decompressor that meets damage loses all that it was asked for.
            block = b"" if self.failure else self._file.read1(_BLOCK_BYTES)
        except Exception as error:
            self.failure, block = error, b""
        self._kept += block
        return bool(block)


class _Archive:
    def __init__(self, window: _Window, is_zipped: bool) -> None:
        self._window, self._is_zipped = window, is_zipped

    def records(self, start: int, end: int) -> Iterator[Record | Damage]:
        # While lost, what only looks like a record's start is part of the same damage, or of the range before.
        is_lost, limit = start > 0, end
        offset = self._next_start(start, limit) if is_lost else 0
        while offset is not None:
            last, cause = None, "cut short"
            # A gzip member's checksum comes after its record, so each record waits for the next.
            held: list[Record | Damage] = []
            try:
                for record, last in self._whole_records(offset):
                    yield from held
                    if record.offset >= end and last.has_own_start:
                        return
                    is_lost, limit, held = False, sys.maxsize, [record]
            except (OSError, ValueError) as error:
                cause = str(error).partition("\n")[0][:200]
                if last and not last.has_own_start and not self._window.failure:
                    is_lost = True
                    held.append(Damage(last.offset, f"the rest of its gzip member is lost: {cause}"))
            after, is_intact = self._end_of(last) if last else (offset, True)
            if last and last.has_own_start and not is_intact:
                after, last, held = last.offset, None, []
            yield from held
            offset = self._after_blanks(after)
            if offset is None or self._window.failure:
                break
            # After mere padding, a new parser can go on.
            if not (last and self._starts_record(offset)):
                if not is_lost:
                    yield Damage(offset, cause)
                is_lost, limit = True, limit if is_lost else sys.maxsize
                offset = self._next_start(offset + 1, limit)
        self._window.raise_failure()

    def _whole_records(self, offset: int) -> Iterator[tuple[Record, _Place]]:
        """FastWARC would pass off part of a record, or parts of two, as a whole one."""
        window = self._window
        window.seek(offset)
        for parsed in ArchiveIterator(window, parse_http=False, buffer_size=_PARSER_BYTES):
            length, start = parsed.content_length, self._start_at(parsed.stream_pos)
            # For a record inside a member, FastWARC gives a later place, where the next member may start.
            is_same = (parsed.record_id or "").encode() in start or not _HEADER_END.search(start)
            has_own_start = not self._is_zipped or (is_same and _RECORD_START.match(start) is not None)
            offset = parsed.stream_pos if has_own_start else offset
            header = None if self._is_zipped else _HEADER_END.search(window.peek(offset, _PARSER_BYTES))
            block = parsed.reader.read(min(length, MAX_PAGE_BYTES + 1))
            is_whole = len(block) + parsed.reader.consume() == length and "Content-Length" in parsed.headers
            block_end = offset + length + (header.end() if header else 0)
            if not is_whole or (header and not self._stands_alone(header, block_end)):
                raise ValueError("its length is not the one that it states")
            fields = {name.lower(): value for name, value in parsed.headers.items()}
            yield Record(offset, fields, block), _Place(offset if self._is_zipped else block_end, has_own_start)

    def _stands_alone(self, header: re.Match[bytes], block_end: int) -> bool:
        """A record that was cut short takes in the start of the next, in its header or in its block."""
        has_one_header = not _RECORD_START.search(header.string[: header.end()].lstrip(_BLANK), 1)
        return has_one_header and _RECORD_END.match(self._window.peek(block_end, _START_BYTES)) is not None

    def _end_of(self, place: _Place) -> tuple[int, bool]:
        """Where a record ends, and whether rightly. FastWARC does not say, so its gzip member is inflated once more."""
        if not self._is_zipped:
            return place.offset, True
        member, offset = zlib.decompressobj(wbits=31), place.offset
        with contextlib.suppress(zlib.error):
            while not member.eof and (data := self._window.peek(offset, _PARSER_BYTES)):
                member.decompress(data)
                offset += len(data) - len(member.unused_data)
        return (offset, member.eof) if self._window.holds(place.offset) else (self._window.tell(), True)

    def _after_blanks(self, offset: int) -> int | None:
        """None at the end of the file."""
        offset = self._window.seek(offset)
        while data := self._window.read():
            if rest := data.lstrip(_BLANK):
                return offset + len(data) - len(rest)
            offset += len(data)
        return None

    def _next_start(self, offset: int, limit: int) -> int | None:
        marker = _GZIP_START if self._is_zipped else _RECORD_START
        offset = self._window.seek(offset)
        while offset < limit and (data := self._window.peek(offset, _PARSER_BYTES + _START_BYTES)):
            for match in marker.finditer(data):
                if offset + match.start() < limit and self._starts_record(offset + match.start()):
                    return offset + match.start()
            offset = self._window.seek(offset + _PARSER_BYTES)
        return None

    def _starts_record(self, offset: int) -> bool:
        return _RECORD_START.match(self._start_at(offset)) is not None

    def _start_at(self, offset: int) -> bytes:
        start = self._window.peek(offset, _START_BYTES)
        return _inflated(start, _START_BYTES) if self._is_zipped else start
