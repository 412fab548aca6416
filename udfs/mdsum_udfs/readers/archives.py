"""Zip and tar files. Each member becomes a source of its own, and nothing is unpacked to disk."""

import contextlib
import functools
import io
import posixpath
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import IO, Any, NamedTuple

from mdsum_udfs.core.storage import Location, is_hidden
from mdsum_udfs.readers import NO_RECORDS, Rejected, damage_in
from mdsum_udfs.readers.formats import ARCHIVES, ONE_ARTICLE, SplitNames, format_of, is_dataset_note, references_of
from mdsum_udfs.readers.source import DAMAGE, BadRecordError, Source, check_expansion, open_binary
from mdsum_udfs.readers.streams import rewinding

MAX_ARCHIVES_DEEP = 3
# Readers may open a file twice, or seek in it. In a compressed stream that is slow, so a small member is held.
_HELD_BYTES = 64 << 20


@dataclass(frozen=True)
class _InArchive(Location):
    opener: Callable[[], IO[bytes]]

    def open(self) -> IO[bytes]:
        return self.opener()

    def exists(self) -> bool:
        """Asked only about a file's neighbours, which a member does not see."""
        return False


class _Member(NamedTuple):
    path: str
    size: int
    open: Callable[[], IO[bytes]]


class _Budget:
    """What a file may expand to, with all the archives inside it."""

    def __init__(self, stored: int) -> None:
        self.stored, self._spent = stored, 0

    def spend(self, size: int) -> None:
        self._spent += size
        check_expansion(self._spent, self.stored)


class _Archive:
    def __init__(self, source: Source, budget: _Budget) -> None:
        self._source, self._budget = source, budget

    def members(self) -> Iterator[_Member]:
        """Those of this stripe, in the order in which they are stored."""
        return self._zipped() if self._source.format == "zip" else self._tarred()

    @functools.cached_property
    def paths(self) -> dict[str, None]:
        """All members. A tar file has no index, so this costs a pass of its own, and is asked only when needed."""
        found: dict[str, None] = {}
        with contextlib.suppress(*DAMAGE):  # the pass that reads the members reports it
            for member in self._afresh().members():
                found[member.path] = None
        return found

    @functools.cached_property
    def top_folder(self) -> str:
        """The folder that was packed, which is no cluster."""
        tops = {path.partition("/")[0] for path in self.paths}
        return f"{tops.pop()}/" if len(tops) == 1 else ""

    @functools.cached_property
    def splits(self) -> SplitNames:
        return SplitNames(self.paths if self._source.format == "zip" else ())

    @functools.cached_property
    def references(self) -> dict[str, str | None]:
        return {path: references_of(path, self.paths) for path in self.paths if format_of(path) == "multinews"}

    def open_apart(self, path: str) -> IO[bytes]:
        """A member, through a handle that leaves the main pass where it is."""
        return next(member for member in self._afresh().members() if member.path == path).open()

    def _afresh(self) -> "_Archive":
        return _Archive(replace(self._source, stripe=0, stripes=1), _Budget(self._budget.stored))

    def _zipped(self) -> Iterator[_Member]:
        archive = zipfile.ZipFile(open_binary(self._source.location))
        entries = sorted(archive.infolist(), key=lambda entry: entry.header_offset)
        self._budget.spend(sum(entry.file_size for entry in entries))
        start, end = self._source.byte_range
        for entry in entries:
            is_mine = self._source.stripes == 1 or start <= entry.header_offset < end
            if is_mine and not entry.is_dir() and (path := _visible(entry.filename)):
                yield _Member(path, entry.file_size, functools.partial(_open_zipped, archive, entry))

    def _tarred(self) -> Iterator[_Member]:
        check = functools.partial(check_expansion, stored=self._budget.stored)
        stream = rewinding(lambda: open_binary(self._source.location), check)
        archive: Any = tarfile.TarFile(fileobj=stream)
        while entry := archive.next():
            archive.members.clear()  # or it would remember millions
            self._budget.spend(entry.size)
            if entry.isfile() and (path := _visible(entry.name)):
                yield _Member(path, entry.size, functools.partial(archive.extractfile, entry))
        # tarfile takes a header that is cut short or damaged for the end.
        if stream.tell() - archive.offset < tarfile.BLOCKSIZE or stream.read(tarfile.BLOCKSIZE).strip(b"\0"):
            raise BadRecordError("the archive is cut short or damaged")


def files_in(source: Source) -> Iterator[Source | Rejected]:
    """The members of an archive, or any other file itself. Read each before asking for the next."""
    return _files_in(source, _Budget(source.size), 0)


def _files_in(source: Source, budget: _Budget, depth: int) -> Iterator[Source | Rejected]:
    if source.format not in ARCHIVES:
        yield source
        return
    count = 0
    try:
        if depth == MAX_ARCHIVES_DEEP:
            raise BadRecordError(f"archives are nested past the limit of {MAX_ARCHIVES_DEEP}")
        archive = _Archive(source, budget)
        for member in archive.members():
            is_references = format_of(member.path) == "references" and member.path in archive.references.values()
            if not is_references and not is_dataset_note(member.path, lambda: archive.paths):
                count += 1
                yield from _files_in(_as_source(member, archive, source), budget, depth + 1)
    except DAMAGE as error:
        cause = BadRecordError(f"{source.name}: {error}") if depth and isinstance(error, BadRecordError) else error
        yield from damage_in(source, cause, is_midway=count > 0)
    else:
        if not count and source.stripes == 1:
            yield Rejected(None, NO_RECORDS)


def _as_source(member: _Member, archive: _Archive, outer: Source) -> Source:
    def located(path: str, opener: Callable[[], IO[bytes]]) -> Location:
        return _InArchive(None, outer.location.prefix, f"{outer.location.path}/{path}", opener)

    content = functools.cache(lambda: member.open().read())
    kind = format_of(member.path)
    has_clusters = kind in (*ONE_ARTICLE, *ARCHIVES) and "/" in member.path
    folder = posixpath.dirname(member.path.removeprefix(archive.top_folder) if has_clusters else member.path)
    partner = archive.references.get(member.path) if kind == "multinews" else None
    return replace(
        outer,
        location=located(member.path, member.open if member.size > _HELD_BYTES else lambda: io.BytesIO(content())),
        name=f"{outer.name}/{member.path}",
        format=kind,
        size=member.size,
        folder=posixpath.join(outer.folder, folder).strip("/"),
        partner=located(partner, lambda: archive.open_apart(partner)) if partner else None,
        split=archive.splits.of(member.path) or outer.split,
        stripe=0,
        stripes=1,
    )


def _open_zipped(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(entry.filename if entry.flag_bits & 1 else entry)  # by name, for the message's sake
    except RuntimeError as error:  # a password, or a compression method that Python lacks
        raise BadRecordError(str(error)) from None


def _visible(name: str) -> str | None:
    parts = name.encode(errors="backslashreplace").decode() if not name.isascii() else name.replace("\\", "/")
    path = "/".join(part for part in parts.split("/") if part not in ("", ".", ".."))
    return None if is_hidden(path) else path
