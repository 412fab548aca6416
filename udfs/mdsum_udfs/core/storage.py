"""Files on a local disk, HDFS or an object store behind one small interface, on the driver and on executors alike."""

import contextlib
import functools
import os
import posixpath
import re
import shutil
import tempfile
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from pyarrow import fs

from mdsum_udfs.core.commits import PART_MARK, uncommitted
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.stores import HadoopOptions, Store, Writer
from mdsum_udfs.core.stores.azure import azure_store
from mdsum_udfs.core.stores.gcs import gcs_store
from mdsum_udfs.core.stores.hdfs import hdfs_store, name_node
from mdsum_udfs.core.stores.s3 import s3_store

# As in Hadoop, the authority may be left out. One letter before the colon is a drive.
_URI = re.compile(
    r"(?P<scheme>[a-z][a-z0-9+]+):(?://(?P<authority>[^/]*)|(?=/))(?P<path>.*)", re.IGNORECASE | re.DOTALL
)
# What may follow each scheme's "//", and how users are told.
_AUTHORITIES = {
    "file": (r"|localhost", "/PATH"),
    "hdfs": (r"[\w.-]*(:\d+)?", "HOST:PORT/PATH"),
    **dict.fromkeys(("s3a", "s3", "gs"), (r"[\w.-]+", "BUCKET/PATH")),
    **dict.fromkeys(
        ("abfss", "abfs"), (r"[\w$-]+@[\w-]+\.[\w-]+\.[\w.-]+", "CONTAINER@ACCOUNT.dfs.core.windows.net/PATH")
    ),
}
_SIGNED = re.compile(r"[?&](sig|(x-amz-|x-goog-)?signature)=", re.IGNORECASE)
_INSTEAD = {
    "dbfs": "/dbfs/PATH or /Volumes/PATH, or the path in the store behind it",
    **dict.fromkeys(("wasbs", "wasb"), "abfss://"),
    "s3n": "s3a://",
}
# How Arrow marks what S3, Google or Azure answered, or that they did not.
_STORE_ERROR = re.compile("AWS Error|google::cloud::Status|Azure Error")
_LOCAL = Store(fs.LocalFileSystem)
_hadoop = HadoopOptions()


def use_hadoop_options(options: HadoopOptions) -> None:
    """Reach remote stores as Spark does, so that users configure them once."""
    global _hadoop
    _hadoop = options
    _root.cache_clear()


def is_remote(uri: str) -> bool:
    return _split(uri)[0] != "file"


def is_store_failure(error: Exception) -> bool:
    """Whether a disk, a network or a store failed, which says nothing about the file that was being read."""
    return isinstance(error, OSError) and (error.errno is not None or _STORE_ERROR.search(str(error)) is not None)


def _split(uri: str) -> tuple[str, str, str]:
    """The scheme, authority and path. A refusal never repeats the URI, which may hold a key."""
    if (match := _URI.fullmatch(uri)) is None:
        return "file", "", os.path.expanduser(uri)
    scheme, authority = match["scheme"].lower(), match["authority"] or ""
    if scheme not in _AUTHORITIES:
        instead = _INSTEAD.get(scheme, "a local path, hdfs://, s3a://, gs:// or abfss://")
        raise UsageError(f"cannot open a path that starts with {scheme}:/, so give {instead}")
    pattern, form = _AUTHORITIES[scheme]
    if not re.fullmatch(pattern, authority) or _SIGNED.search(match["path"]):
        keys = "" if scheme == "file" else ", and give any key in Spark's options"
        raise UsageError(f"write a path that starts with {scheme}: as {scheme}://{form}{keys}")
    return scheme, authority, match["path"]


@functools.cache
def _root(scheme: str, authority: str) -> "Location":
    if scheme == "hdfs":
        authority = name_node(authority, _hadoop)
        return Location(hdfs_store(authority, _hadoop), f"hdfs://{authority}", "/")
    bucket, _, host = authority.partition("@")
    if host:
        store = azure_store(scheme, bucket, host, _hadoop)
    else:
        store = (gcs_store if scheme == "gs" else s3_store)(bucket, _hadoop)
    return Location(store, f"{scheme}://{authority}", bucket)


@dataclass(frozen=True)
class Location:
    """A file or folder. It can be pickled, so the driver resolves it and executors open it."""

    store: Any = field(hash=False)  # slow to hash, and the prefix stands for it
    prefix: str  # the scheme and authority
    path: str  # as Arrow has it: in an object store, it starts with the bucket

    @classmethod
    def of(cls, uri: str | os.PathLike[str]) -> "Location":
        scheme, authority, path = _split(os.fspath(uri))
        if scheme == "file":
            return cls(_LOCAL, "file://", os.path.abspath(path))
        root, below = _root(scheme, authority), posixpath.normpath("/" + path.lstrip("/")).lstrip("/")
        return root / below if below else root

    def __truediv__(self, name: str) -> Self:
        return self.at(f"{self.path.rstrip('/')}/{name}")

    def __str__(self) -> str:
        return self.path if self.is_local else self.uri

    def at(self, path: str) -> Self:
        return replace(self, path=path)

    @property
    def filesystem(self) -> Any:
        return self.store.filesystem

    @property
    def uri(self) -> str:
        _, slash, below = self.path.partition("/")
        return self.prefix + slash + below

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def parent(self) -> Self:
        return self.at(self.path.rpartition("/")[0] or "/")

    @property
    def is_local(self) -> bool:
        return self.store == _LOCAL

    @property
    def real_path(self) -> str:
        """With links followed, and one spelling for each scheme."""
        if self.is_local:
            return os.path.realpath(self.path)
        return self.uri.replace("s3a://", "s3://", 1).replace("abfs://", "abfss://", 1)

    def holds(self, other: "Location") -> bool:
        """Whether `other` is this location or lies below it, through links too."""
        return f"{other.real_path}/".startswith(self.real_path.rstrip("/") + "/")

    def info(self) -> Any:
        return self.filesystem.get_file_info(self.path)

    def exists(self) -> bool:
        return self.info().type != fs.FileType.NotFound

    def is_folder(self) -> bool:
        return self.info().type == fs.FileType.Directory

    def entries(self, *, recursive: bool = False) -> list[Any]:
        """Arrow's `FileInfo` for what the folder holds, by path. A missing folder holds nothing."""
        # In Google's store, Arrow shows a folder only if an object stands for it, and most tools write none.
        hides_folders = self.prefix.startswith("gs") and not recursive
        selector = fs.FileSelector(self.path, allow_not_found=True, recursive=recursive or hides_folders)
        found = self.filesystem.get_file_info(selector)
        return sorted(_top_level(self.path, found) if hides_folders else found, key=lambda info: info.path)

    def data_files(self) -> list[Self]:
        """The files of a table: as in Spark, names that start with `.` or `_` are bookkeeping."""
        files = (info for info in self.entries(recursive=True) if info.is_file)
        found = [self.at(info.path) for info in files if not is_hidden(info.path.removeprefix(self.path))]
        left_over = left_by_commits(found)
        return [file for file in found if file not in left_over]

    def open(self) -> Any:
        """A seekable binary file."""
        return self.filesystem.open_input_file(self.path)

    def read_bytes(self) -> bytes:
        with self.open() as file:
            return file.read()

    def write_bytes(self, data: bytes) -> None:
        with self.created() as file:
            file.write(data)

    @contextlib.contextmanager
    def created(self) -> Iterator[Any]:
        """A binary file to write, which appears here whole if the block succeeds, and else not at all."""
        # A bucket shows a file only once it is complete.
        draft = self if self._is_in_bucket else self.parent / f".{uuid.uuid4().hex}.tmp"
        if self.is_local:
            self._make_parent()
            with open(draft.path, "wb") as file:
                yield file
        else:
            with tempfile.NamedTemporaryFile(prefix="mdsum-") as local:
                yield local
                local.flush()
                draft._upload(local.name)
        if draft is not self:
            draft.hand_over(self, replaces=True)

    def hand_over(self, target: "Location", *, replaces: bool = False) -> None:
        """Make this file appear at `target`. The original may stay."""
        if writer := self._writer:
            writer.move(self.uri, target.uri, replaces=replaces)
        else:
            target._make_parent()
            (self.filesystem.copy_file if self._is_in_bucket else self.filesystem.move)(self.path, target.path)

    def delete(self) -> None:
        if writer := self._writer:
            writer.delete(self.uri)
        elif self.is_folder():
            self.filesystem.delete_dir(self.path)
        elif self.exists():
            self.filesystem.delete_file(self.path)

    @property
    def _writer(self) -> Writer | None:
        """Arrow cannot ask for encryption, and even its deleting writes an object, to stand for the folder."""
        return None if self.is_local else _hadoop.writer(self.prefix)

    @property
    def _is_in_bucket(self) -> bool:
        return self.prefix.startswith(("s3", "gs"))

    def _upload(self, local_path: str) -> None:
        if writer := self._writer:
            writer.upload(local_path, self.uri)
            return
        self._make_parent()
        with open(local_path, "rb") as file, self.filesystem.open_output_stream(self.path, compression=None) as stream:
            shutil.copyfileobj(file, stream)

    def _make_parent(self) -> None:
        if not self._is_in_bucket:
            self.filesystem.create_dir(self.parent.path)


def _top_level(folder: str, below: Sequence[Any]) -> list[Any]:
    tops = {}
    for info in below:
        name, is_deeper, _ = info.path.removeprefix(f"{folder}/").partition("/")
        tops[name] = fs.FileInfo(f"{folder}/{name}", fs.FileType.Directory) if is_deeper else info
    return list(tops.values())


def left_by_commits(files: Sequence[Location]) -> set[Location]:
    """The files that Databricks' commit markers disown, in the folders where it wrote any of `files`."""
    left_over = set()
    for folder in {file.parent for file in files if PART_MARK in file.name}:
        names = [info.base_name for info in folder.entries()]
        left_over |= {folder / name for name in uncommitted(names, functools.partial(_read, folder))}
    return left_over


def _read(folder: Location, name: str) -> bytes:
    return (folder / name).read_bytes()


def is_hidden(relative_path: str) -> bool:
    return relative_path.startswith((".", "_")) or "/." in relative_path or "/_" in relative_path
