"""The output folder: what may be written there, what may be resumed, and how results take their place.

A job works in `_work/`. Only when it has succeeded are earlier results replaced, and `run.json` comes last.
"""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from mdsum_spark.runs.claim import CLAIM_PREFIX
from mdsum_spark.runs.folder import is_run_folder
from mdsum_spark.runs.kept_tables import DONE_MARKER
from mdsum_udfs.core.errors import UsageError
from mdsum_udfs.core.storage import Location
from mdsum_udfs.readers.files import check_outside
from mdsum_udfs.readers.run_folders import RECORD_FILE

_WORK_FOLDER = "_work"
_STATE_FILE = "mdsum-state.json"
# An object store moves a file by copying it, and the driver only waits. Hadoop 3.3 has 96 connections to S3.
_FILES_AT_ONCE = 32


class Output:
    def __init__(self, folder: Location) -> None:
        self.folder = folder
        self.work = folder / _WORK_FOLDER

    def check(self, inputs: Sequence[Location], overwrite: bool) -> None:
        """Refuse a folder in which this job could destroy anything that the user did not ask it to."""
        if self.folder.exists() and not self.folder.is_folder():
            raise UsageError(f"{self.folder} is a file, and the output must be a folder")
        for location in inputs:
            check_outside(self.folder, location)
        if is_run_folder(self.folder):
            if not overwrite:
                raise UsageError(f"{self.folder} holds a finished run: give --overwrite to replace it")
        elif not self._state():
            names = [info.base_name for info in self.folder.entries()]
            if any(not name.startswith((CLAIM_PREFIX, ".")) for name in names):
                raise UsageError(f"{self.folder} holds files that mdsum did not write: choose a new or empty folder")
        self._check_tables(self._own_files())

    def begin(self, fingerprint: str) -> bool:
        """Keep the work of a run with the same fingerprint, and say whether there was any."""
        if self._state().get("fingerprint") == fingerprint:
            return True
        # First disown the old work, so that dying halfway through deleting it leaves nothing to reuse.
        own_files = self._own_files()
        self._save_state(None, own_files)
        for info in self.work.entries():
            if info.base_name != _STATE_FILE:
                self.work.at(info.path).delete()
        self._save_state(fingerprint, own_files)
        return False

    def commit(self, files: Mapping[str, Location | bytes], record: dict[str, Any], later: Sequence[str]) -> None:
        """Replace earlier results with `files`, by path. `later` names files that the caller will add."""
        old, new = self._own_files(), [*files, *later]
        unknown = [self.folder / name for name in sorted(set(new).difference(old))]
        for file, exists in zip(unknown, _for_each(Location.exists, unknown), strict=True):
            if exists:
                raise UsageError(f"{file} was not written by mdsum: move it, and run this again")
        self._save_state(self._state()["fingerprint"], sorted({*old, *new}))
        (self.folder / RECORD_FILE).delete()
        _for_each(Location.delete, [self.folder / name for name in old])
        for table in _tables(old):
            if not (self.folder / table).entries():
                (self.folder / table).delete()
        # Work that has lost a file must not be resumed.
        _for_each(Location.delete, {part.parent / DONE_MARKER for part in files.values() if isinstance(part, Location)})
        _for_each(lambda name: _place(files[name], self.folder / name), files)
        (self.folder / RECORD_FILE).write_bytes(json.dumps(record | {"files": sorted(new)}, indent=2).encode())
        self.work.delete()

    def _check_tables(self, own_files: Sequence[str]) -> None:
        """A stranger's file in a table's folder would be read as part of the new table."""
        own = {(self.folder / name).path for name in own_files}
        for table in _tables(own_files):
            if stranger := next((file for file in (self.folder / table).data_files() if file.path not in own), None):
                raise UsageError(f"{stranger} was not written by mdsum: move it out of the table's folder")

    def _own_files(self) -> list[str]:
        finished = json.loads((self.folder / RECORD_FILE).read_bytes()) if is_run_folder(self.folder) else {}
        names = {*finished.get("files", ()), *self._state().get("files", ())}
        return sorted(name for name in names if not {"", ".."}.intersection(name.split("/")))

    def _state(self) -> dict[str, Any]:
        state = self.work / _STATE_FILE
        return json.loads(state.read_bytes()) if state.exists() else {}

    def _save_state(self, fingerprint: str | None, files: Sequence[str]) -> None:
        (self.work / _STATE_FILE).write_bytes(json.dumps({"fingerprint": fingerprint, "files": files}).encode())


def _tables(files: Sequence[str]) -> set[str]:
    return {name.partition("/")[0] for name in files if "/" in name}


def _place(content: Location | bytes, target: Location) -> None:
    if isinstance(content, bytes):
        target.write_bytes(content)
    else:
        content.hand_over(target)


def _for_each(action: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
    """Many at a time. After a failure no more are begun."""
    with ThreadPoolExecutor(_FILES_AT_ONCE) as pool:
        return list(pool.map(action, items))
