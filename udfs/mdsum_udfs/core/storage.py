"""Files on a local disk, S3 or HDFS behind one small interface, on the driver and on executors alike."""

import os
import re
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from pyarrow import fs

from mdsum_udfs.core.errors import UsageError

_URI = re.compile(r"(?P<scheme>[a-z][a-z0-9+]*)://(?P<authority>[^/]*)(?P<path>.*)", re.IGNORECASE | re.DOTALL)
_S3_KEYWORDS = {
    "fs.s3a.endpoint": "endpoint_override",
    "fs.s3a.endpoint.region": "region",
    "fs.s3a.access.key": "access_key",
    "fs.s3a.secret.key": "secret_key",
    "fs.s3a.session.token": "session_token",
}
_s3_options: dict[str, str] = {}


def use_hadoop_options(options: Mapping[str, str]) -> None:
    """Reach S3 as Spark does, so that users configure it once."""
    _s3_options.clear()
    _s3_options.update({keyword: options[key] for key, keyword in _S3_KEYWORDS.items() if options.get(key)})
    if options.get("fs.s3a.connection.ssl.enabled") == "false":
        _s3_options["scheme"] = "http"


def is_remote(uri: str) -> bool:
    match = _URI.fullmatch(uri)
    return match is not None and match["scheme"].lower() != "file"


@dataclass(frozen=True)
class Location:
    """A file or folder. It can be pickled, so the driver resolves it and executors open it."""

    filesystem: Any
    prefix: str  # what makes `path` a URI that Spark understands
    path: str

    @classmethod
    def of(cls, uri: str | os.PathLike[str]) -> Self:
        uri = os.fspath(uri)
        match = _URI.fullmatch(uri)
        if match is None or not is_remote(uri):
            path = match["path"] if match else os.path.expanduser(uri)
            return cls(fs.LocalFileSystem(), "file://", os.path.abspath(path))
        scheme, authority, path = match["scheme"].lower(), match["authority"], match["path"].rstrip("/")
        if scheme in ("s3a", "s3"):
            return cls(fs.S3FileSystem(**_s3_options), f"{scheme}://", authority + path)
        if scheme == "hdfs":
            return cls(fs.HadoopFileSystem.from_uri(f"hdfs://{authority or 'default'}"), f"hdfs://{authority}", path)
        raise UsageError(f"cannot open {uri}: paths are local, s3a:// or hdfs://")

    def __truediv__(self, name: str) -> Self:
        return self.at(f"{self.path.rstrip('/')}/{name}")

    def __str__(self) -> str:
        return self.path if self.is_local else self.uri

    def at(self, path: str) -> Self:
        return replace(self, path=path)

    @property
    def uri(self) -> str:
        return self.prefix + self.path

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def parent(self) -> Self:
        return self.at(self.path.rpartition("/")[0] or "/")

    @property
    def is_local(self) -> bool:
        return isinstance(self.filesystem, fs.LocalFileSystem)

    @property
    def real_path(self) -> str:
        """With links followed, and one spelling for each scheme."""
        return os.path.realpath(self.path) if self.is_local else self.uri.replace("s3a://", "s3://", 1)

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
        found = self.filesystem.get_file_info(fs.FileSelector(self.path, allow_not_found=True, recursive=recursive))
        return sorted(found, key=lambda info: info.path)

    def data_files(self) -> list[Self]:
        """The files of a table: as in Spark, names that start with `.` or `_` are bookkeeping."""
        files = (info for info in self.entries(recursive=True) if info.is_file)
        return [self.at(info.path) for info in files if not is_hidden(info.path.removeprefix(self.path))]

    def open(self) -> Any:
        """A seekable binary file."""
        return self.filesystem.open_input_file(self.path)

    def read_bytes(self) -> bytes:
        with self.open() as file:
            return file.read()

    def write_bytes(self, data: bytes) -> None:
        """Write the whole file or nothing."""
        self._make_parent()
        # An object store shows a file only once it is complete.
        draft = self if self._is_object_store else self.parent / f".{uuid.uuid4().hex}.tmp"
        with self.filesystem.open_output_stream(draft.path, compression=None) as file:
            file.write(data)
        if draft is not self:
            draft.hand_over(self)

    def hand_over(self, target: "Location") -> None:
        """Make this file appear at `target`. An object store cannot rename, so there the original stays."""
        target._make_parent()
        (self.filesystem.copy_file if self._is_object_store else self.filesystem.move)(self.path, target.path)

    def delete(self) -> None:
        if self.is_folder():
            self.filesystem.delete_dir(self.path)
        elif self.exists():
            self.filesystem.delete_file(self.path)

    @property
    def _is_object_store(self) -> bool:
        return self.prefix.startswith("s3")

    def _make_parent(self) -> None:
        if not self._is_object_store:
            self.filesystem.create_dir(self.parent.path)


def is_hidden(relative_path: str) -> bool:
    return any(part.startswith((".", "_")) for part in relative_path.split("/"))
