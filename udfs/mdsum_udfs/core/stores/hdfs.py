"""HDFS through hdfs-native. Arrow's own client needs libhdfs, which pyspark lacks, and a JVM in each worker."""

import contextlib
import errno
import io
import os
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from pyarrow import fs

from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.stores import HadoopOptions, Store

_PREFIXES = ("dfs.", "hadoop.security.", "hadoop.rpc.")
_DEFAULT_PORT = 8020


def name_node(authority: str, hadoop: HadoopOptions) -> str:
    """One spelling for each file system. Without a JVM it may stay empty, and the client reads HADOOP_CONF_DIR."""
    default = hadoop.under("fs.defaultFS").get("")
    if default is None:
        return authority
    if not authority and not default.startswith("hdfs://"):
        raise UsageError(f"Spark's default file system is {default}: set HADOOP_CONF_DIR, or give hdfs://HOST:PORT/")
    usual = default.removeprefix("hdfs://").strip("/")
    if not authority or (default.startswith("hdfs://") and authority == usual.partition(":")[0]):
        authority = usual
    is_service = authority in hadoop.under("dfs.ha.namenodes.")
    return authority if ":" in authority or is_service else f"{authority}:{_DEFAULT_PORT}"


def hdfs_store(authority: str, hadoop: HadoopOptions) -> Store:
    options = [(prefix + name, value) for prefix in _PREFIXES for name, value in hadoop.under(prefix).items()]
    return Store.of(_Hdfs, authority=authority, options=tuple(options))


class _Hdfs:
    """The part of Arrow's `FileSystem` that `Location` calls."""

    def __init__(self, authority: str = "", options: tuple[tuple[str, str], ...] = ()) -> None:
        from hdfs_native import Client

        # A container belongs to YARN's user, and Spark acts there for the one who sent the job.
        if user := os.environ.get("SPARK_USER"):
            os.environ.setdefault("HADOOP_USER_NAME", user)
        with _as_io_errors():
            self._client = Client(f"hdfs://{authority}" if authority else None, dict(options))

    def get_file_info(self, wanted: Any) -> Any:
        is_listing = isinstance(wanted, fs.FileSelector)
        try:
            with _as_io_errors():
                if is_listing:
                    return list(map(_info, self._client.list_status(wanted.base_dir, wanted.recursive)))
                return _info(self._client.get_file_info(wanted))
        except FileNotFoundError:
            return [] if is_listing else fs.FileInfo(wanted, fs.FileType.NotFound)

    def open_input_file(self, path: str) -> Any:
        with _as_io_errors():
            return pa.PythonFile(_Reader(self._client.read(path)), "r")

    def open_output_stream(self, path: str, compression: None) -> Any:
        return self._client.create(path)

    def create_dir(self, path: str) -> None:
        self._client.mkdirs(path, create_parent=True)

    def move(self, path: str, target: str) -> None:
        self._client.rename(path, target, overwrite=True)

    def delete_dir(self, path: str) -> None:
        self._client.delete(path, recursive=True)

    delete_file = delete_dir


class _Reader(io.RawIOBase):
    """As Arrow's files, it returns from `seek` and reads past the end without an error."""

    def __init__(self, file: Any) -> None:
        self._file, self._position = file, 0

    def readable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, len(self._file))[whence]
        return self._position

    def read(self, size: int = -1, /) -> bytes:
        left = len(self._file) - self._position
        size = left if size < 0 else min(size, left)
        with _as_io_errors():
            data = self._file.read_range(self._position, size) if size > 0 else b""
        self._position += len(data)
        return data


def _info(status: Any) -> Any:
    kind, size = (fs.FileType.Directory, None) if status.isdir else (fs.FileType.File, status.length)
    return fs.FileInfo(status.path, kind, size=size, mtime_ns=status.modification_time * 1_000_000)


@contextlib.contextmanager
def _as_io_errors() -> Iterator[None]:
    """With an error number, by which readers tell a failing store from a damaged file."""
    try:
        yield
    except (OSError, RuntimeError) as error:
        raise OSError(errno.ENOENT if isinstance(error, FileNotFoundError) else errno.EIO, f"HDFS: {error}") from error
