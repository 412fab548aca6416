"""What every format reader is given, how it gets its bytes, and how it reports a record that it cannot read."""

import bz2
import codecs
import functools
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from tarfile import TarError
from typing import IO, Any, NamedTuple
from zipfile import BadZipFile

import pyarrow as pa

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location, is_store_failure
from mdsum_udfs.readers.streams import in_blocks

MAX_RECORD_CHARACTERS = 100_000_000
MAX_NESTING = 100
# News shrinks to about a fifth, and a file of copies to a fiftieth. Small files may do as they please.
MAX_EXPANSION = 200
FREE_EXPANSION_BYTES = 256_000_000
UNDECODED = "invalid bytes for the encoding (name the right one with --encoding)"
DECOMPRESSORS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys((".gz", ".tgz"), gzip.open),
    **dict.fromkeys((".bz2", ".tbz2"), bz2.open),
    **dict.fromkeys((".xz", ".txz"), lzma.open),
    **dict.fromkeys((".zst", ".zstd"), lambda file: io.BufferedReader(pa.CompressedInputStream(file, "zstd"))),
}
# UTF-32's mark starts with UTF-16's, so it comes first.
_BYTE_ORDER_MARKS = {
    "utf-8-sig": (codecs.BOM_UTF8,),
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}


class BadRecordError(UsageError):
    """One record cannot be read. From a file it goes to `rejected/`, with this message as its `reason`."""


# What a broken file makes the libraries raise.
DAMAGE = (
    *(BadRecordError, EOFError, OSError, UnicodeError, BadZipFile, TarError),
    *(lzma.LZMAError, zlib.error, pa.ArrowInvalid, NotImplementedError),
)


@dataclass(frozen=True)
class Source:
    """One input file, or one stripe of it: the share that one of several tasks reads."""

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
    split: str | None = None  # from its name
    given_as: str = ""  # the path or pattern that named it
    record_test: Callable[[Mapping[str, Any]], bool] | None = None  # by default, any of `columns` makes a record

    @property
    def place(self) -> dict[str, str | None]:
        """The ids of a file that is one article: its name, and its subfolder as its cluster."""
        return {"doc_id": self.name, "cluster_id": self.folder or None}

    @property
    def byte_range(self) -> tuple[int, int]:
        """The stripe's even share of the file as it is stored."""
        return self.size * self.stripe // self.stripes, self.size * (self.stripe + 1) // self.stripes

    def owns(self, number: int) -> bool:
        return number % self.stripes == self.stripe

    def count_known(self, names: Any) -> int:
        return sum(column_key(name) in self.columns for name in names)

    def is_record(self, row: Mapping[str, Any]) -> bool:
        return self.record_test(row) if self.record_test else self.count_known(row) > 0


class Entry(NamedTuple):
    number: int  # from 1, counting records only
    raw: Any  # shown in `rejected/`
    parse: Callable[[Any], Mapping[str, Any]]  # from `raw` to columns; raises `BadRecordError`


def refused(number: int, raw: Any, reason: str) -> Entry:
    def refuse(_: Any) -> Mapping[str, Any]:
        raise BadRecordError(reason)

    return Entry(number, raw, refuse)


@functools.lru_cache(4096)
def column_key(name: object) -> str:
    """`Cluster ID`, `cluster-id` and `clusterId` all name one column."""
    return re.sub(r"[\W_]+", "", str(name)).lower()


def compression_of(name: str) -> str | None:
    suffix = "." + name.lower().rpartition(".")[2]
    return suffix if suffix in DECOMPRESSORS else None


def open_binary(location: Location) -> IO[bytes]:
    file = in_blocks(location.open())
    suffix = compression_of(location.name)
    return DECOMPRESSORS[suffix](file) if suffix else file


def open_text(location: Location, encoding: str, newline: str | None = "\n") -> IO[str]:
    return decoded(open_binary(location), encoding, newline)


def decoded(file: Any, encoding: str, newline: str | None) -> IO[str]:
    """A byte-order mark wins over `encoding`. Invalid bytes become surrogates, which `check_decoded` refuses."""
    start = file.peek(4)
    marked = (name for name, marks in _BYTE_ORDER_MARKS.items() if start.startswith(marks))
    return io.TextIOWrapper(file, next(marked, encoding), "surrogateescape", newline)


def read_whole(file: IO[Any], limit: int, start: Any = None) -> Any:
    """All that is left of the file, after the `start` that was read of it already."""
    # Asked for all at once, Python would set aside room for the limit itself.
    parts = [start or file.read(0)]
    left = limit + 1 - len(parts[0])
    while left > 0 and (part := file.read(min(left, 1 << 20))):
        parts.append(part)
        left -= len(part)
    if left <= 0:
        raise BadRecordError(f"larger than the limit of {limit:,} once decompressed")
    return parts[0][:0].join(parts)


def lines_of(file: IO[str], *, goes_on: bool = False) -> Iterator[str]:
    """With `goes_on`, the start of a line that is too long stands for it, for the caller to `check_length`."""
    while line := file.readline(MAX_RECORD_CHARACTERS + 1):
        yield line if goes_on else check_length(line)
        while len(line) > MAX_RECORD_CHARACTERS and not line.endswith("\n"):
            line = file.readline(MAX_RECORD_CHARACTERS + 1)


def check_length(line: str) -> str:
    if len(line) > MAX_RECORD_CHARACTERS:
        raise BadRecordError(f"a line is longer than the limit of {MAX_RECORD_CHARACTERS:,} characters")
    return line


def check_expansion(expanded: int, stored: int) -> None:
    if expanded > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * stored):
        raise BadRecordError(
            f"it expands past the limit of {MAX_EXPANSION} times its size, or {FREE_EXPANSION_BYTES:,} bytes if more"
        )


def check_decoded(text: str) -> str:
    """Refuse text that holds invalid bytes, or the zero bytes of UTF-16 read as something else."""
    try:
        is_valid = "\0" not in text[:4] and (text.isascii() or bool(text.encode()))
    except UnicodeEncodeError:
        is_valid = False
    if not is_valid:
        raise BadRecordError(UNDECODED)
    return text


def check_not_transient(error: Exception) -> None:
    """A failing disk or network is no fault of the file: Spark must try again, and the run must not lose it."""
    if is_store_failure(error):
        raise error
