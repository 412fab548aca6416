"""What every format reader is given, and how it reports a record that it cannot read."""

import bz2
import gzip
import io
import lzma
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import IO, Any, NamedTuple

import pyarrow as pa

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location

MAX_RECORD_CHARACTERS = 100_000_000
DECOMPRESSORS: dict[str, Callable[[Any], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": lambda file: io.BufferedReader(pa.CompressedInputStream(file, "zstd")),
}


class BadRecordError(UsageError):
    """One record cannot be read. From a file it goes to `rejected/`, with this message as its `reason`."""


@dataclass(frozen=True)
class Source:
    """One input file, or one stripe of it: several tasks pass over a file, and each parses its share."""

    location: Location
    name: str  # below the folder that all inputs share, so the same on every run
    format: str
    size: int
    modified: int = 0
    folder: str = ""  # its subfolder within the input folder
    partner: Location | None = None  # the file of references beside Multi-News sources
    encoding: str = "utf-8"
    columns: frozenset[str] = frozenset()  # names by which a header row is known
    stripe: int = 0
    stripes: int = 1

    @property
    def place(self) -> dict[str, str | None]:
        """The ids of a file that is one article: its name, and its subfolder as its cluster."""
        return {"doc_id": self.name, "cluster_id": self.folder or None}

    def owns(self, number: int) -> bool:
        return number % self.stripes == self.stripe


class Entry(NamedTuple):
    number: int  # from 1, counting records only
    raw: Any  # shown in `rejected/`
    parse: Callable[[Any], Mapping[str, Any]]  # from `raw` to columns; raises `BadRecordError`


def refused(number: int, raw: Any, reason: str) -> Entry:
    def refuse(_: Any) -> Mapping[str, Any]:
        raise BadRecordError(reason)

    return Entry(number, raw, refuse)


def column_key(name: object) -> str:
    """`Cluster ID`, `cluster-id` and `clusterId` all name one column."""
    return re.sub(r"[\W_]+", "", str(name)).lower()


def open_binary(location: Location) -> IO[bytes]:
    file = io.BufferedReader(location.open(), 1 << 20)
    decompress = DECOMPRESSORS.get("." + location.name.lower().rpartition(".")[2])
    return decompress(file) if decompress else file


def open_text(location: Location, encoding: str, newline: str | None = "\n") -> IO[str]:
    """Invalid bytes become surrogates, which reject their own record and no other."""
    encoding = "utf-8-sig" if column_key(encoding) == "utf8" else encoding
    return io.TextIOWrapper(open_binary(location), encoding, "surrogateescape", newline)


def read_whole(file: IO[Any], limit: int) -> Any:
    content = file.read(limit + 1)
    if len(content) > limit:
        raise BadRecordError(f"larger than the limit of {limit:,} once decompressed")
    return content


def lines_of(file: IO[str]) -> Iterator[str]:
    while line := file.readline(MAX_RECORD_CHARACTERS + 1):
        if len(line) > MAX_RECORD_CHARACTERS:
            raise BadRecordError(f"a line is longer than the limit of {MAX_RECORD_CHARACTERS:,} characters")
        yield line


def check_decoded(text: str) -> str:
    """Refuse text that holds invalid bytes, or the zero bytes of UTF-16 read as something else."""
    try:
        is_valid = b"\0" not in text.encode()[:4]
    except UnicodeEncodeError:
        is_valid = False
    if not is_valid:
        raise BadRecordError("invalid bytes for the encoding (name the right one with --encoding)")
    return text
