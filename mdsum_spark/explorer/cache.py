"""Where the indexes of runs are kept between starts. They hold the runs' text, so they are private and short-lived."""

import contextlib
import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from mdsum_spark import __version__
from mdsum_spark.runs.folder import RunFolder
from mdsum_udfs.core.storage import is_remote
from mdsum_udfs.readers.run_folders import RECORD_FILE

# For the indexes of other runs than the one that is open.
MOST_BYTES = 5 << 30
MOST_IDLE_SECONDS = 30 * 86_400

_LAYOUT = 1  # of an index's files
_SOURCE, _LOCK, _DRAFT = "source", "lock", "draft-"


def default_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mdsum" / "explorer"


class CacheEntry:
    def __init__(self, run: RunFolder, cache: Path) -> None:
        self._source = run.folder.real_path
        tables = (run.folder / table for table in run.record["tables"])
        files = [(info.path, info.size, info.mtime_ns) for table in tables for info in table.entries()]
        state = repr((_LAYOUT, __version__, run.record, files))
        self.folder = cache / hashlib.sha256(state.encode()).hexdigest()[:32]

    @contextlib.contextmanager
    def draft(self) -> Iterator[Path]:
        """A folder that becomes the entry if the block succeeds."""
        self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(prefix=_DRAFT, dir=self.folder.parent))  # only its owner can open it
        try:
            with FileLock(draft / _LOCK):
                (draft / _SOURCE).write_text(self._source, "utf-8")
                yield draft
                if not self.folder.exists():  # another server may have been quicker
                    draft.rename(self.folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def make_room(self) -> None:
        """Delete the indexes that are out of date or long unused, and then the least recently used."""
        with contextlib.suppress(FileNotFoundError):
            os.utime(self.folder)
        room = MOST_BYTES
        others = set(self.folder.parent.glob("*/")) - {self.folder}
        for other in sorted(others, key=_last_use, reverse=True):
            with contextlib.suppress(Timeout, FileNotFoundError):  # another server is at work there
                size = sum(file.stat().st_size for file in other.iterdir())
                if self._is_stale(other) or size > room:
                    with FileLock(other / _LOCK, timeout=0):
                        shutil.rmtree(other)
                else:
                    room -= size

    def _is_stale(self, other: Path) -> bool:
        source = (other / _SOURCE).read_text("utf-8")
        is_gone = not is_remote(source) and not os.path.exists(Path(source, RECORD_FILE))
        is_idle = time.time() - _last_use(other) > MOST_IDLE_SECONDS
        return other.name.startswith(_DRAFT) or source == self._source or is_gone or is_idle


def _last_use(folder: Path) -> float:
    try:
        return folder.stat().st_mtime
    except FileNotFoundError:
        return 0
